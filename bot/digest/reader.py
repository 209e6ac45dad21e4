"""Whom a digest is for, and why each line is theirs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date

from bot.answers.merges import merges_of_feature
from bot.digest.line import Line
from bot.model.catalogue import Catalogue
from bot.model.change import Change
from bot.model.feature import Feature
from bot.model.impact import MAJOR, NoteKind
from bot.model.subscription import ALL, GENERAL, Interests
from bot.model.version import Version
from bot.news.cycle import code_freeze
from bot.news.select import watched
from bot.news.topics import features_of, is_about, title_of, topics_of

FEW_SIGS = 3  # Whoever picked no more has room for each.


@dataclass(frozen=True, slots=True)
class Reader:
    interests: Interests
    catalogue: Catalogue
    zone: str = "UTC"
    today: date | None = None

    @property
    def sigs(self) -> frozenset[str]:
        return self.interests.sigs

    @property
    def followed(self) -> list[str]:
        """The names of its SIGs and topics."""
        return [*map(self.catalogue.sig_name, self.sigs), *self.topics]

    @property
    def is_broad(self) -> bool:
        """It follows so much that one SIG's small news is noise."""
        return ALL in self.sigs or len(self.followed) > FEW_SIGS

    @property
    def topics(self) -> list[str]:
        return [title_of(topic, self.catalogue) for topic in sorted(self.interests.topics)]

    def home_of(self, line: Line) -> str:
        """The name of a line's topic, or of the first of its SIGs that is followed."""
        own = next((sig for sig in line.sigs if sig in self.sigs), line.sigs[0] if line.sigs else "")
        return line.topic or (own and self.catalogue.sig_name(own))

    def own(self, lines: Iterable[Line]) -> Iterator[Line]:
        """Those that are this reader's, of lines that are only parts of a change, such as a patch's notes."""
        for line in lines:
            if self._follows(line.sigs):
                yield line
            elif topic := next(
                (one for one in sorted(self.interests.topics) if self._is_about(line, one)), ""
            ):
                yield replace(line, topic=title_of(topic, self.catalogue))

    def is_frozen(self, version: Version | None) -> bool:
        frozen_on = version and code_freeze(self.catalogue, version)
        return bool(frozen_on and self.today and frozen_on < self.today)

    def planned_for(self, version: Version) -> list[Feature]:
        """Those of the SIGs that it picked, less any whose step has been seen to merge."""
        own = (one for one in self.catalogue.features if one.sig in self.sigs and one.aims_at == version)
        planned = (one for one in own if any(step.version == version for step in one.plans))
        return [one for one in planned if not self._has_merged(one)]

    def _has_merged(self, feature: Feature) -> bool:
        merges = merges_of_feature(self.catalogue, feature.id)
        return any(
            one.stage or (one.kind is NoteKind.FEATURE and (not feature.current or one.importance >= MAJOR))
            for one in merges
        )

    def is_watching(self, change: Change) -> bool:
        return watched(change, self.interests.watches)

    def placed(self, line: Line, change: Change) -> Line:
        """With why this reader has it."""
        topics = (
            () if self._follows(change.sigs) else topics_of(change, self.interests.topics, self.catalogue)
        )
        topic = title_of(topics[0], self.catalogue) if topics else ""
        return replace(line, sigs=change.sigs, topic=topic, watched=self.is_watching(change))

    def _follows(self, sigs: tuple[str, ...]) -> bool:
        return ALL in self.sigs or not self.sigs.isdisjoint(sigs or (GENERAL,))

    def _is_about(self, line: Line, topic: str) -> bool:
        features = (feature.id for feature in features_of(topic, self.catalogue))
        said = " ".join((line.component, line.headline, *line.items))
        return is_about(said, topic, self.catalogue) or line.feature in features
