"""The real `k8sbot serve`, on an account of its own, with a blog that the test writes."""

import os
import subprocess
from contextlib import closing
from datetime import UTC, datetime
from email.utils import format_datetime

from bot.chat.matrix.room import person, place
from bot.message.markup import parse
from bot.store.database import open_store
from tests.serving import K8SBOT, PATIENCE, Serve
from tests.synapse import PASSWORD


def destination(target):
    return person(target) if target.startswith("@") else place(target)


class Bot(Serve):
    def __init__(self, synapse, folder, *, user_id=None, **env):
        self.id = user_id or synapse.new_user("k8sbot")
        self.keys = folder / "data" / "matrix"
        self._feed = folder / "mirror" / "kubernetes.io" / "feed.xml"
        self._items = []
        account = {"MATRIX_HOMESERVER": synapse.url, "MATRIX_USER": self.id, "MATRIX_PASSWORD": PASSWORD}
        super().__init__(account | {"K8SBOT_MIRROR": folder / "mirror"} | env, folder)
        self._feed.parent.mkdir(parents=True)
        self._write_post("An old post")

    def restart(self):
        assert self.terminate() == 0
        self.start().wait_ready()

    def run(self, *arguments):
        env = os.environ | {"no_proxy": "127.0.0.1", "COLUMNS": "500"} | self.env
        command = [K8SBOT, *arguments]
        return subprocess.run(command, env=env, capture_output=True, text=True, timeout=PATIENCE)

    def publish(self, title):
        """A blog post appears, and a poll finds it."""
        self.wait_polled()
        self._write_post(title)
        poll = self.run("poll")
        assert poll.returncode == 0, poll.stdout + poll.stderr

    def store(self):
        return closing(open_store(self.database_url))

    def subscription(self, target):
        with self.store() as store:
            return store.subscriptions.get(destination(target))

    def preferences(self, target):
        with self.store() as store:
            return store.preferences.get(destination(target))

    def queue(self, target, *markup):
        """Put messages into the outbox, as a digest does."""
        with self.store() as store:
            store.outbox.add(destination(target), [parse(each) for each in markup], datetime.now(UTC))

    def backlog(self):
        with self.store() as store:
            return store.outbox.backlog(datetime.now(UTC))[0]

    def wait_sent(self):
        self.wait_for(lambda: self.backlog() == 0, "an empty outbox")

    def _write_post(self, title):
        now = datetime.now(UTC)
        link = f"https://kubernetes.io/blog/{now:%Y/%m/%d}/post-{len(self._items)}/"
        self._items.append(
            f"<item><title>{title}</title><link>{link}</link><pubDate>{format_datetime(now)}</pubDate>"
            "<description>SIG Node has made the kubelet restart containers sooner.</description></item>"
        )
        items = "".join(reversed(self._items))
        self._feed.write_text(f'<rss version="2.0"><channel><title>Blog</title>{items}</channel></rss>')
