"""What `check` reports."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from bot.check.gate_lists import Outcome
from bot.model.version import Version


class Severity(StrEnum):
    """Worst first."""

    BLOCKER = "blocker"
    WARNING = "warning"
    UNCHECKED = "unchecked"


@dataclass(frozen=True)
class Problem:
    """What is wrong, wherever it stands. templates/check_finding.xml.j2 words each cause."""

    kind: str  # gate, flag, config, api or metric
    name: str  # empty for a problem with a whole file
    severity: Severity
    cause: str
    since: Version | None = None
    source: str = ""  # a URL
    replacement: str = ""
    component: str = ""
    text: str = ""  # quoted from the file, or from a parser
    firm: bool = True  # False where only a page of the docs says so
    sure: bool = True  # False where the file may not mean it: see `Use.sure`
    gate: Outcome | None = None
    running: Version | None = None  # of the live cluster that shows it
    live: bool = False
    doubtful: bool = False  # unchecked, and it could well hide a blocker

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """It is looked up several times for each place where it stands."""
        return hash((self.name, self.cause, self.since, self.text, self.gate))


@dataclass(slots=True)
class LocatedProblem:
    problem: Problem
    file: str
    line: int

    @property
    def name(self) -> str:
        return self.problem.name or self.file or "text"


@dataclass
class Report:
    findings: list[LocatedProblem] = field(default_factory=list)
    checked: Counter[str] = field(default_factory=Counter)  # by kind
    foreign: dict[str, dict[str, None]] = field(default_factory=dict)  # names by kind, in the order found
    files: int = 0
    silent_files: int = 0  # those in which nothing was recognised

    def count(self, severity: Severity) -> int:
        return sum(finding.problem.severity == severity for finding in self.findings)

    @property
    def is_empty(self) -> bool:
        """Nothing was recognised. A custom resource is, though it is left alone."""
        return not (self.findings or self.checked or self.foreign.keys() - {"flag", "link"})

    @property
    def is_doubtful(self) -> bool:
        """Something that was not checked could hide a blocker, or nothing at all could be checked."""
        unchecked = [one.problem for one in self.findings if one.problem.severity is Severity.UNCHECKED]
        return any(problem.doubtful for problem in unchecked) or (
            not self.checked and any(getattr(problem.gate, "owner", "") != "kubeadm" for problem in unchecked)
        )
