"""What a plain question asks, as a typed request."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from bot.answers.stage_answer import Relation
from bot.model.version import Stage, Version


class QuestionKind(StrEnum):
    """The values head the sections of the training examples."""

    NAME = "name"  # a few words to search for, with no question around them
    FEATURE = "feature"
    DESCRIBED = "described"  # a feature without its name
    PRESENT = "present"  # whether an API, a flag or a metric is still there
    UPGRADE = "upgrade"
    VERSIONS = "versions"
    CVES = "cves"
    FEATURES = "features"  # those of a release, a year, a stage or a SIG
    SLIPPED = "slipped"
    REPORT = "report"
    CALENDAR = "calendar"
    NOTES = "notes"
    POSTS = "posts"
    DIGEST = "digest"
    SIG = "sig"
    FOLLOW = "follow"
    STOP = "stop"
    FOLLOWING = "following"
    CLUSTERS = "clusters"
    SAVE = "save"  # a cluster
    FRESHNESS = "freshness"
    SKEW = "skew"
    STAGES = "stages"
    HELP = "help"
    GREETING = "greeting"
    THANKS = "thanks"
    HOWTO = "howto"  # also debugging
    OFFTOPIC = "offtopic"


class Ask(StrEnum):
    """What is asked about a feature or an upgrade."""

    USE = "use"
    STAGE = "stage"  # whether it is at a stage
    WHEN = "when"
    ABOUT = "about"
    SKIP = "skip"  # whether an upgrade can skip a version
    REMOVALS = "removals"  # which APIs, flags or metrics it takes away


@dataclass(frozen=True, slots=True)
class Question:
    kind: QuestionKind
    subject: str = ""  # a feature, a topic, an API or a flag; for skew a component, for the calendar an event
    versions: tuple[
        Version, ...
    ] = ()  # for an upgrade from and to; for skew the component's and the server's
    provider: str = ""
    cluster: str = ""  # a saved one's name
    sigs: tuple[str, ...] = ()
    stage: Stage | None = None
    year: int | None = None
    since: date | None = None
    cves: tuple[str, ...] = ()
    ask: Ask = Ask.ABOUT
    relation: Relation = Relation.AT  # to the stage
    schedule: tuple[str, ...] = ()  # as `subscribe` takes it
    here: bool | None = None  # whether it speaks of the channel or of the person, if of either

    @property
    def version(self) -> Version | None:
        return self.versions[-1] if self.versions else None
