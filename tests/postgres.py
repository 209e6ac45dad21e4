"""A real PostgreSQL on loopback, in a temporary folder."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psycopg

from tests.serving import PATIENCE, free_port


def _programs():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    initdb = shutil.which("initdb") or (debian and debian[-1])
    assert initdb, "PostgreSQL's server is needed: `apt-get install postgresql`, or put initdb on PATH"
    return Path(initdb).resolve().parent


class Postgres:
    """Entering starts it. Leaving stops it, and deletes its data."""

    def __init__(self):
        self._programs = _programs()
        self._port = free_port()
        self._numbers = count(1)
        # PostgreSQL refuses to run as root.
        self._user = "postgres" if os.geteuid() == 0 else None

    def __enter__(self):
        # Not in pytest's folder, which only its owner may enter.
        self._folder = Path(tempfile.mkdtemp(prefix="k8sbot-postgres-"))
        try:
            if self._user:
                shutil.chown(self._folder, self._user)
            self._run(
                "initdb", "--username=bot", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"
            )
            with (self._folder / "data/postgresql.conf").open("a") as settings:
                settings.write(f"listen_addresses = '127.0.0.1'\nport = {self._port}\n")
                # Only processes crash here, never the machine, so nothing needs to reach the disk.
                settings.write("unix_socket_directories = ''\nfsync = off\ntimezone = 'Asia/Kathmandu'\n")
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if (self._folder / "data/postmaster.pid").exists():
            self.crash()
        shutil.rmtree(self._folder)

    def start(self):
        self._run("pg_ctl", "start", "--log=server.log", f"--timeout={PATIENCE}")

    def crash(self):
        """Stop with no checkpoint and no goodbye, so that the next start has to recover."""
        self._run("pg_ctl", "stop", "--mode=immediate", f"--timeout={PATIENCE}")

    def new_database(self):
        """The URL of an empty database."""
        name = f"test{next(self._numbers)}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self._url(name)

    @contextmanager
    def pooled(self, mode):
        """The URL of an empty database behind PgBouncer."""
        url, port = self.new_database(), free_port()
        settings = self._folder / "pgbouncer.ini"
        settings.write_text(
            f"[databases]\n* = host=127.0.0.1 port={self._port} user=bot\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            f"auth_type = any\npool_mode = {mode}\n"
        )
        program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
        assert program, "PgBouncer is needed: `apt-get install pgbouncer`"
        with subprocess.Popen([program, settings], user=self._user, stderr=subprocess.PIPE) as pooler:
            try:
                assert any(b"process up" in line for line in pooler.stderr)
                yield url.replace(f":{self._port}/", f":{port}/")
            finally:
                pooler.kill()

    def _url(self, database):
        return f"postgresql://bot@127.0.0.1:{self._port}/{database}"

    def _run(self, program, *arguments):
        done = subprocess.run(
            [self._programs / program, "--pgdata=data", *arguments],
            cwd=self._folder,
            user=self._user,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        log = self._folder / "server.log"
        assert not done.returncode, f"{done.stderr}\n{log.read_text()[-2000:] if log.exists() else ''}"
