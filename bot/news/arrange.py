"""Arrange changes for reading: what needs action, the release, then each SIG. One event appears once."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from bot.answers.moves import READING_ORDER, by_sig, moves_in, tally
from bot.model.catalogue import Catalogue
from bot.model.change import Change, ChangeKind
from bot.model.feature import State
from bot.model.post import PostKind
from bot.model.subscription import ALL
from bot.model.upgrade import Note
from bot.model.version import Stage, Version
from bot.news.gist import gist
from bot.news.select import watched
from bot.text.sentences import first_sentence

# About two phone screens.
_LONG = 24
_PATCH_NOTES = 6
_NOTE_ORDER = ("security", "urgent", "api-removal", "deprecation", "api-change", "bug", "feature", "other")
_GATE_KINDS = (ChangeKind.GATE_REMOVED, ChangeKind.GATE_LOCKED, ChangeKind.GATE_DEFAULT)
_PLAN_KINDS = (ChangeKind.WITHDRAWN, ChangeKind.TARGET_MOVED, ChangeKind.NEW_KEP)


@dataclass(frozen=True)
class DigestLine:
    """One line of a SIG's section: a change, with the others that tell of the same thing."""

    change: Change
    more: tuple[Change, ...] = ()  # a graduation's posts, or a KEP's other moved targets
    watched: bool = False
    gate_news: ChangeKind | None = None  # what a graduation did to its gate


@dataclass(frozen=True)
class Section:
    sig: str | None
    graduations: list[DigestLine]
    plans: list[DigestLine]
    posts: list[DigestLine]

    @property
    def size(self) -> int:
        return len(self.graduations) + len(self.plans) + len(self.all_posts)

    @property
    def all_posts(self) -> list[Change]:
        attached = [post for entry in self.graduations for post in entry.more]
        return [*attached, *(entry.change for entry in self.posts)]

    @property
    def tally(self) -> list[str]:
        return tally(entry.change.stage for entry in self.graduations)


@dataclass(frozen=True)
class GateNews:
    """Gates to which the same thing happened in the same version."""

    kind: ChangeKind
    version: Version | None
    default: bool | None
    changes: list[Change]
    graduations: int  # further gates, which are told on the lines of their graduations


@dataclass(frozen=True)
class Headline:
    version: Version
    name: str
    url: str
    tally: list[str]
    is_new: bool  # false when only its announcement is news


@dataclass(frozen=True)
class Digest:
    cves: list[Change] = field(default_factory=list)
    endings: list[Change] = field(default_factory=list)
    retirements: list[Change] = field(default_factory=list)
    gates: list[GateNews] = field(default_factory=list)
    urgent_notes: list[tuple[Note, list[Version]]] = field(default_factory=list)
    releases: list[Headline] = field(default_factory=list)
    patches: list[Change] = field(default_factory=list)
    notes: list[tuple[Note, list[Version]]] = field(default_factory=list)
    more_notes: int = 0
    sections: list[Section] = field(default_factory=list)

    @property
    def needs_action(self) -> bool:
        return bool(self.cves or self.endings or self.retirements or self.gates or self.urgent_notes)

    @property
    def is_empty(self) -> bool:
        return not (self.needs_action or self.releases or self.patches or self.sections)

    @property
    def is_long(self) -> bool:
        return len(self.sections) > 1 and sum(section.size for section in self.sections) > _LONG


def arrange(
    changes: Iterable[Change], sigs: frozenset[str], watches: frozenset[str], catalogue: Catalogue
) -> Digest:
    of: dict[ChangeKind, list[Change]] = defaultdict(list)
    for change in {change.key: change for change in changes}.values():
        of[change.kind].append(change)
    shipped = of[ChangeKind.SHIPPED]
    gates: dict[tuple[str, Version | None], Change] = {}
    for change in (change for kind in _GATE_KINDS for change in of[kind]):
        gates.setdefault((change.gate, change.version), change)  # the worst that happened to it
    # A gate with no KEP has told its whole story once it is listed as removed.
    shipped = [
        change for change in shipped if change.title != change.gate or change.stage is not Stage.REMOVED
    ]
    retirements = [change for change in shipped if _is_retirement(change) and change.title != change.gate]
    announcements = [post for post in of[ChangeKind.POST] if post.headline and post.version]
    entries = [
        *_graduations_and_posts(
            [change for change in shipped if change not in retirements],
            [post for post in of[ChangeKind.POST] if post not in announcements],
            catalogue,
        ),
        *_plans([change for kind in _PLAN_KINDS for change in of[kind]], shipped),
    ]
    entries = [replace(entry, watched=watched(entry.change, watches)) for entry in entries]
    entries = [_with_gate_news(entry, gates) for entry in entries]
    patches = sorted(of[ChangeKind.PATCH], key=lambda patch: patch.version or Version(0, 0), reverse=True)
    found = _patch_notes(patches, sigs, catalogue)
    notes = [pair for pair in found if pair[0].kind != "urgent"]
    return Digest(
        cves=of[ChangeKind.CVE],
        endings=of[ChangeKind.END_OF_LIFE],
        retirements=retirements,
        gates=_gate_news(gates.values(), entries),
        urgent_notes=[pair for pair in found if pair[0].kind == "urgent"],
        releases=_headlines(of[ChangeKind.RELEASE], announcements, catalogue),
        patches=patches,
        notes=notes[:_PATCH_NOTES],
        more_notes=len(notes[_PATCH_NOTES:]),
        sections=[_section(*group) for group in by_sig(entries, lambda entry: _home(entry.change, sigs))],
    )


def _is_retirement(change: Change) -> bool:
    return change.stage in (Stage.DEPRECATED, Stage.REMOVED)


def _home(change: Change, sigs: frozenset[str]) -> str | None:
    """The one section for a change: the first of its SIGs that the reader follows."""
    if ALL in sigs and change.version and not change.features and len(change.sigs) > 3:
        return None  # A preview of a whole release belongs to no one SIG.
    return next((sig for sig in change.sigs if sig in sigs), change.sigs[0] if change.sigs else None)


def _section(sig: str | None, entries: Sequence[DigestLine]) -> Section:
    def of(*kinds: ChangeKind) -> list[DigestLine]:
        return [entry for entry in entries if entry.change.kind in kinds]

    return Section(sig, of(ChangeKind.SHIPPED), of(*_PLAN_KINDS), of(ChangeKind.POST))


def _graduations_and_posts(
    shipped: Sequence[Change], posts: Sequence[Change], catalogue: Catalogue
) -> list[DigestLine]:
    """A post about a graduation stands under that graduation, not beside it."""
    # An announcement opens with what matters most.
    featured = {
        post.release: [mention.kep for mention in post.mentions]
        for post in catalogue.posts
        if post.kind is PostKind.ANNOUNCEMENT
    }

    def place(change: Change) -> tuple[int, int, int, str]:
        order = featured.get(change.version, [])
        prominence = order.index(change.kep) if change.kep and change.kep in order else len(order)
        newness = -change.version.minor if change.version else 0
        return newness, READING_ORDER.index(change.stage or Stage.ALPHA), prominence, change.title

    ordered = sorted(shipped, key=place)
    entries, loose = [], list(posts)
    for change in ordered:
        about = [
            post for post in loose if post.kep and post.kep == change.kep and post.version == change.version
        ]
        loose = [post for post in loose if post not in about]
        entries.append(DigestLine(change, tuple(replace(post, summary=gist(post)) for post in about)))
    return [*entries, *(DigestLine(replace(post, summary=gist(post))) for post in loose)]


def _plans(changes: Sequence[Change], shipped: Sequence[Change]) -> list[DigestLine]:
    """One entry for each KEP, with only the net effect of its moves."""
    done = {(change.features, change.stage) for change in shipped}
    by_feature: dict[tuple[str, ...], list[Change]] = defaultdict(list)
    for change in changes:
        by_feature[change.features].append(change)
    entries = []
    for own in by_feature.values():
        moves = [move for move in _net_moves(own) if (move.features, move.stage) not in done]
        if own[0].kind is ChangeKind.WITHDRAWN:
            entries.append(DigestLine(own[0]))
        elif (new := own[-1]).kind is ChangeKind.NEW_KEP:
            if all(features != new.features for features, _ in done):
                moved = next((move for move in moves if move.stage is new.stage), new)
                entries.append(
                    DigestLine(replace(new, version=moved.version, summary=first_sentence(new.summary)))
                )
        elif moves:
            entries.append(DigestLine(moves[0], tuple(moves[1:])))
    return entries


def _net_moves(changes: Sequence[Change]) -> list[Change]:
    net: dict[Stage | None, Change] = {}
    for change in changes:
        if change.kind is ChangeKind.TARGET_MOVED:
            net[change.stage] = replace(change, previous=net.get(change.stage, change).previous)
    return [move for move in net.values() if move.previous != move.version]


def _gate_news(changes: Iterable[Change], entries: Sequence[DigestLine]) -> list[GateNews]:
    told = {(entry.change.gate, entry.change.version) for entry in entries if entry.gate_news}
    groups: dict[tuple[ChangeKind, Version | None, bool | None], list[Change]] = defaultdict(list)
    for change in changes:
        groups[change.kind, change.version, change.default].append(change)
    return [
        GateNews(*key, sorted(untold, key=lambda change: change.gate), len(group) - len(untold))
        for key, group in groups.items()
        if (untold := [change for change in group if (change.gate, change.version) not in told])
    ]


def _with_gate_news(entry: DigestLine, gates: Mapping[tuple[str, Version | None], Change]) -> DigestLine:
    change = entry.change
    found = gates.get((change.gate, change.version))
    graduated = change.kind is ChangeKind.SHIPPED and not _is_retirement(change)
    return replace(entry, gate_news=found.kind) if found and graduated else entry


def _headlines(
    releases: Sequence[Change], announcements: Sequence[Change], catalogue: Catalogue
) -> list[Headline]:
    urls = {change.version: change.url for change in (*releases, *announcements) if change.version}
    headlines = []
    for version, url in sorted(urls.items(), reverse=True):
        known = catalogue.release_by_version.get(version)
        stages = [
            move.step.stage for move in moves_in(catalogue, version) if move.step.state is State.SHIPPED
        ]
        is_new = any(release.version == version for release in releases)
        counts = tally(stage for stage in stages if stage.rank <= Stage.STABLE.rank)
        headlines.append(Headline(version, known.name if known else "", url, counts, is_new))
    return headlines


def _patch_notes(
    patches: Sequence[Change], sigs: frozenset[str], catalogue: Catalogue
) -> list[tuple[Note, list[Version]]]:
    """A fix is picked into several branches, and is told once with all of them."""
    versions = {patch.version for patch in patches}
    found: dict[str, tuple[Note, list[Version]]] = {}
    for release in sorted(catalogue.changelogs, key=lambda release: release.version, reverse=True):
        for note in release.notes if release.version in versions else ():
            if ALL in sigs or note.kind == "security" or not sigs.isdisjoint(note.sigs):
                found.setdefault(note.text.lower().rstrip("."), (note, []))[1].append(release.version)
    rank = {kind: index for index, kind in enumerate(_NOTE_ORDER)}
    return sorted(found.values(), key=lambda pair: rank.get(pair[0].kind, len(rank)))
