"""Yes or no: whether a team can use a feature on what it runs."""

from dataclasses import dataclass
from enum import StrEnum

from bot.answers.availability import Availability, Use
from bot.model.provider import OPENSHIFT, PROVIDERS, label, own_number
from bot.model.version import Stage, Version


class Answer(StrEnum):
    YES = "yes"
    FLAG = "only-with-a-flag"
    DEPRECATED = "deprecated"  # it is there, and a yes could be read as advice
    NO = "no"
    UNKNOWN = "unknown"


class Policy(StrEnum):
    """What a provider's policy means for a feature. They state it only in prose, so it is written here."""

    NONE = ""  # upstream's own build, or a feature that is not in the version
    NOT_OFFERED = "not-offered"  # the version is not
    DEFAULT_APPLIES = "default-applies"
    ALPHA = "alpha"
    OFF = "off"
    UNSETTLED = "unsettled"  # no source gives upstream's default


@dataclass(frozen=True, slots=True)
class Usability:
    found: Availability
    provider: str
    answer: Answer
    policy: Policy = Policy.NONE
    on_own_nodes: bool = False  # its gate is the kubelet's alone, which a team can set on most services
    name: str = ""  # of the saved cluster

    @property
    def provider_title(self) -> str:
        return PROVIDERS[self.provider].title

    @property
    def number(self) -> Version:
        return own_number(self.provider, self.found.version)

    @property
    def runs(self) -> str:
        return label(self.provider, self.found.version) if self.provider else f"v{self.found.version}"


_ANSWERS = {
    Use.AS_IS: Answer.YES,
    Use.OPTIONAL: Answer.YES,
    Use.STILL_THERE: Answer.YES,
    Use.NEEDS_FLAG: Answer.FLAG,
    Use.DEPRECATED: Answer.DEPRECATED,
    Use.NOT_YET: Answer.NO,
    Use.ONLY_PLANNED: Answer.NO,
    Use.GONE: Answer.NO,
}


def usability(found: Availability, provider: str = "", name: str = "", *, offered: bool = True) -> Usability:
    answer = _upstream(found)
    if provider and not offered:
        return Usability(found, provider, Answer.NO, Policy.NOT_OFFERED, name=name)
    if not provider or not found.step or not found.is_present:
        return Usability(found, provider, answer, name=name)
    is_off, is_alpha = answer in (Answer.FLAG, Answer.NO), found.step.stage is Stage.ALPHA
    if not (is_off or is_alpha):
        policy = Policy.DEFAULT_APPLIES if answer is Answer.YES else Policy.UNSETTLED
        return Usability(found, provider, answer, policy, name=name)
    kubelet_only = found.gate is not None and found.gate.components == ("kubelet",) and not found.needs_more
    on_own_nodes = answer is Answer.FLAG and kubelet_only and provider != OPENSHIFT
    answer = Answer.FLAG if on_own_nodes and not is_alpha else Answer.NO
    return Usability(found, provider, answer, Policy.ALPHA if is_alpha else Policy.OFF, on_own_nodes, name)


def _upstream(found: Availability) -> Answer:
    if found.may_be_off:
        return Answer.UNKNOWN
    if found.use is Use.UNSAID and found.step:
        if found.step.locked and found.step.default is False:
            return Answer.NO
        if found.step.default or (found.step.default is None and found.step.stage is Stage.STABLE):
            return Answer.YES
    return _ANSWERS.get(found.use, Answer.UNKNOWN)
