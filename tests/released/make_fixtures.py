"""Have a release write the fixtures. From its checkout: `PYTHONPATH=. python THIS_FILE`.

The Matrix keys are those of a throwaway account on the tests' own Synapse.
"""

import gzip
import json
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from datetime import UTC, datetime, time
from pathlib import Path

from bot.commands.library import Library
from bot.digest.compose import Composer
from bot.message.templates import Templates
from bot.model.exchange import Result
from bot.model.subscription import Cadence, Schedule
from bot.poller import Poller
from bot.store.database import open_store
from bot.store.transfer import export_subscriptions
from tests.chat.matrix.served import Bot
from tests.delivering import DAILY, INSTANT, Office, note
from tests.postgres import Postgres
from tests.synapse import Synapse
from tests.upstream import FEED, Upstream, feed, item, kep, kep_path

HERE = Path(__file__).resolve().parent
STORED = HERE / "stored"
ABOUT_NODE = "SIG Node has made the kubelet restart containers sooner."


def fill(url, folder):
    """C1 has had its post. C2's is in doubt, C3's thread is half sent, and U1's weekly digest is not due."""
    shutil.rmtree(STORED / "mirror", ignore_errors=True)
    upstream = Upstream(STORED / "mirror").populate()
    with closing(open_store(url)) as store:
        office = Office(store, Composer(Templates(), lambda: Library(store.sources).catalogue))
        office.now = datetime(2026, 1, 6, 12, tzinfo=UTC)
        poller = Poller(store, lambda: office.now, cache=folder, mirror=upstream.root)
        poller.poll()
        office.follow("C1", "node", schedule=INSTANT)
        office.follow("C2", "all", schedule=INSTANT)
        office.follow(
            "U1", "node", "general", schedule=Schedule(Cadence.WEEKLY, 4, time(7, 30), "Asia/Tokyo")
        )
        office.follow("U2", watches=["1", "Widget1"], schedule=DAILY)
        upstream.write(FEED, feed(item("second", "2026-01-06", body=ABOUT_NODE), item("first")))
        upstream.write(kep_path(2), kep(2, beta="v1.38"))
        poller.poll()
        office.add("C3", note("parent", "reply"))
        office.chat.fail("C2", Result.UNCERTAIN)
        office.queue()
        office.send()
        return export_subscriptions(store)


def dump(file):
    with closing(sqlite3.connect(file)) as connection:
        return "\n".join(connection.iterdump())


def write(name, text):
    (STORED / name).write_bytes(gzip.compress(text.encode(), mtime=0))


def databases(folder):
    (STORED / "export.json").write_text(fill(f"sqlite:///{folder}/bot.db", folder))
    write("sqlite.sql.gz", dump(folder / "bot.db"))
    with Postgres() as server:
        fill(url := server.new_database(), folder)
        script = subprocess.check_output(["pg_dump", "--inserts", "--no-owner", url], text=True)
    write("postgresql.sql.gz", "\n".join(line for line in script.splitlines() if not line.startswith("\\")))


def matrix_folder(folder):
    with Synapse(folder) as synapse, Bot(synapse, folder) as bot:
        bot.start().wait_ready().wait_for(lambda: synapse.keys(bot.id)["self_signing"], "cross-signing")
        assert bot.terminate() == 0
        files = {
            file.name: dump(file) if file.suffix == ".db" else file.read_text() for file in bot.keys.iterdir()
        }
        write("matrix.json.gz", json.dumps({"user": bot.id, "files": files, "public": synapse.keys(bot.id)}))


if __name__ == "__main__":
    STORED.mkdir(exist_ok=True)
    for make in (databases, matrix_folder):
        with tempfile.TemporaryDirectory() as scratch:
            make(Path(scratch))
    with tempfile.TemporaryDirectory() as scratch:
        release = {"PYTHONPATH": str(Path.cwd())}
        seen = subprocess.check_output([sys.executable, HERE / "observe.py"], cwd=scratch, env=release)
    (HERE / "interface.json").write_bytes(seen)
