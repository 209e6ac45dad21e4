import pytest

from bot.sources.load import read_mirror
from tests.upstream import FEED, KEPS, Upstream


def test_a_mirror_gives_what_it_has(tmp_path):
    upstream = Upstream(tmp_path / "mirror").populate()
    (upstream.root / KEPS / "sig-node/loop").symlink_to(".")
    upstream.write(f"{KEPS}/sig-node/.1-widget.bak/kep.yaml", "junk")
    facts = read_mirror(upstream.root)
    assert [kep.number for kep in facts.keps] == [1, 2, 3, 4]
    assert [str(release.version) for release in facts.releases] == ["1.30", "1.34"]
    assert (len(facts.feed), facts.cves) == (1, ())


def test_an_unreadable_source_is_named(tmp_path):
    upstream = Upstream(tmp_path / "mirror")
    upstream.write(FEED, "")
    with pytest.raises(ValueError, match="feed: the feed is empty"):
        read_mirror(upstream.root)
