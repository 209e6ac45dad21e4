"""Narrow a brief to some SIGs, or to what the customer of a managed service can act on."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from bot.answers.briefs.announced import PostWarning
from bot.answers.briefs.dropped import Dropped
from bot.answers.briefs.harm import Harm
from bot.answers.briefs.records import FeatureChange, Hop, Plans
from bot.answers.briefs.risks import Risk
from bot.answers.gate_changes import GateChange
from bot.answers.regressions import Regression
from bot.model.catalogue import Catalogue
from bot.model.feature import Gate
from bot.text.sentences import first_sentence, sentences

Item = Risk | PostWarning | Regression | GateChange | FeatureChange | Dropped
Keep = Callable[[Item], bool]
_Item = TypeVar("_Item", bound=Item)
_Noted = TypeVar("_Noted", Risk, Regression)

_NODE_COMPONENTS = ("kubelet", "kube-proxy")
_OWN_PROGRAM = re.compile(r"kubelet|kube-proxy|kubectl|\bnodes\b", re.I)
_CONTROL_PLANE = re.compile(r"api.?server|controller.manager|scheduler|\betcd\b", re.I)
_SETTING = re.compile(r"(?<![\w-])--[a-z]|(?<!feature )\bflags?\b|\w=(?:true|false)\b")


def narrowed(hop: Hop, keep: Keep, *, general: bool = True) -> Hop:
    """`general` keeps the guide's API removals and the security fixes, which concern everyone."""
    return replace(
        hop.with_risks(kept(hop.risks, keep)),
        api_removals=hop.api_removals if general else (),
        removed_features=kept(hop.removed_features, keep),
        removed_gates=kept(hop.removed_gates, keep),
        locked_gates=kept(hop.locked_gates, keep),
        flipped_gates=kept(hop.flipped_gates, keep),
        deprecated_gates=kept(hop.deprecated_gates, keep),
        deprecated_features=kept(hop.deprecated_features, keep),
        usable=kept(hop.usable, keep),
        fixes=hop.fixes if general else (),
        warnings=kept(hop.warnings, keep),
        dropped=kept(hop.dropped, keep),
        mended=kept(hop.mended, keep),
    )


def narrowed_plans(plans: Plans, keep: Keep) -> Plans:
    return replace(
        plans,
        warnings=kept(plans.warnings, keep),
        features=kept(plans.features, keep),
        risks=kept(plans.risks, keep),
    )


def kept(items: tuple[_Item, ...], keep: Keep) -> tuple[_Item, ...]:
    return tuple(item for item in items if keep(item))


def hop_for_customers(hop: Hop, catalogue: Catalogue) -> Hop:
    """How the control plane behaves concerns everyone, but how it is set up only its provider."""

    def settable(changes: Iterable[GateChange]) -> tuple[GateChange, ...]:
        return tuple(change for change in changes if _may_be_a_nodes(change.name, catalogue))

    return replace(
        hop.with_risks(tuple(notes_for_customers(hop.risks))),
        mended=tuple(notes_for_customers(hop.mended)),
        removed_gates=settable(hop.removed_gates),
        locked_gates=settable(hop.locked_gates),
        flipped_gates=tuple(
            change
            for change in hop.flipped_gates
            if not _only_offers_a_flag(catalogue.gate_by_name[change.name])
        ),
        deprecated_gates=settable(hop.deprecated_gates),
        dropped=tuple(one for one in hop.dropped if one.kind != "flag" or one.owner in _NODE_COMPONENTS),
    )


def plans_for_customers(plans: Plans, catalogue: Catalogue) -> Plans:
    return replace(
        plans,
        risks=tuple(notes_for_customers(plans.risks)),
        removed_gates=tuple(name for name in plans.removed_gates if _may_be_a_nodes(name, catalogue)),
        locked_gates=tuple(name for name in plans.locked_gates if _may_be_a_nodes(name, catalogue)),
    )


def notes_for_customers(items: Iterable[_Noted]) -> Iterator[_Noted]:
    """A note on a behaviour stays, less the sentences on how to set the control plane back."""
    for item in items:
        opening, *rest = sentences(item.note.text)
        is_setup = _SETTING.search(opening) or (isinstance(item, Risk) and item.harm is Harm.STARTUP)
        if "kubeadm" in opening.lower() or (is_setup and _is_control_planes(opening)):
            continue
        is_own = _OWN_PROGRAM.search(item.note.text)
        rest = [one for one in rest if not _SETTING.search(one) or (is_own and not _is_control_planes(one))]
        yield replace(item, note=replace(item.note, text=" ".join((opening, *rest))))


def _is_control_planes(sentence: str) -> bool:
    return bool(_CONTROL_PLANE.search(sentence)) and not _OWN_PROGRAM.search(sentence)


def _only_offers_a_flag(gate: Gate) -> bool:
    meaning = first_sentence(gate.description)
    return bool(_SETTING.search(meaning)) and not _OWN_PROGRAM.search(meaning)


def _may_be_a_nodes(gate: str, catalogue: Catalogue) -> bool:
    components = catalogue.gate_by_name[gate].components if gate in catalogue.gate_by_name else ()
    return not components or any(name in components for name in _NODE_COMPONENTS)
