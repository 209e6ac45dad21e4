"""The SIGs, arranged to be recognised from a credit, a repository or a subproject's name."""

from collections import defaultdict
from collections.abc import Sequence

from bot.model.facts import Group, Kep
from bot.model.sig_names import NICKNAMES

# Posts of every SIG link to these.
_EVERYONES_REPOS = frozenset(f"kubernetes/{name}" for name in ("enhancements", "examples", "org"))
# Repositories whose names mean something else in most titles.
_PLAIN_NAMES = """
    application bom c controller-manager csharp gen go haskell java javascript json kind livenessprobe
    maintainers perl python release ruby streaming utils yaml
"""


class GroupIndex:
    def __init__(self, groups: Sequence[Group], keps: Sequence[Kep]) -> None:
        sigs = [group for group in groups if group.kind == "sig"]
        # Until sigs.yaml has been read, the KEPs tell which SIGs there are.
        self.sigs = {sig.label for sig in sigs} or {kep.sig for kep in keps}
        self._by_name: dict[str, Sequence[str]] = {_squashed(f"sig {sig}"): (sig,) for sig in self.sigs}
        self._by_name |= {f"sig{name}": (sig,) for name, sig in NICKNAMES.items()}
        # A credit keeps two words of a name at most.
        self._by_name |= {
            "wg" + "".join(group.label.split("-")[:2]): group.stakeholders
            for group in groups
            if group.kind == "wg"
        }
        self.repo_owners = _sole_owners(sigs)
        plain = _PLAIN_NAMES.split()
        names = {repo.rpartition("/")[2]: sig for repo, sig in self.repo_owners.items()}
        self.subprojects = {name: sig for name, sig in names.items() if name not in plain}

    def named(self, name: str) -> list[str]:
        """The SIG in "sig node", or the SIGs behind "wg batch". A word too many does no harm."""
        whole, shortened = _squashed(name), _squashed(name.rpartition(" ")[0])
        return [
            sig for sig in self._by_name.get(whole) or self._by_name.get(shortened, ()) if sig in self.sigs
        ]


def _sole_owners(sigs: Sequence[Group]) -> dict[str, str]:
    owners: dict[str, set[str]] = defaultdict(set)
    for sig in sigs:
        for subproject in sig.subprojects:
            for repo in subproject.repos:
                owners[repo.lower()].add(sig.label)
    return {
        repo: found.pop()
        for repo, found in owners.items()
        if len(found) == 1 and repo not in _EVERYONES_REPOS
    }


def _squashed(name: str) -> str:
    return name.replace(" ", "").replace("-", "")
