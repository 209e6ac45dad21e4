"""One line of a digest, with all that was decided about it. `digest_words.xml.j2` words it."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum, auto

from bot.model.version import Stage, Version
from bot.news.clusters import ClusterNews


class Part(StrEnum):
    """In the order that they are read."""

    ATTENTION = auto()
    SHIPPED = auto()
    MERGED = auto()
    PATCHES = auto()
    EXPECTED = auto()
    PLANS = auto()
    POSTS = auto()
    COMMUNITY = auto()
    EARLIER = auto()
    SMALL_PRINT = auto()


class Mark(StrEnum):
    BREAKS = auto()  # or needs action
    SECURITY = auto()
    STABLE = auto()


@dataclass(frozen=True, slots=True)
class Section:
    """What a heading stands for."""

    part: Part
    version: Version | None = None
    group: str = ""  # the name of a SIG or a topic, where lines are grouped by those


@dataclass(frozen=True, slots=True)
class Line:
    section: Section
    weight: int  # see weight.py
    name: str  # of its subject, or the whole headline; as all text here, plain with `backticks` around code
    url: str = ""
    form: str = "plain"  # names the phrase that makes a headline of the fields below
    rest: str = ""  # of the sentence that the headline begins
    title: str = ""  # what stands for it in a digest's title, where the headline would not do
    predicate: str = ""  # the same as what its version will do: "fix a leak"; of a patch, what it fixes
    detail: str = ""  # the line under it
    more: str = ""  # the rest of a long warning, for the thread
    way_back: str = ""  # the gate that undoes a change of behaviour, if it is turned off
    mark: Mark | None = None
    label: str = ""  # names the words before the headline, such as "action"
    component: str = ""  # such as "kubeadm", if that stands with the label and not in the headline
    version: Version | None = None
    previous: Version | None = None
    stage: Stage | None = None
    setting: str = ""  # of its gate, if a reader would not assume it: on, off, locked-on or locked-off
    status: str = ""  # of a CVE; or the stage at which a feature stays
    day: date | None = None  # a datetime, in the reader's zone, where upstream gives an hour
    zone: str = ""  # set with an hour
    moved_from: date | None = None
    items: tuple[str, ...] = ()  # the gates, CVEs, versions or features that it names
    also: tuple[str, ...] = ()  # the other versions that came out with it
    links: tuple[tuple[str, str], ...] = ()  # further words to link, and their addresses
    cluster: ClusterNews | None = None
    sigs: tuple[str, ...] = ()  # whose news it is; none for what goes to everybody
    topic: str = ""  # set if the reader has it for a topic, and not for a SIG
    feature: str = ""  # a digest has one line for each
    adds_to: str = ""  # the feature of which a merge is a part
    credits: tuple[str, ...] = ()  # the issues of Last Week in Kubernetes Development that it draws on
    bare: bool = False  # it has only a name, which tells a reader little
    unconfirmed: bool = False
    watched: bool = False
    tag: str = ""  # the name of its SIG or topic, where those of several stand together
    in_thread: bool = False
    count: int = 0  # of the lines that it stands for
    command: str = ""  # that shows them

    @property
    def headline(self) -> str:
        """Of a line that is upstream's own sentence."""
        return self.name + self.rest

    @property
    def is_note(self) -> bool:
        """An ordinary fix or addition, in its author's words."""
        return self.form in ("merged", "patched") and not self.is_warning

    @property
    def is_warning(self) -> bool:
        """It breaks something, needs action or fixes a vulnerability, so it is never left out."""
        return self.mark in (Mark.BREAKS, Mark.SECURITY)
