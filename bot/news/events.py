"""All that a catalogue says has happened, as Changes whose keys name the event."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from bot.answers.gate_changes import GateChange
from bot.answers.moves import stage_changes
from bot.model.catalogue import Catalogue
from bot.model.change import Change, ChangeKind
from bot.model.facts import Release
from bot.model.feature import Feature, Gate, State, Step
from bot.model.post import Post, PostKind
from bot.model.version import Stage, Version

SECURITY = "security"
WARNING_DAYS = 60

_CHANGELOG = "https://github.com/kubernetes/kubernetes/blob/master/CHANGELOG/CHANGELOG-{}.md"
_SUPPORT = "https://kubernetes.io/releases/patch-releases/"


def history(catalogue: Catalogue, since: date) -> list[Change]:
    """What upstream itself dates from a day on. This needs no log, so it works on a new install."""
    recent = [release for release in catalogue.releases if _last_day(release) >= since]
    changes = [
        *(post_change(post) for post in catalogue.posts if post.published and post.published.date() >= since),
        *(version_events(catalogue, recent[0].version) if recent else ()),
        *cve_events(catalogue),
    ]
    return [change for change in changes if change.day and change.day >= since]


def _last_day(release: Release) -> date:
    return max(day or date.min for day in (release.released, *(patch.day for patch in release.patches)))


def post_change(post: Post) -> Change:
    return Change(
        ChangeKind.POST,
        f"post:{post.key}",
        post.title,
        post.url,
        post.sigs,
        kep=post.keps[0] if post.keps and post.kind is PostKind.POST else None,
        features=tuple(map(str, post.keps)) if post.kind is PostKind.POST else (),
        day=post.published.date() if post.published else None,
        version=post.release,
        summary=post.summary,
        headline=post.kind is PostKind.ANNOUNCEMENT,
    )


def feature_change(kind: ChangeKind, key: str, feature: Feature) -> Change:
    sigs = (feature.sig,) if feature.sig else ()
    return Change(kind, f"{kind}:{key}", feature.title, feature.url, sigs, feature.kep, (feature.id,))


def cve_events(catalogue: Catalogue) -> Iterator[Change]:
    for cve in catalogue.cves:
        day = cve.published.date() if cve.published else None
        yield Change(
            ChangeKind.CVE, f"cve:{cve.id}", cve.headline, cve.url, (SECURITY,), day=day, summary=cve.status
        )


def end_of_life(catalogue: Catalogue, today: date) -> list[Change]:
    """A warning for each minor whose support is about to end. The log takes each once."""
    return [
        Change(
            ChangeKind.END_OF_LIFE,
            f"end-of-life:{release.version}",
            f"Kubernetes v{release.version} reaches end of life on {release.end_of_life}",
            _SUPPORT,
            day=release.end_of_life,
            version=release.version,
            headline=True,
        )
        for release in catalogue.releases
        if release.end_of_life and 0 <= (release.end_of_life - today).days <= WARNING_DAYS
    ]


def version_events(catalogue: Catalogue, oldest: Version) -> Iterator[Change]:
    """Releases, patches, shipped stages and changed gates, from one minor on."""
    days: dict[Version | None, date | None] = {}
    changes: list[Change] = []
    for release in catalogue.releases:
        if release.version >= oldest:
            days |= {
                release.version: release.released,
                **{patch.version: patch.day for patch in release.patches},
            }
            changes += _releases(release)
    for feature in catalogue.features:
        changes += _shipped(feature, oldest)
    for gate in catalogue.gates:
        changes += _gate_changes(gate, catalogue.feature_by_id[gate.features[0]], oldest)
    return (replace(change, day=days.get(change.version)) for change in changes)


def _releases(release: Release) -> Iterator[Change]:
    changelog = _CHANGELOG.format(release.version)
    for version in (release.version, *(patch.version for patch in release.patches)):
        kind = ChangeKind.PATCH if version.patch else ChangeKind.RELEASE
        url = f"{changelog}#v{str(version).replace('.', '')}" if version.patch else release.url or changelog
        yield Change(kind, f"{kind}:{version}", f"Kubernetes v{version}", url, version=version, headline=True)


def _shipped(feature: Feature, oldest: Version) -> Iterator[Change]:
    for step in stage_changes(feature):
        if step.state is State.SHIPPED and step.version >= oldest:
            change = feature_change(ChangeKind.SHIPPED, f"{feature.id}:{step.stage}:{step.version}", feature)
            gate = feature.follows[-1] if feature.follows else ""
            yield replace(
                change,
                title=feature.retires or feature.title,
                version=step.version,
                stage=step.stage,
                default=step.default,
                gate=gate,
                thin=feature.is_thin(step),
            )


def _gate_changes(gate: Gate, owner: Feature, oldest: Version) -> Iterator[Change]:
    """By the same rules as an upgrade brief, so that both name the same gates."""
    for before, step in zip((None, *gate.steps), gate.steps, strict=False):
        if step.state is not State.SHIPPED or step.version < oldest:
            continue
        living = before if before and before.stage is not Stage.REMOVED else None
        if not living:  # A patch can bring a gate to a minor that came out without it.
            patches = (patch for patch in gate.added_in if patch.release == step.version.release)
            step = replace(step, version=max((step.version, *patches)))
        change = GateChange(gate.name, living, step, owner)
        happened = {
            ChangeKind.GATE_REMOVED: change.is_removed,
            ChangeKind.GATE_LOCKED: change.becomes_locked,
            ChangeKind.GATE_DEFAULT: change.flips,
        }
        yield from (gate_change(kind, gate, owner, step) for kind in happened if happened[kind])


def gate_change(kind: ChangeKind, gate: Gate, owner: Feature, step: Step) -> Change:
    return replace(
        feature_change(kind, f"{gate.name}:{step.version}", owner),
        title=gate.name,
        features=gate.features,
        version=step.version,
        stage=step.stage,
        default=step.default,
        gate=gate.name,
        thin=kind is ChangeKind.GATE_LOCKED and not step.locked,
    )
