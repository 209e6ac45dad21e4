"""The gates and features that a merge's words name."""

import re
from collections.abc import Iterable, Sequence

from rapidfuzz import fuzz

from bot.model.facts import Kep
from bot.model.feature import Feature, Gate, step_at
from bot.model.version import Stage, Version
from bot.text.words import split_words, stems

_NAME = re.compile(r"\b[A-Z][A-Za-z0-9]+\b")
_MISSPELT = 85  # percent alike
_ENOUGH_WORDS = 3  # of a longer name, if no other gate begins with them


class GateNames:
    def __init__(self, keps: Sequence[Kep], features: Sequence[Feature], gates: Sequence[Gate]) -> None:
        self._features = {feature.id: feature for feature in features}
        # Until a gate ships, only its KEP names it.
        declared = {gate.name: str(kep.number) for kep in keps for gate in kep.gates}
        self._owners = declared | {gate.name: gate.features[0] for gate in gates if gate.features}
        # The name of a gate that is long gone, such as EndpointSlice, now means the thing itself.
        gone = {gate.name for gate in gates if gate.steps and gate.steps[-1].stage is Stage.REMOVED}
        shipped = {gate.name for gate in gates} - gone
        self._names = {name for name in (shipped | declared.keys()) - gone if len(split_words(name)) > 1}
        self._words = {name: stems(split_words(name)) for name in sorted(shipped & self._names)}
        self._by_words = {_unordered(name): name for name in self._words}

    def named(self, text: str) -> tuple[str, ...]:
        """A KEP may give a gate's words in another order than the code, and a note may follow the KEP."""
        said = (name for name in _NAME.findall(text) if name in self._names)
        meant = (one if one in self._words else self._by_words.get(_unordered(one), one) for one in said)
        return tuple(dict.fromkeys(meant))

    def owners(self, text: str) -> tuple[str, ...]:
        """The features of the gates that it names, also of those that are gone."""
        return self.features(_NAME.findall(text), ())

    def spelt_out(self, text: str) -> tuple[str, ...]:
        """The one gate whose name is written as words, as in "DRA device taints to beta"."""
        said = f" {' '.join(stems(split_words(text)))} "
        fits = {
            name: (count, count == len(words))
            for name, words in self._words.items()
            if f" {words[0]} " in said
            for count in range(min(len(words), _ENOUGH_WORDS), len(words) + 1)
            if f" {' '.join(words[:count])} " in said
        }
        best = [name for name, fit in fits.items() if fit == max(fits.values())]
        return tuple(best) if len(best) == 1 else self._misspelt(text)

    def _misspelt(self, text: str) -> tuple[str, ...]:
        """The one gate that is much like a name in the text, as FooQuotaPeriod is like "FooQuotaPer"."""
        said = (name.lower() for name in _NAME.findall(text) if len(split_words(name)) > 2)
        alike = {gate for name in said for gate in self._words if fuzz.ratio(name, gate.lower()) >= _MISSPELT}
        return tuple(alike) if len(alike) == 1 else ()

    def features(self, gates: Iterable[str], keps: Iterable[int]) -> tuple[str, ...]:
        named = (*(self._owners.get(gate, "") for gate in gates), *map(str, keps))
        return tuple(dict.fromkeys(name for name in named if name in self._features))

    def are_new(self, features: Iterable[str], version: Version) -> bool:
        return any(not step_at(self._features[name].timeline, version.plus(-1)) for name in features)

    def promoted(
        self, features: Iterable[str], gates: Sequence[str], stage: Stage, version: Version
    ) -> tuple[str, ...]:
        """Those that reach the stage with these gates. A feature's side gate can move without it."""

        def moves(feature: Feature) -> bool:
            before = step_at(feature.timeline, version.plus(-1))
            if before and before.stage.rank >= stage.rank:
                return False
            return not (gates and feature.follows) or not set(feature.follows).isdisjoint(gates)

        return tuple(name for name in features if moves(self._features[name]))


def _unordered(name: str) -> frozenset[str]:
    return frozenset(split_words(name))
