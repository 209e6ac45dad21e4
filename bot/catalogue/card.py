"""All that there is to say about one feature, gathered for a reader who named it in some way."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.catalogue.timeline import lasting_steps
from bot.model.catalogue import Catalogue
from bot.model.feature import Dispute, Evidence, Feature, Gate, State, Step, step_at
from bot.model.post import Post, PostKind
from bot.model.upgrade import ApiRemoval
from bot.model.version import Stage, Version


@dataclass(frozen=True)
class Card:
    feature: Feature  # with the timeline of what was asked for, which may be just one of its gates
    gates: tuple[Gate, ...]
    posts: tuple[Post, ...]
    successor: Feature | None
    focus: Gate | None = None  # the gate that was asked for, when it has a history of its own
    replaces: ApiRemoval | None = None  # the API that this feature took over from
    heir: Feature | None = None  # set when that API was asked for: the feature with its own timeline

    @property
    def since(self) -> Step | None:
        """The step that began the present stage."""
        current = self.feature.current
        return current and next(step for step in self.feature.timeline if step.stage is current.stage)

    def gate_at(self, version: Version) -> Gate | None:
        """The gate that switches the feature in a version: its own, or a borrowed one at the same stage."""
        own = step_at(self.feature.timeline, version)
        for gate in self.gates:
            step = gate.at(version)
            if not step or not own or step.stage is Stage.REMOVED:
                continue
            borrowed = not self.feature.follows and (step.stage, step.default) == (own.stage, own.default)
            if borrowed or gate.name in self.feature.follows:
                return gate
        return None

    def disputes(self, version: Version) -> list[Dispute]:
        """A page's errors matter only for the version that is being looked at."""
        disputes = self.feature.disputes
        return [
            each
            for each in disputes
            if each.source is not Evidence.GATE_PAGE or each.version == version.release
        ]

    def at(self, version: Version) -> Step | None:
        step = step_at(self.feature.timeline, version)
        # Once a stable feature's gate is gone, nothing can switch it off.
        if step and step.stage is Stage.STABLE and step.default and self.feature.follows:
            return step if self.gate_at(version) else replace(step, locked=True)
        return step


def card_for(feature: Feature, query: str, catalogue: Catalogue) -> Card:
    gates = tuple(catalogue.gate_by_name[name] for name in feature.gates if name in catalogue.gate_by_name)
    successor = catalogue.feature_by_id.get(feature.replaced_by or "")
    card = Card(feature, gates, _reading(feature, catalogue.posts), successor)
    if removal := _replaced_api(feature, catalogue.api_removals):
        if not _names(query, removal.kinds[0]):
            return replace(card, replaces=removal)
        removed = (Step(removal.release, Stage.REMOVED, sources=(Evidence.API_GUIDE,)),)
        gone = replace(feature, timeline=removed, disputes=(), follows=(), retires=removal.kinds[0])
        return replace(card, feature=gone, gates=(), replaces=removal, heir=feature)
    for gate in gates:
        asked = query.lower() in (name.lower() for name in (gate.name, *gate.aliases))
        if asked and feature.follows != (gate.name,):
            timeline = tuple(lasting_steps(gate))
            narrowed = replace(
                feature, timeline=timeline, disputes=gate.disputes, follows=(gate.name,), retires=""
            )
            return replace(card, feature=narrowed, gates=(gate,), focus=gate)
    return card


def _reading(feature: Feature, posts: Sequence[Post]) -> tuple[Post, ...]:
    """The newest post about it, the newest announcement that its timeline agrees with, and any preview."""
    if feature.kep is None:
        return ()
    about = [post for post in posts if post.kind is PostKind.POST and feature.kep in post.keps]
    about.sort(key=lambda post: post.keps[0] != feature.kep)
    confirmed = {step.version for step in feature.timeline if Evidence.ANNOUNCEMENT in step.sources}
    announced = [post for post in posts if post.kind is PostKind.ANNOUNCEMENT and post.release in confirmed]
    # Posts run from the newest down, so a preview that comes before any announcement is of a coming release.
    newest = next((post for post in posts if post.kind is not PostKind.POST), None)
    coming = newest and newest.kind is PostKind.PREVIEW and any(m.kep == feature.kep for m in newest.mentions)
    return (*about[: 1 if announced else 2], *announced[:1], *([newest] if newest and coming else []))


def _replaced_api(feature: Feature, removals: Sequence[ApiRemoval]) -> ApiRemoval | None:
    """An API kind that went for good, and that this KEP's title says it replaces."""
    if "replace" not in feature.title.lower() or not any(s.state is State.SHIPPED for s in feature.timeline):
        return None
    for_good = (gone for gone in removals if gone.kinds and not re.search(r"v\d", gone.replacement))
    return next((gone for gone in for_good if _names(feature.title, gone.kinds[0])), None)


def _names(text: str, kind: str) -> bool:
    """Whether the text names an API kind, in words, in the plural or by its initials."""
    initials = "".join(filter(str.isupper, kind)).lower()
    words = re.findall(r"[a-z]+", text.lower())
    return kind.lower().removesuffix("y") in "".join(words) or bool({initials, initials + "s"} & set(words))
