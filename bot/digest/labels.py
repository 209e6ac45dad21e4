"""How grave a warning is: its mark, its label, its place and its weight."""

import re
from dataclasses import replace

from bot.catalogue.notes.audience import is_for_authors
from bot.catalogue.notes.harm import cues_in, stops_a_component
from bot.catalogue.notes.kind import says_promoted
from bot.digest import weight
from bot.digest.line import Line, Mark, Part, Section
from bot.model.impact import Audience, Harm, Impact, NoteKind
from bot.summary import COMPONENT, capitalised

BEFORE_UPGRADING = re.compile(r"\b(?:before|prior to) (?:you )?upgrad", re.I)
NEW_API = re.compile(r"(?:Promot|Graduat)ed (?:(?!\. ).){1,160}? to `?(?:\S+/)?(v\d(?:(?:alpha|beta)\d)?)\b")
_SAID_BY = {"stricter": "stricter", "deprecation": "deprecat"}
_TO_AUTHORS = re.compile(r"^For [\w -]*(?:developers|authors): (?:• )?")
DUTY = re.compile(r" (?:must|needs? to) ")
GONE = (Harm.STARTUP, Harm.API, Harm.REMOVAL)


def warning(line: Line, impact: Impact) -> Line:
    """With a mark, and the words that stand beside it unless the note's own say that something goes."""
    if impact.kind is NoteKind.SECURITY:
        line = replace(line, section=Section(Part.ATTENTION), weight=weight.ADVISORY)
        return replace(line, mark=Mark.SECURITY, label="security")
    line = replace(line, mark=Mark.BREAKS)
    if is_only_for_authors(impact):
        return replace(line, label="authors", weight=weight.ACTION_FOR_AUTHORS)
    if impact.harm is Harm.STARTUP and stops_a_component(impact.effect):
        label = "action" if impact.urgent else ""
        return replace(line, section=Section(Part.ATTENTION), label=label, weight=weight.STOPS)
    if impact.urgent:  # A renamed metric yields to what stops a workload.
        worth = weight.ACTION - (impact.harm is Harm.METRIC)
        return replace(line, section=Section(Part.ATTENTION), label="action", weight=worth)
    if impact.fixes_cve:
        return replace(line, mark=Mark.SECURITY, label="security")
    if BEFORE_UPGRADING.search(impact.action):
        return replace(
            line, weight=weight.RELEASE_BREAK, label="" if impact.harm in GONE else impact.harm or ""
        )
    if impact.harm in GONE or impact.kind in (NoteKind.REMOVAL, NoteKind.DEPRECATION):
        return line
    worth = weight.ENDING if DUTY.search(impact.action) else weight.LESSER_HARM
    return replace(line, label=impact.harm or "", weight=line.weight if line.feature else worth)


def is_only_for_authors(impact: Impact) -> bool:
    if impact.urgent:
        return impact.who == (Audience.AUTHORS,)
    return bool(impact.action) and is_for_authors(impact.effect) and is_for_authors(impact.action)


def with_its_label(line: Line) -> Line:
    """No label says what its headline does, and "Stricter: kubelet: " has one colon too many."""
    moves_up = NEW_API.match(line.headline) or says_promoted(line.headline)
    if moves_up and line.label in ("", Harm.BEHAVIOUR) and not cues_in(line.headline):
        return replace(line, label="caution")
    if line.label in _SAID_BY and _SAID_BY[line.label] in line.headline.lower():
        return replace(line, label="")
    if line.label == "authors":
        name, detail, title = (
            capitalised(_TO_AUTHORS.sub("", one)) for one in (line.name, line.detail, line.title)
        )
        line = replace(line, name=name, detail=detail, title=title)
    if line.label and (part := COMPONENT.match(line.name)):
        return replace(line, component=part[1], name=line.name[part.end() :])
    return line


def beside_a_stage(label: str) -> str:
    """A promotion is not itself stricter or a new requirement, so most labels only say that it may break."""
    return label if label in ("action", "authors", "security", "deprecation") else "caution"
