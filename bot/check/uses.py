"""What the readers find in a file. Lines count from 1.

The records that are made for every flag or gate are not frozen, which would triple the cost of making them.
"""

from dataclasses import dataclass
from typing import NamedTuple

from bot.check.gate_settings import Fault, Setting, Unread
from bot.model.version import Version


@dataclass(frozen=True, slots=True)
class InputFile:
    name: str  # empty for pasted text
    text: str = ""
    problem: str = ""  # why it could not be read
    in_folder: bool = False  # nobody named it, so it may be anything
    links_out: bool = False  # of its folder, so it was not read


class Owner(NamedTuple):
    """Whose flags and gates stand in a place: a component's, another program's, or nobody's that we know."""

    component: str = ""
    other: str = ""
    firm: bool = False  # the file says so outright, and it is no guess from a key's name
    namesake: str = ""  # that key, where other programs have a part of the same name


@dataclass(slots=True)
class UseInFile:
    kind: str  # flag, config, api or metric
    name: str
    line: int
    components: tuple[str, ...] = ()  # those whose flag it may be
    sure: bool = True  # False where it may never reach a cluster, as in one branch of a template


@dataclass(slots=True)
class GateUse:
    entry: Setting | Fault | Unread | None  # None: an empty list
    line: int
    owner: Owner
    scope: object  # the same for all that one component is given together
    prefixed: bool = False  # written as kube:Name=true


@dataclass(frozen=True, slots=True)
class Emulation:
    version: Version
    line: int


@dataclass(frozen=True, slots=True)
class Gap:
    """A part that could not be checked."""

    cause: str  # see templates/check_finding.xml.j2
    text: str
    line: int
    kind: str = "config"
    doubtful: bool = True  # it could well hide a blocker


@dataclass(frozen=True, slots=True)
class Foreign:
    """What is not Kubernetes' own, and so is left alone: a custom resource, or another program's metric."""

    kind: str
    name: str
    line: int


@dataclass(frozen=True, slots=True)
class Variable:
    """A variable of arguments that a file sets, so that its use elsewhere hides nothing."""

    name: str
    line: int


@dataclass(frozen=True, slots=True)
class LiveGate:
    name: str
    enabled: bool
    stage: str  # as `Stage` spells it
    running: Version
    line: int


@dataclass(frozen=True, slots=True)
class LiveApi:
    """A deprecated API that some client has called."""

    group_version: str
    resource: str
    removal: Version | None  # as the running server foresees it
    line: int


Found = UseInFile | GateUse | Emulation | Gap | Foreign | Variable | LiveGate | LiveApi
