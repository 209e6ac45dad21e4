"""Make the bundled snapshot, by taking upstream's sentences out of the facts and the catalogue."""

import zlib
from dataclasses import replace
from datetime import date
from pathlib import Path

from bot.model.catalogue import Catalogue
from bot.model.codec import encode
from bot.model.cycle import CycleEvent
from bot.model.facts import Facts
from bot.model.inventory import GateTable, Inventory, Notice
from bot.model.manual import ManualSection
from bot.model.post import Post
from bot.model.product import Bundled, ReleaseLine, TableLine
from bot.model.provider import ListedPatch, ProviderRelease
from bot.model.readme import Readme
from bot.model.record_sets import RecordSets
from bot.model.schema import ObjectType
from bot.snapshot import CATALOGUE_FILE, FACTS_FILE, GZIP

# The records that hold only names, numbers and dates, and so are bundled whole.
_CALENDARS = (CycleEvent, ProviderRelease, ListedPatch, ReleaseLine, TableLine, Bundled)
_LISTS = (Inventory, Notice, GateTable, ObjectType)


def write_snapshot(folder: Path, read: Facts, built: Catalogue, day: date) -> None:
    manual = (replace(section, summary="", runners_up=()) for section in built.records.of(ManualSection))
    bare = RecordSets().replacing(ManualSection, manual)
    for kind in (*_CALENDARS, *_LISTS):
        bare = bare.replacing(kind, built.records.of(kind))
    known = _bare_catalogue(replace(built, records=bare), day)
    first = replace(known, posts=(), features=tuple(replace(one, readme=Readme()) for one in known.features))
    for_search = known.posts, [one.readme for one in known.features]
    (folder / CATALOGUE_FILE).write_bytes(_packed(first) + _packed(for_search))
    (folder / FACTS_FILE).write_bytes(_packed(_bare_facts(replace(read, records=bare), day)))


def _packed(record: object) -> bytes:
    return zlib.compress(encode(record, canonical=True), zlib.Z_BEST_COMPRESSION, GZIP)


def _bare_facts(read: Facts, day: date) -> Facts:
    return Facts(
        keps=tuple(replace(kep, summary="", runners_up=()) for kep in read.keps),
        gate_pages=tuple(replace(page, description="") for page in read.gate_pages),
        gate_lists=read.gate_lists,
        releases=read.releases,
        groups=tuple(replace(group, mission="") for group in read.groups),
        api_removals=read.api_removals,
        records=read.records,
        bundled_on=day,
    )


def _bare_catalogue(built: Catalogue, day: date) -> Catalogue:
    # Of the archive, only the posts that a card or the search can use.
    posts = (post for post in built.posts if post.key in built.feed_keys or post.keps or post.release)
    return replace(
        built,
        features=tuple(
            replace(feature, summary="", line="", line_credit="", cautions=()) for feature in built.features
        ),
        gates=tuple(replace(gate, description="", line="", line_credit="") for gate in built.gates),
        groups=tuple(replace(group, mission="") for group in built.groups),
        posts=tuple(map(_bare_post, posts)),
        changelogs=(),
        cves=(),
        bundled_on=day,
    )


def _bare_post(post: Post) -> Post:
    mentions = tuple(replace(mention, summary="", caution="", runners_up=()) for mention in post.mentions)
    return replace(post, summary="", line="", mentions=mentions)
