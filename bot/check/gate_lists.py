"""Judge the gates that the readers found, each in the company of its component's other gates."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from rapidfuzz import fuzz, process

from bot.check.gate_dependencies import Unmet, unmet_dependencies
from bot.check.gate_settings import Fault, Setting, Unread
from bot.check.gates import Check, Verdict, check_gate, spellings
from bot.check.uses import GateUse
from bot.model.catalogue import Catalogue
from bot.model.version import Version

MOST_EMULATED = 3  # minors before a component's own

_A_SLIP = 90  # so like a gate's name that it is taken for it, even under another program's key
_FIRST_PREFIXED = Version(1, 31)
_UNPREFIXED = ("kubelet", "kube-proxy")

# A Setting comes back as it is when it is another program's.
Outcome = Check | Fault | Unread | Unmet | Setting


def can_emulate(version: Version, emulated: Version) -> bool:
    return version.plus(-MOST_EMULATED) <= emulated <= version.release


class GateJudge:
    def __init__(self, version: Version, catalogue: Catalogue) -> None:
        self.version, self.catalogue = version, catalogue
        # A fleet's files repeat the same few settings.
        self._checked, self._unmet = cache(self._check), cache(self._dependencies)
        self._is_like_a_gate = cache(self._like_a_gate)

    def judge(self, uses: Iterable[GateUse]) -> Iterator[tuple[int, Outcome]]:
        """Each outcome comes with its line."""
        lists = defaultdict(list)
        for use in uses:
            if use.entry:
                lists[use.scope].append(use)
        for together in lists.values():
            own = []
            for use in together:
                if not (other := self._other_owner(use)):
                    own.append(use)
                elif use.entry and use.entry.name:
                    yield use.line, Setting(use.entry.name, getattr(use.entry, "value", None), other)
            yield from self._component(own)

    def _other_owner(self, use: GateUse) -> str:
        """A key's name only hints at another program, so it never excuses what looks like our gate."""
        assert use.entry
        owner = use.owner
        other = owner.other or (owner.namesake if owner.component else getattr(use.entry, "owner", ""))
        if not other or owner.firm:
            return other
        return other if use.entry.name and not self._is_like_a_gate(use.entry.name) else ""

    def _like_a_gate(self, name: str) -> bool:
        names = self.catalogue.derived(GateJudge, lambda: list(spellings(self.catalogue)))
        return bool(process.extractOne(name.lower(), names, scorer=fuzz.ratio, score_cutoff=_A_SLIP))

    def _component(self, uses: Sequence[GateUse]) -> Iterator[tuple[int, Outcome]]:
        has_prefix = any(use.prefixed for use in uses)
        outcomes = [(use.line, self._outcome(use, has_prefix)) for use in uses]
        checks = [one for _, one in outcomes if isinstance(one, Check) and one.verdict is Verdict.OK]
        values = {one.setting.name: one.setting.value for one in checks if one.setting.value is not None}
        unmet = {}
        # What could not be read may well turn the missing gate on.
        if checks and not any(isinstance(one, Unread) and not one.has_default for _, one in outcomes):
            unmet = {one.name: one for one in self._unmet(tuple(values.items()), checks[0].setting.emulated)}
        for line, outcome in outcomes:
            yield line, outcome
            if isinstance(outcome, Check) and outcome.setting.name in unmet:
                yield line, unmet.pop(outcome.setting.name)

    def _dependencies(self, values: tuple[tuple[str, bool], ...], emulated: Version | None) -> list[Unmet]:
        return unmet_dependencies(dict(values), self.version, emulated, self.catalogue)

    def _outcome(self, use: GateUse, has_prefix: bool) -> Outcome:
        entry = use.entry
        assert entry
        if (
            isinstance(entry, Unread) and entry.name and entry.text
        ):  # No value helps a gate that is not there.
            found = self._checked(Setting(entry.name, None, use.owner.other))
            return entry if found.verdict is Verdict.OK else found
        if not isinstance(entry, Setting):
            return entry
        takes_none = self.version.release < _FIRST_PREFIXED or use.owner.component in _UNPREFIXED
        if (entry.owner and use.owner.component) or (use.prefixed and takes_none):
            return Fault(entry.name, f"{entry.owner or 'kube'}:", "prefix")
        if has_prefix and not use.prefixed and not entry.owner:
            return Fault(entry.name, "kube:", "mixed")
        other = "" if entry.owner else use.owner.other
        return self._checked(replace(entry, owner=other) if other else entry)

    def _check(self, setting: Setting) -> Check:
        """Emulation turns back stages and locks, but brings back no gate that the binary has lost."""
        found, emulated = check_gate(setting, self.version, self.catalogue), setting.emulated
        if emulated and emulated != self.version.release and found.verdict in (Verdict.OK, Verdict.LOCKED):
            return check_gate(setting, emulated, self.catalogue)
        return found
