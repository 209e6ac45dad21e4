"""Every source, with its address upstream."""

from datetime import timedelta
from hashlib import sha256
from typing import Any
from urllib.parse import urlsplit

from bot.model.cycle import CycleEvent, EventKind
from bot.model.facts import GateList, GatePage, Group, Kep, Release
from bot.model.inventory import GateTable, Inventory
from bot.model.manual import ManualSection
from bot.model.merge_reports import DraftNote, LwkdIssue
from bot.model.post import Article
from bot.model.provider import ListedPatch, ProviderRelease
from bot.model.schema import Schema
from bot.model.upgrade import ApiRemoval, Cve, ReleaseNotes
from bot.model.version import Version
from bot.model.vulnerability import Advisory
from bot.sources.addons import addon_sources
from bot.sources.api_removals import parse_api_removals
from bot.sources.archive import parse_archived
from bot.sources.changelog import parse_changelog
from bot.sources.config_pages import CONFIG_PAGES, read_config_page
from bot.sources.cve_records import parse_record, wanted
from bot.sources.cves import read_cves
from bot.sources.draft_notes import read_draft_notes
from bot.sources.feed import read_extra_feed, read_feed
from bot.sources.gate_lists import FIRST_LISTED, gate_list_url, read_gate_list
from bot.sources.gate_pages import parse_gate_page
from bot.sources.gate_tables import read_gate_table
from bot.sources.keps import read_kep
from bot.sources.lwkd import read_lwkd
from bot.sources.manual import read_manual
from bot.sources.openapi import read_openapi
from bot.sources.providers import KUBERNETES_URL, PROVIDER_URLS, read_listed_patches, read_provider
from bot.sources.reference_pages import PAGES, date_main, read_reference_page
from bot.sources.release_cycle import read_cycle, revision
from bot.sources.release_lists import LISTS, read_release_list
from bot.sources.schedule import combine_releases, read_releases
from bot.sources.sigs import parse_groups
from bot.sources.source import Files, Folder, Listed, PerRelease, Source
from bot.sources.transports.transport import digest

_RAW = "https://raw.githubusercontent.com/kubernetes"
_BRANCH = f"{_RAW}/kubernetes/release-{{}}"
_CYCLE = f"{_RAW}/sig-release/master/releases/release-{{}}"
_WEBSITE = "https://github.com/kubernetes/website"
_REFERENCE = "content/en/docs/reference"
_CVE_LIST = Folder("https://github.com/CVEProject/cvelistV5", "main", "cves", "CVE-*.json")
_FIRST_SCHEMA = Version(1, 28)

_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)


def _pages(folder: str, oldest: Version, most: int, files: tuple[str, ...]) -> PerRelease:
    """On the website's branch for each release, and on `main` for the newest."""
    branch, trunk = f"{_RAW}/website/release-{{}}/{folder}", f"{_RAW}/website/main/{folder}"
    return PerRelease(branch.format, oldest, most, files, trunk)


def _in_cycle(file: str) -> PerRelease:
    return PerRelease(f"{_CYCLE}/{file}".format, Version(1, 33), most=1, grows=True)


def _last_target(kep: Kep) -> Version | None:
    return max(filter(None, (kep.latest_milestone, *(each.version for each in kep.milestones))), default=None)


_FEED = Files(("https://kubernetes.io/feed.xml",))
_ARCHIVE = Folder(_WEBSITE, "main", "content/en/blog/_posts", "*.md")
_KEPS = Folder("https://github.com/kubernetes/enhancements", "master", "keps", "kep.yaml", "README.md")
_GATE_PAGES = Folder(_WEBSITE, "main", f"{_REFERENCE}/command-line-tools-reference/feature-gates", "*.md")
_MANUAL = Folder(_WEBSITE, "main", "content/en/docs", "*.md")
_GATE_LISTS = PerRelease(gate_list_url, FIRST_LISTED)
_SCHEDULE = Files(tuple(f"{_RAW}/website/main/data/releases/{name}.yaml" for name in ("schedule", "eol")))
_SIGS = Files((f"{_RAW}/community/main/sigs.yaml",))
_CHANGELOGS = PerRelease(
    f"{_RAW}/kubernetes/master/CHANGELOG/CHANGELOG-{{}}.md".format, Version(1, 18), most=8, grows=True
)
_API_REMOVALS = Files((f"{_RAW}/website/main/{_REFERENCE}/using-api/deprecation-guide.md",))
_REFERENCE_PAGES = _pages(_REFERENCE, Version(1, 30), 8, PAGES)
_CONFIG_PAGES = _pages(f"{_REFERENCE}/config-api", _FIRST_SCHEMA, 9, CONFIG_PAGES)
_OPENAPI = PerRelease(f"{_BRANCH}/api/openapi-spec/swagger.json".format, _FIRST_SCHEMA, most=9)
_RELEASE_LISTS = PerRelease(_BRANCH.format, Version(1, 31), 8, tuple(LISTS))
_GATE_TABLES = PerRelease(
    f"{_BRANCH}/test/compatibility_lifecycle/reference/feature_list.md".format, Version(1, 36), 8
)
_CVES = Files(("https://kubernetes.io/docs/reference/issues-security/official-cve-feed/index.json",))
_CVE_RECORDS = Listed(_CVE_LIST, by="cves", choose=wanted)
_LWKD = Folder("https://github.com/kubernetes-sigs/lwkd", "main", "_posts", "*.md")
_CYCLES = _in_cycle("README.md")
_DRAFT_NOTES = _in_cycle("release-notes/release-notes-draft.json")

SOURCES: tuple[Source[Any], ...] = (
    Source("feed", _FEED, read_feed, Article, "feed", version=8),
    Source(
        "archive",
        _ARCHIVE,
        lambda f: [parse_archived(f.name, f.data)],
        Article,
        "archive",
        version=8,
        every=_HOUR,
        recency=lambda each: each.post.published,
    ),
    Source("keps", _KEPS, read_kep, Kep, "keps", version=6, recency=_last_target),
    Source(
        "gate-pages",
        _GATE_PAGES,
        lambda f: [parse_gate_page(f.name, f.data)],
        GatePage,
        "gate_pages",
        every=_HOUR,
        recency=lambda page: max((spec.since for spec in page.specs), default=None),
    ),
    Source("gate-lists", _GATE_LISTS, read_gate_list, GateList, "gate_lists", every=_HOUR),
    Source(
        "schedule",
        _SCHEDULE,
        read_releases,
        Release,
        "releases",
        combine=combine_releases,
        recency=lambda release: release.patches[-1].version if release.patches else release.version,
    ),
    Source("sigs", _SIGS, lambda f: parse_groups(f.data), Group, "groups", version=2, every=_DAY),
    Source(
        "changelogs",
        _CHANGELOGS,
        lambda f: parse_changelog(f.data),
        ReleaseNotes,
        "changelogs",
        version=4,
        every=_HOUR,
        recency=lambda notes: notes.version,
        lasting=lambda notes: (
            f"the urgent notes of v{notes.version}"
            for one in notes.notes
            if one.kind == "urgent" and notes.version.patch is not None
        ),
    ),
    Source(
        "api-removals",
        _API_REMOVALS,
        lambda f: parse_api_removals(f.data),
        ApiRemoval,
        "api_removals",
        every=_DAY,
    ),
    Source("cves", _CVES, read_cves, Cve, "cves", version=5),
    Source("cve-records", _CVE_RECORDS, lambda f: parse_record(f.data), Advisory, version=2, every=6 * _HOUR),
    Source(
        "providers",
        Files(PROVIDER_URLS),
        read_provider,
        ProviderRelease,
        version=2,
        every=_DAY,
        recency=lambda release: release.version,
    ),
    Source("listed-patches", Files((KUBERNETES_URL,)), read_listed_patches, ListedPatch, every=_DAY),
    Source("manual", _MANUAL, read_manual, ManualSection, version=3, every=_DAY),
    Source(
        "lwkd",
        _LWKD,
        read_lwkd,
        LwkdIssue,
        version=7,
        every=3 * _HOUR,
        recency=lambda issue: issue.week_ending,
    ),
    Source(
        "draft-notes",
        _DRAFT_NOTES,
        read_draft_notes,
        DraftNote,
        version=3,
        every=6 * _HOUR,
        recency=lambda note: note.pull,
    ),
    Source(
        "release-cycle",
        _CYCLES,
        read_cycle,
        CycleEvent,
        every=6 * _HOUR,
        recency=revision,
        longest_hold=_HOUR,  # A date does go back now and then, so a second read settles it.
        lasting=lambda event: ["release day"] if event.kind is EventKind.RELEASE else [],
    ),
    Source(
        "reference-pages",
        _REFERENCE_PAGES,
        read_reference_page,
        Inventory,
        version=2,
        combine=date_main,
        every=3 * _HOUR,
    ),
    Source("config-pages", _CONFIG_PAGES, read_config_page, Schema, combine=date_main, every=6 * _HOUR),
    Source("openapi", _OPENAPI, read_openapi, Schema, every=_DAY),
    Source("release-lists", _RELEASE_LISTS, read_release_list, Inventory, every=6 * _HOUR),
    Source("gate-tables", _GATE_TABLES, read_gate_table, GateTable, every=_DAY),
    *addon_sources(),
)


def extra_feed(url: str) -> Source[Article]:
    """An operator's feed. Anyone can see its name, which is only its host and a hash."""
    parts = urlsplit(url)
    host = parts.netloc.rpartition("@")[2]
    place = host + parts.path.rstrip("/")
    if parts.query or len(place) > 80:
        place = f"{place[:80]}~{digest(parts.path.encode(), parts.query.encode())[:6]}"
    name = f"feed:{host[:80]}~{sha256(f'feed:{place}'.encode()).hexdigest()[:6]}"
    return Source(name, Files((url,)), read_extra_feed, Article, "other_feeds", SOURCES[0].version)
