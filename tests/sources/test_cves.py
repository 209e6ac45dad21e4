import json
from datetime import UTC, datetime

import pytest

from bot.model.upgrade import Cve
from bot.sources.cves import parse_cves
from tests.shared import BEFORE_1_37, SHARED, needs_shared

ITEM = {
    "id": "CVE-2030-1",
    "summary": "Pods escape ",
    "url": "https://example.org/1",
    "date_published": "2030-01-02T05:00:00+02:00",
    "status": "Fixed",
}
FEED = json.dumps({"items": [ITEM, ITEM, 7, {}, {"id": "CVE-2030-2", "status": None, "date_published": "?"}]})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_reads_each_item_once_and_forgives_gaps(encoding):
    assert parse_cves(FEED.encode(encoding)) == [
        Cve("CVE-2030-1", "Pods escape", ITEM["url"], datetime(2030, 1, 2, 3, tzinfo=UTC), "fixed"),
        Cve("CVE-2030-2", "CVE-2030-2", ""),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "empty"), (FEED[:50], "cut short"), ("<html>", "HTML"), ("[]", "no items"), ("{}", "no items")],
)
def test_names_what_is_wrong(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_cves(text.encode())


@needs_shared
def test_reads_both_real_shapes():
    old = parse_cves((SHARED / "posts/cve-feed-2023-02-22.json").read_bytes())
    new = parse_cves(next(BEFORE_1_37.glob("kubernetes.io/**/index.json")).read_bytes())
    assert (len(old), len(new)) == (40, 43)
    assert {cve.id for cve in old} < {cve.id for cve in new}
    assert all(cve.published for cve in new)
