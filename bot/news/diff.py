"""What is news between two catalogues."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from bot.model.catalogue import Catalogue
from bot.model.change import Change, ChangeKind
from bot.model.feature import Evidence, Feature, State, Step
from bot.model.version import Stage
from bot.news.events import (
    cve_events,
    feature_change,
    gate_change,
    post_change,
    version_events,
)

# When a recent item is deleted, an old one slides into the feed's window.
_STALE = timedelta(days=30)
_MISDATED = timedelta(days=120)
_SAME_SPELL = timedelta(days=3)
# Patches still come for the three minors before the newest.
_PATCHED_MINORS = 3


def diff(before: Catalogue, after: Catalogue, occasion: str = "") -> list[Change]:
    """`occasion` goes into the keys of what can happen more than once, such as a slip."""
    versions = list(_version_news(before, after))
    known_cves = {change.key for change in cve_events(before)}
    return [
        *(change for change in cve_events(after) if change.key not in known_cves),
        *versions,
        *_amended_gates(before, after, {change.gate for change in versions}, occasion),
        *_kep_news(before, after, occasion),
        *_missed_posts(before, after),
        *_new_posts(before, after),
    ]


def _new_posts(before: Catalogue, after: Catalogue) -> Iterator[Change]:
    known: dict[str, list[datetime]] = defaultdict(list)
    for post in before.posts:
        if post.key in before.feed_keys and post.published:
            known[_site(post.url)].append(post.published)
    for post in reversed(after.posts):
        if post.key in after.feed_keys and post.key not in before.feed_keys:
            newest = _newest(known[_site(post.url)])
            if not (newest and post.published and newest - post.published > _STALE):
                yield post_change(post)


def _missed_posts(before: Catalogue, after: Catalogue) -> Iterator[Change]:
    """The archive's posts that came and left the feed while it was not being read."""
    carried = [post.published for post in after.posts if post.published and post.key in after.feed_keys]
    known = {name for post in before.posts for name in (post.key, post.url)}
    dates = [post.published for post in before.posts if post.published]
    for post in reversed(after.posts):
        if not post.published or post.key in after.feed_keys or post.key in known or post.url in known:
            continue
        # Among posts that were known already, it is no missed post but a retitled or backdated one.
        in_gap = not any(timedelta(0) <= day - post.published <= _SAME_SPELL for day in dates)
        if in_gap and before.feed_keys and carried and min(carried) < post.published < max(carried):
            yield post_change(post)


def _newest(dates: Sequence[datetime]) -> datetime | None:
    """Of dates that run from the newest down. One that is far ahead of the rest must not silence the feed."""
    if len(dates) > 1 and dates[0] - dates[1] > _MISDATED:
        return _newest(dates[1:])
    return dates[0] if dates else None


def _site(url: str) -> str:
    """Each feed has its own pace, so a busy one must not make a slow one's posts look stale."""
    return url.partition("://")[2].partition("/")[0]


def _version_news(before: Catalogue, after: Catalogue) -> Iterator[Change]:
    """A source that rewrites older history corrects the catalogue, but that is no news."""
    if not before.latest:
        return
    current = before.latest.version
    oldest = current.plus(-_PATCHED_MINORS)
    keys = {change.key for change in version_events(before, oldest)}
    for change in version_events(after, oldest):
        if change.key in keys or not change.version:
            continue
        if change.kind is ChangeKind.SHIPPED and _had_reached(before, change):
            continue
        if change.kind is ChangeKind.GATE_DEFAULT and _is_only_dated(before, after, change):
            continue
        if change.kind is ChangeKind.GATE_DEFAULT and change.version == current and _is_undone(after, change):
            continue
        if change.version >= current or change.version.patch:
            yield change


def _is_undone(catalogue: Catalogue, change: Change) -> bool:
    """Whether a patch has since taken back the default that a minor came out with."""
    patched = (step for step in catalogue.gate_by_name[change.gate].steps if step.version.patch)
    return any(step.version.release == change.version and step.default != change.default for step in patched)


def _amended_gates(before: Catalogue, after: Catalogue, told: set[str], occasion: str) -> Iterator[Change]:
    """Upstream may turn a gate off again in a patch, and only rewrite what it says of that minor."""
    if not before.latest:
        return
    releases = [before.latest.version.plus(-age) for age in range(_PATCHED_MINORS)]
    for gate in after.gates:
        if gate.name in told or not (old := before.gate_by_name.get(gate.name)):
            continue
        for release in releases:
            was, now = old.at(release), gate.at(release)
            if was and now and was.stage is now.stage and {was.default, now.default} == {True, False}:
                owner = after.feature_by_id[gate.features[0]]
                change = gate_change(ChangeKind.GATE_DEFAULT, gate, owner, replace(now, version=release))
                yield replace(change, key=f"{change.key}:{now.default}{occasion}")
                break


def _is_only_dated(before: Catalogue, after: Catalogue, change: Change) -> bool:
    """A changelog now tells which patch flipped a default, but its minor stands as it was known to."""
    old, new = before.gate_by_name.get(change.gate), after.gate_by_name[change.gate]
    if not old or not change.version or change.version.release not in before.release_by_version:
        return False
    was, now = old.at(change.version.release), new.at(change.version.release)
    return bool(was and now and was.default == now.default and Evidence.CHANGELOG in now.sources)


def _had_reached(before: Catalogue, change: Change) -> bool:
    """The stage was known already: with another version, or before its gate found its KEP."""
    feature = before.feature_by_id.get(change.features[0])
    gate = before.gate_by_name.get(change.gate)
    steps = (*(feature.timeline if feature else ()), *(gate.steps if gate else ()))
    return any(step.stage is change.stage and step.state is State.SHIPPED for step in steps)


def _kep_news(before: Catalogue, after: Catalogue, occasion: str) -> Iterator[Change]:
    for feature in after.features:
        if feature.id in after.gate_by_name:
            continue
        old = before.feature_by_id.get(feature.id)
        if old is None:
            if not feature.withdrawn:
                yield _new_kep(feature)
        elif old.url != feature.url and old.title != feature.title:
            continue  # Another KEP with the same number has taken over its ID.
        elif feature.withdrawn:
            if not old.withdrawn:
                yield feature_change(ChangeKind.WITHDRAWN, feature.id, feature)
        elif bool(old.retires) == bool(feature.retires):
            for change in _moved_targets(old, feature, before, after):
                yield replace(change, key=change.key + occasion)


def _new_kep(feature: Feature) -> Change:
    change = replace(feature_change(ChangeKind.NEW_KEP, feature.id, feature), summary=feature.summary)
    plan = next((step for step in feature.timeline if step.state is State.PLANNED), None)
    return replace(change, version=plan.version, stage=plan.stage) if plan else change


def _moved_targets(old: Feature, new: Feature, before: Catalogue, after: Catalogue) -> Iterator[Change]:
    was, now = _targets(old), _targets(new)
    for stage in Stage:
        earlier, later = was.get(stage), now.get(stage)
        if later and later.state is State.PLANNED:
            if earlier and earlier.version == later.version:
                continue
            version = later.version
        elif earlier and _is_open(old, earlier, before) and _dropped(new, earlier, after):
            version = None
        else:
            continue
        previous = earlier.version if earlier else None
        change = feature_change(ChangeKind.TARGET_MOVED, f"{new.id}:{stage}:{previous}:{version}", new)
        yield replace(change, stage=stage, previous=previous, version=version)


def _targets(feature: Feature) -> dict[Stage, Step]:
    return {
        step.stage: step
        for step in feature.timeline
        if step.state is not State.SHIPPED and Evidence.KEP in step.sources
    }


def _is_open(feature: Feature, plan: Step, known: Catalogue) -> bool:
    """Whether a target could still be met, or have been met in the release that has just come out."""
    just_out = bool(known.latest and known.latest.version == plan.version)
    return plan.state is State.PLANNED or (just_out and not _dropped(feature, plan, known))


def _dropped(feature: Feature, plan: Step, known: Catalogue) -> bool:
    """The plan is gone, or its release shows otherwise. Silence on release day is not a slip."""
    if feature.current and feature.current.stage.rank >= plan.stage.rank:
        return False
    steps = [step for step in feature.timeline if step.stage is plan.stage]
    if not steps:
        return True
    shipped_less = bool(feature.current and feature.current.version == plan.version)
    shown = shipped_less or (bool(feature.gates) and plan.version in known.listed)
    return shown and all(step.state is State.UNCONFIRMED for step in steps)
