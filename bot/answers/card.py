"""All that there is to say about one feature, gathered for a reader who named it in some way."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from bot.answers.availability import Availability, Use, availability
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
    now: Availability | None  # in the latest release
    asked: Availability | None  # in the version that was named
    focus: Gate | None = None  # the gate that was asked for, when it has a history of its own
    replaces: ApiRemoval | None = None  # the API that this feature took over from
    heir: Feature | None = None  # set when that API was asked for: the feature with its own timeline

    @property
    def since(self) -> Step | None:
        """The step that began the present stage."""
        current = self.feature.current
        return current and next(step for step in self.feature.timeline if step.stage is current.stage)

    @property
    def flipped_in(self) -> Version | None:
        """When the default last changed, if that was within the present stage."""
        shipped = [step for step in self.feature.timeline if step.state is State.SHIPPED]
        flips = (
            b
            for a, b in pairwise(shipped)
            if a.stage is b.stage is shipped[-1].stage and a.default != b.default
        )
        return max((step.version for step in flips), default=None)

    @property
    def viewed(self) -> Version | None:
        """The version that the gates are described in."""
        found = self.asked if self.asked and self.asked.use is not Use.NOT_OUT else self.now
        return found.version if found else None

    @property
    def disputes(self) -> list[Dispute]:
        """A page's errors matter only for the version that is being looked at."""
        return [
            dispute
            for dispute in self.feature.disputes
            if dispute.source is not Evidence.GATE_PAGE
            or (self.viewed and dispute.version == self.viewed.release)
        ]

    @property
    def thin_versions(self) -> list[Version]:
        """The steps that only kep.yaml vouches for. A lone one is left to the headline."""
        thin = [step for step in self.feature.timeline if self.feature.is_thin(step)]
        headline = self.asked.step if self.asked else self.since
        return [] if thin == [headline] else [step.version for step in thin]

    def is_missed(self, step: Step) -> bool:
        """Whether the code shows that an unconfirmed step did not happen."""
        then = step_at(self.feature.timeline, step.version)
        return bool(then and Evidence.GATE_LIST in then.sources and then.stage.rank < step.stage.rank)


def card_for(feature: Feature, query: str, version: Version | None, catalogue: Catalogue) -> Card:
    shown, gates = feature, tuple(filter(None, map(catalogue.gate_by_name.get, feature.gates)))
    removal = _replaced_api(feature, catalogue.api_removals)
    heir = feature if removal and _names(query, removal.kinds[0]) else None
    focus = None if removal else _side_gate(query, feature, gates)
    if removal and heir:
        removed = (Step(removal.release, Stage.REMOVED, sources=(Evidence.API_GUIDE,)),)
        shown = replace(feature, timeline=removed, disputes=(), follows=(), retires=removal.kinds[0])
        gates = ()
    elif focus:
        timeline = tuple(lasting_steps(focus))
        shown = replace(
            feature, timeline=timeline, disputes=focus.disputes, follows=(focus.name,), retires=""
        )
        gates = (focus,)
    latest = catalogue.latest
    return Card(
        shown,
        gates,
        posts=_reading(feature, catalogue.posts),
        successor=catalogue.feature_by_id.get(feature.replaced_by or ""),
        now=availability(shown, gates, latest.version, catalogue) if latest else None,
        asked=availability(shown, gates, version, catalogue) if version else None,
        focus=focus,
        replaces=removal,
        heir=heir,
    )


def _side_gate(query: str, feature: Feature, gates: Sequence[Gate]) -> Gate | None:
    named = (gate for gate in gates if query.lower() in map(str.lower, (gate.name, *gate.aliases)))
    return next((gate for gate in named if feature.follows != (gate.name,)), None)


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
