"""A release note as a line, whether it is a merge's, a patch's or a release's."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.catalogue.notes.audience import is_for_authors
from bot.catalogue.notes.harm import cues_in, stops_a_component
from bot.catalogue.notes.kind import ends_a_gate
from bot.catalogue.notes.patterns import is_manifest
from bot.digest import weight
from bot.digest.clauses import (
    LEANS,
    TITLE_ROOM,
    as_predicate,
    fits,
    main_clause,
    opening_words,
    setting_in,
)
from bot.digest.features import short
from bot.digest.line import Line, Mark, Part, Section
from bot.digest.title import A_LITTLE
from bot.model.impact import Audience, Harm, Impact, NoteKind
from bot.summary import COMPONENT, adds_to, as_news, as_series, capitalised
from bot.text.length import fitted
from bot.text.sentences import sentences

# Characters.
_TELLS_LITTLE = 90  # the sentence after such a short one mostly says who is affected
_SENTENCE = 300
_WARNING = 200  # past this, a list goes on in the thread
_WHOLE = 260  # past this, a note loses its last clauses, and a warning all but its effect and its action
_URGENT_TITLE = 63  # which leaves room for "Action required for v1.37:"

_MOST_METRICS = 8  # that a line names
_SURE = 0.5  # log odds

BEFORE_UPGRADING = re.compile(r"\b(?:before|prior to) (?:you )?upgrad", re.I)
_API = re.compile(r"(\w[\w.]*\.k8s\.io)\b")
_OLD = r"`?(v\d(?:alpha|beta)\d)`?"
_DROPS = re.compile(
    rf"\b(?:[Dd]ropped|[Rr]emoved) (?:support for )?(?:the )?{_OLD}(?: entirely| API| version)?\."
)
_OBJECTS = re.compile(rf"(?:Remove|Delete) all {_OLD} objects")
_NEW_API = re.compile(r"(?:Promoted|Graduated) (?:(?!\. ).)*? to `?(?:\S+/)?(v\d(?:(?:alpha|beta)\d)?)\b")
_OWN_SUBJECT = re.compile(r"(?:The )?`[^`]+`")
_STAGE_AND_SO = re.compile(r"^.*\b(?:[Bb]eta|GA|stable|by default), (?:meaning that|which(?= \w+s )) ")
_SAID_BY = {"stricter": "stricter", "deprecation": "deprecat"}
_WAY_BACK = re.compile(
    r".*?\b([A-Z]\w+)`? feature gate .{0,12}(?:enabled by default|default:? (?:on|enabled)).* to restore .*"
)
_METRIC = re.compile(r"`([a-z]+(?:_[a-z]+){2,})`")
_BUMP = re.compile(r"\b(?:Updated|Bumped|Started using) \S+ (?:to )?`?v?\d+\.\d")
_GATED = re.compile(r"\bgate[ds]?\b|\balpha\b", re.I)  # so it may well be off
_OPT_IN = re.compile(
    r"\b(?:turn on|enable|enabling) (?:\S+ ){0,4}gate\b|\b(?:off|disabled) by default|\bopt.in\b", re.I
)
_FOR_ALL = re.compile(r"(?<!not )\b(?:on|enabled) by default|\bopt.out\b", re.I)
_FOR_WHOM = re.compile(r"For(?: \w+){1,4}\.")
_ASIDES = ("http", "Please file ")
_SWITCH = re.compile(r"`--|`\w+/\w+`|`?KUBE\w+")  # a flag, a subresource or a variable
_DUTY = re.compile(r" (?:must|needs? to) ")
_PURPOSE = ("This enables ", "This allows ", "This lets ")
_GONE = (Harm.STARTUP, Harm.API, Harm.REMOVAL)


def interest(impact: Impact) -> int:
    """The weight of an ordinary note, which has a line only if it will very likely make a good one."""
    if not impact.newsworthy or (impact.interest < _SURE and not (impact.severe or impact.regression)):
        return weight.TRIVIA
    return weight.WORTH_SENDING + min(round(2 * impact.interest), weight.MOST_INTEREST)


def noted(line: Line, text: str, impact: Impact, why: str = "") -> Line:
    """`why` is LWKD's sentence on what it is good for."""
    first, others, impact = _as_news(text, impact)
    if not impact.is_vital:
        following = others[0] if others and "•" not in others[0] else ""
        detail = next((one for one in (why, following) if _says_more(one, first)), "")
        return replace(headed(line, fitted(first, _WHOLE) or short(first)), detail=short(detail))
    if impact.harm is Harm.API and (gone := _api_left_behind(first, others, impact)):
        line = replace(with_action(line, (), replace(impact, effect="")), name=f"{gone[0]} is removed")
        line = replace(line, detail=f"{line.detail} Its successor is `{gone[1]}`.".strip())
        return warning(replace(line, title=line.name, predicate=f"drop {gone[0]}"), impact)
    first, others = _led_by_its_break(first, others, impact)
    line = with_action(line, others, impact, said=first)
    said, _, names = first.partition(": `")
    if names and len(first) > _SENTENCE:  # The names would drown the headline.
        first, line = f"{said}.", replace(line, more=f"`{names} {line.more}".strip())
    line = headed(line, first, _URGENT_TITLE if impact.urgent else TITLE_ROOM)
    metrics = list(dict.fromkeys(_METRIC.findall(text))) if "metric" in first else []
    if len(metrics) > _MOST_METRICS:
        line = replace(line, form="metrics", count=len(metrics), items=tuple(metrics[:1]), more=text)
        line = replace(line, name="", rest="", title="", predicate="", detail=impact.action)
    elif impact.harm not in (*_GONE, Harm.DEPRECATION) and not fits(line.title, TITLE_ROOM + A_LITTLE):
        shorter = f"change the metric `{metrics[0]}`" if metrics else _in_few_words(setting_in(first), text)
        line = replace(line, predicate=shorter or line.predicate)
    return _with_its_label(warning(line, impact))


def under_a_stage(text: str, impact: Impact) -> str:
    """What a note warns of, for a line whose headline has told the promotion or the new default."""
    first, others, impact = _as_news(text, impact)
    said = with_action(Line(Section(Part.MERGED), 0, ""), others, impact, first).detail
    return without_stage(f"{first} {said}" if cues_in(first) else said)


def without_stage(text: str) -> str:
    """Makes "Rejects X" of "Promoted Y to beta, which rejects X"."""
    return " ".join(capitalised(_STAGE_AND_SO.sub("", one)) for one in sentences(text))


def beside_a_stage(label: str) -> str:
    """A promotion is not itself stricter or a new requirement, so most labels only say that it may break."""
    return label if label in ("action", "authors", "security", "deprecation") else "caution"


def _as_news(text: str, impact: Impact) -> tuple[str, list[str], Impact]:
    """Its first sentence and the others."""
    first, *others = [_with_a_stop(as_news(one)) for one in sentences(text)] or [""]
    effect, action = (one and _with_a_stop(as_news(one)) for one in (impact.effect, impact.action))
    while others and first.count('"') % 2:  # A quoted message has full stops of its own.
        first = f"{first} {others.pop(0)}"
    if others and _FOR_WHOM.fullmatch(first):
        first = f"{first[:-1]}: {others.pop(0)}"
    return first, others, replace(impact, effect=effect, action=action)


def _with_a_stop(sentence: str) -> str:
    return f"{sentence}." if sentence[-1:].isalnum() or sentence.endswith("`") else sentence


def _api_left_behind(first: str, others: Sequence[str], impact: Impact) -> tuple[str, str] | None:
    """A note on a new API version says last that the old one is gone. Gives the old one and the new."""
    said = " ".join([first, *others])
    promoted, gone = _NEW_API.search(said), _DROPS.search(said) or _OBJECTS.search(impact.action)
    if not promoted or not gone or gone[1] == promoted[1]:
        return None
    if group := _API.search(promoted[0]):
        return f"`{group[1]}/{gone[1]}`", promoted[1]
    kind = setting_in(promoted[0])
    return (f"`{gone[1]}` of {kind}", promoted[1]) if kind else None


def _led_by_its_break(first: str, others: list[str], impact: Impact) -> tuple[str, list[str]]:
    """A note can open with a trifle, a gate or a bump, and say only later what breaks."""
    effect = impact.effect
    if stops_a_component(effect) and first.partition(": • ")[2] == effect:
        return effect, others
    if effect not in others or effect == impact.action or LEANS.search(effect):
        return first, others
    if ends_a_gate(first) and cues_in(effect):
        return effect, [first, *(one for one in others if one != effect)]
    names_it = _API.search(effect) or (_OWN_SUBJECT.match(effect) and cues_in(effect) and not cues_in(first))
    if names_it or _BUMP.search(first):
        return effect, [*[first] * bool(_API.search(first)), *others[others.index(effect) + 1 :]]
    return first, others


def _with_its_label(line: Line) -> Line:
    """No label says what its headline does, and "Stricter: kubelet: " has one colon too many."""
    if line.label in _SAID_BY and _SAID_BY[line.label] in line.headline.lower():
        return replace(line, label="")
    if line.label and (part := COMPONENT.match(line.name)):
        return replace(line, component=part[1], name=line.name[part.end() :])
    return line


def _in_few_words(setting: str, note: str) -> str:
    """For a title. A field may only be mentioned, and what is behind a gate may well not change."""
    if setting and _OPT_IN.search(note) and not (_FOR_ALL.search(note) or _DUTY.search(note)):
        return f"offer an opt-in change to {setting}"
    is_for_all = _FOR_ALL.search(note) or not (_GATED.search(note) or _OPT_IN.search(note))
    return f"change how {setting} works" if is_for_all and _SWITCH.match(setting) else ""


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
            line, weight=weight.RELEASE_BREAK, label="" if impact.harm in _GONE else impact.harm or ""
        )
    if impact.harm in _GONE or impact.kind in (NoteKind.REMOVAL, NoteKind.DEPRECATION):
        return line
    worth = weight.ENDING if _DUTY.search(impact.action) else weight.LESSER_HARM
    return replace(line, label=impact.harm or "", weight=line.weight if line.feature else worth)


def is_only_for_authors(impact: Impact) -> bool:
    if impact.urgent:
        return impact.who == (Audience.AUTHORS,)
    return bool(impact.action) and is_for_authors(impact.effect) and is_for_authors(impact.action)


def with_action(line: Line, others: Sequence[str], impact: Impact, said: str = "") -> Line:
    """The effect and the action go under it whole. Of the note's other sentences, so do those that fit."""
    is_slight = impact.harm is Harm.STRICTER and not (impact.urgent or impact.action)
    if is_slight and cues_in(said):
        return line  # It has said what breaks, and the rest only goes over that again.
    kept = [one for one in dict.fromkeys((impact.effect, impact.action)) if one and one not in said]
    kept = [one for one in kept if not one.startswith(_ASIDES)]
    rest = [one for one in others if not any(one in other or other in one for other in kept)]
    if way_back := next(filter(None, map(_WAY_BACK.fullmatch, kept)), None):
        line, kept = replace(line, way_back=way_back[1]), [one for one in kept if one != way_back[0]]
    rest = [one for one in rest if not (_BUMP.search(one) or one.startswith(_ASIDES) or is_manifest(one))]
    items = [one for one in rest if one.startswith("• ") and cues_in(one)]
    rest = [one for one in rest if one not in items]
    # Without a known action, any sentence of an urgent note may be the one.
    while rest and (len(" ".join([said, *kept, rest[0]])) <= _WHOLE or (impact.urgent and not impact.action)):
        kept.append(rest.pop(0))
    kept += (one for one in rest if " must " in one)
    kept = sorted(kept, key=lambda one: others.index(one) if one in others else -1)
    kept = kept or rest[: len(said) <= _TELLS_LITTLE]
    more = " ".join(items)
    if len(more) <= _WARNING:
        kept, more = [*kept, more], ""
    return replace(line, detail=capitalised(as_series(" ".join(kept).strip())), more=as_series(more))


def headed(line: Line, sentence: str, room: int = TITLE_ROOM) -> Line:
    """A note has no headline, so its first clause is the link, and the gist of that is for a title."""
    link, clause = opening_words(sentence), main_clause(sentence.removesuffix(":"), room)
    rest = as_series(sentence.removeprefix(link))
    return replace(line, name=link, rest=rest, title=clause, predicate=as_predicate(clause))


def _says_more(sentence: str, first: str) -> bool:
    """LWKD's write-up often retells a note that already says enough."""
    return adds_to(first, sentence) and (len(first) < _TELLS_LITTLE or sentence.startswith(_PURPOSE))
