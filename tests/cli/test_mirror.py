"""`k8sbot mirror`, against real HTTP and git servers on loopback."""

from dataclasses import replace

import pytest

from bot.cli.mirror import mirror_reply
from bot.config import Settings
from bot.message.plain import plain
from bot.model.exchange import SetupError
from bot.model.version import Version
from bot.sources.load import read_mirror
from bot.sources.registry import SOURCES
from bot.sources.source import Files, PerRelease
from bot.sources.transports.mirror import Mirror
from tests.origin import Origin, Page
from tests.upstream import Upstream, feed, item, kep, schedule

BY_NAME = {source.name: source for source in SOURCES}


def test_a_mirror_is_made_refreshed_and_kept_through_a_failure(tmp_path):
    def held(name):
        place = next(source.place for source in sources if source.name == name)
        return {name: read().decode() for name, read in Mirror(folder).fetch(place, {}).files.items()}

    folder, settings = tmp_path / "a mirror", Settings(tmp_path / "data", "")
    with Origin(tmp_path / "origin") as origin:
        repository = origin.repository("enhancements")
        repository.write("keps/1 100%/kep.yaml", kep(1))
        repository.write("keps/2/kep.yaml", kep(2))
        repository.commit()
        origin.pages = {"/feed.xml": Page(feed(item("first"))), "/schedule.yaml": Page(schedule("1.50"))}
        origin.pages["/1.52"] = Page("ahead of the schedule")
        places = {
            "gate-lists": PerRelease(f"{origin.url}/{{}}".format, Version(1, 49)),
            "feed": Files((f"{origin.url}/feed.xml",)),
            "schedule": Files((f"{origin.url}/schedule.yaml",)),
            "keps": replace(BY_NAME["keps"].place, repository=repository.url, branch="main"),
        }
        sources = [replace(BY_NAME[name], place=place) for name, place in places.items()]
        assert mirror_reply(settings, folder, sources).ok
        assert held("keps") == {"1 100%/kep.yaml": kep(1), "2/kep.yaml": kep(2)}
        assert held("gate-lists") == {"1.52": "ahead of the schedule"}
        assert Mirror(folder).day

        repository.remove("keps/2")
        repository.commit()
        origin.pages["/feed.xml"] = Page(status=503)
        reply = mirror_reply(settings, folder, sources)
    assert not reply.ok
    assert "feed failed: HTTP 503" in plain(reply.message)
    assert list(held("keps")) == ["1 100%/kep.yaml"]
    assert held("feed") == {"feed.xml": feed(item("first"))}


def test_the_copy_of_a_mirror_reads_the_same(tmp_path):
    upstream = Upstream(tmp_path / "2026-01-09").populate()
    settings = Settings(tmp_path / "data", "", mirror=upstream.root)
    assert mirror_reply(settings, tmp_path / "copy").ok
    assert read_mirror(tmp_path / "copy") == read_mirror(upstream.root)
    assert str(Mirror(tmp_path / "copy").day) == "2026-01-09"
    with pytest.raises(SetupError, match="cannot write the mirror"):
        mirror_reply(settings, tmp_path / "copy/mirrored-on")
