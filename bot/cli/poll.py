"""One poll from the command line."""

import sys
from contextlib import closing

from bot.cli.session import now, opened
from bot.commands.digest import described
from bot.commands.library import Library
from bot.config import Settings
from bot.message.templates import Templates
from bot.model.catalogue import Catalogue
from bot.model.exchange import Reply
from bot.model.subscription import ALL
from bot.news.arrange import arrange
from bot.poller import Poller, PollReport
from bot.store.database import Store


def poll_once(settings: Settings, store: Store) -> PollReport:
    # The first poll takes a while, and later ones are over before there is anything to show.
    progress = _show_progress if not store.sources.catalogue_stamp() else None
    poller = Poller(
        store,
        now,
        cache=settings.cache_dir,
        mirror=settings.mirror,
        extra_feeds=settings.extra_feeds,
        progress=progress,
        github_token=settings.github_token,
    )
    with closing(poller):
        return poller.poll()


def poll_reply(settings: Settings) -> Reply:
    with opened(settings) as store:
        first = not store.sources.catalogue_stamp()
        report = poll_once(settings, store)
        catalogue = Library(store.sources).catalogue if report.changes else Catalogue()
    message = Templates(settings.templates).render(
        "poll",
        changes=report.changes,
        digest=arrange(report.changes, frozenset({ALL}), frozenset(), catalogue),
        sources=report.sources,
        catalogue=catalogue,
        first=first,
        mirror=settings.mirror,
    )
    data = {
        "changes": [described(change) for change in report.changes],
        "sources": [
            {"name": source.name, "status": source.status, "error": source.error or None}
            for source in report.sources
        ],
    }
    return Reply(message, ok=all(source.status != "failed" for source in report.sources), data=data)


def _show_progress(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
