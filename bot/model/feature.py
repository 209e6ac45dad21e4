"""Features and gates, with their histories reconciled from all the sources."""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum

from bot.model.frozen import Frozen
from bot.model.readme import Readme
from bot.model.version import Stage, Version
from bot.text.sentences import first_sentence


class State(StrEnum):
    SHIPPED = "shipped"
    PLANNED = "planned"
    UNCONFIRMED = "unconfirmed"


class Evidence(StrEnum):
    """Where a claim comes from, strongest first."""

    GATE_LIST = "gate-list"
    CHANGELOG = "changelog"
    GATE_PAGE = "gate-page"
    API_GUIDE = "deprecation-guide"
    ANNOUNCEMENT = "announcement"
    KEP = "kep.yaml"
    PREVIEW = "preview"


class Step(Frozen):
    """A change of stage, default or lock. The version names a patch only for a change inside a minor."""

    version: Version
    stage: Stage
    default: bool | None = None
    locked: bool = False
    state: State = State.SHIPPED
    sources: tuple[Evidence, ...] = ()
    lock_presumed: bool = False  # no source says so, but nine in ten such gates are locked
    gate: str = ""  # set when it is only for the part behind this gate, which lags the rest
    again: bool = False  # a plan for another round of the stage that it is at
    or_earlier: bool = False  # it is dated by a gate list, and the release before has none

    @property
    def is_fixed(self) -> bool:
        return self.locked or self.lock_presumed


def step_at(steps: Sequence[Step], version: Version) -> Step | None:
    """The shipped step in force in a version. A bare minor means its newest patch."""
    for step in reversed(steps):
        since = step.version.release if version.patch is None else step.version
        if step.state is State.SHIPPED and since <= version:
            return step
    return None


class Gate(Frozen):
    name: str
    steps: tuple[Step, ...] = ()  # oldest first; a last step of REMOVED means that the flag is gone
    components: tuple[str, ...] = ()
    features: tuple[str, ...] = ()  # ids of the features that use it, its owner first
    aliases: tuple[str, ...] = ()  # its Go name, where a gate list uses that
    description: str = ""
    disputes: tuple["Dispute", ...] = ()
    added_in: tuple[Version, ...] = ()  # the patches that brought it to minors which came out without it
    line: str = ""  # like `Feature.line`, for a gate that moves apart from its feature
    line_credit: str = ""

    def at(self, version: Version) -> Step | None:
        if any(
            version.release < version < patch for patch in self.added_in if patch.release == version.release
        ):
            return None
        return step_at(self.steps, version)


def lasting_steps(gate: Gate) -> list[Step]:
    """A feature that is stable or on by default outlives its gate, and can then no longer be turned off."""
    steps = list(gate.steps)
    if len(steps) > 1 and steps[-1].stage is Stage.REMOVED:
        removal, last = steps[-1], steps[-2]
        if last.stage is Stage.STABLE:
            return steps[:-1]
        if last.stage is Stage.BETA and last.default:
            return [*steps[:-1], replace(removal, stage=last.stage, default=True, locked=True)]
    return steps


class Dispute(Frozen):
    """A source's claim that stronger evidence overrules."""

    source: Evidence
    stage: Stage
    version: Version
    default: bool | None = None  # set when the default is what it has wrong


class Caution(Frozen):
    """A release post's sentence on what a feature may break, from a version on."""

    version: Version
    text: str
    url: str  # of the post
    planned: bool = False  # the version is not out


class Feature(Frozen):
    """A KEP, or a gate that belongs to none."""

    id: str  # the KEP's number, or else its folder's or the gate's name; `feature <id>` finds it
    title: str
    kep: int | None = None
    url: str = ""
    sig: str | None = None
    other_sigs: tuple[str, ...] = ()
    summary: str = ""
    status: str = ""  # its kep.yaml's
    gates: tuple[str, ...] = ()  # the main one first
    follows: tuple[str, ...] = ()  # the gates whose history is its own, oldest first
    timeline: tuple[Step, ...] = ()
    disputes: tuple[Dispute, ...] = ()
    withdrawn: bool = False  # also rejected or replaced
    withdrawn_in: Version | None = None
    replaced_by: str | None = None  # a feature's id
    retires: str = ""  # what the KEP deprecates or removes, when that is its point
    see_also: tuple[str, ...] = ()  # ids of the features that its kep.yaml names
    readme: Readme = Readme()
    heading: str = ""  # a plainer name than `title`, from a release post or the manual
    authors: tuple[str, ...] = ()  # GitHub handles, without the "@" that would ping someone
    manual: str = ""  # the address of its page in the Kubernetes documentation
    cautions: tuple[Caution, ...] = ()  # oldest first
    gate_predates: bool = False  # its gate is older than the KEP, and at first only guarded unfinished work
    further_steps: tuple[Step, ...] = ()  # the stages that its other gates reached apart from it
    aims_at: Version | None = None  # its kep.yaml's latest milestone; a target past that is only a hope
    removal_in: Version | None = None  # of what it retires, by the newest release post that plans one
    line: str = ""  # one short sentence on what it lets you do; empty unless that is likely to be a good one
    line_credit: str = ""  # the issue of Last Week in Kubernetes Development that `line` is from, if any

    @property
    def name(self) -> str:
        """What people call it, and so what every message does. `title` is the KEP's own."""
        return self.heading or self.title

    @property
    def purpose(self) -> str:
        """The one sentence that says what it does. Empty in the bundled snapshot."""
        return first_sentence(self.summary)

    def caution_at(self, version: Version | None = None) -> Caution | None:
        """The newest caution that holds in a version, or of all."""
        return next((c for c in reversed(self.cautions) if not version or c.version <= version), None)

    @property
    def current(self) -> Step | None:
        """The newest shipped step."""
        return next((step for step in reversed(self.timeline) if step.state is State.SHIPPED), None)

    @property
    def since(self) -> Step | None:
        """The step that began the present stage. A later one may only flip its default or lock it."""
        current = self.current
        return current and next(step for step in self.timeline if step.stage is current.stage)

    @property
    def has_unknown_start(self) -> bool:
        """Its first shipped step may only graduate what was there, since no gate shows an earlier one."""
        first = next((step for step in self.timeline if step.state is State.SHIPPED), None)
        is_late = first is not None and first.stage in (Stage.BETA, Stage.STABLE) and not self.retires
        return is_late and (not self.follows or first is not self.timeline[0])

    @property
    def plans(self) -> tuple[Step, ...]:
        return tuple(step for step in self.timeline if step.state is State.PLANNED)

    @property
    def stage_or_status(self) -> str:
        """Its stage; or else withdrawn, planned, implemented (as its KEP says) or unconfirmed."""
        if self.withdrawn:
            return "withdrawn"
        if self.current:
            return self.current.stage
        return "planned" if self.plans else "implemented" if self.status == "implemented" else "unconfirmed"

    def is_thin(self, step: Step) -> bool:
        """Whether a shipped step rests on nothing but the kep.yaml of work that is still open."""
        return (
            step.state is State.SHIPPED and step.sources == (Evidence.KEP,) and self.status != "implemented"
        )
