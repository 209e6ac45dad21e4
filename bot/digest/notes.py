"""A release note as a line, whether it is a merge's, a patch's or a release's."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.catalogue.notes.harm import cues_in, stops_a_component
from bot.catalogue.notes.key_sentences import instructs
from bot.catalogue.notes.kind import ends_a_gate
from bot.digest import weight
from bot.digest.actions import BUMP, TELLS_LITTLE, WHOLE, in_sentences, with_action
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
from bot.digest.labels import DUTY, GONE, NEW_API, warning, with_its_label
from bot.digest.line import Line
from bot.digest.title import A_LITTLE
from bot.model.impact import Harm, Impact
from bot.summary import adds_to, as_series
from bot.text.length import fitted

_SENTENCE = 300  # characters
_URGENT_TITLE = 63  # which leaves room for "Action required for v1.37:"
_MOST_METRICS = 8  # that a line names
_SURE = 0.5  # log odds

_API = re.compile(r"(\w[\w.]*\.k8s\.io)\b")
_OLD = r"`?(v\d(?:alpha|beta)\d)`?"
_DROPS = re.compile(
    rf"\b(?:[Dd]ropped|[Rr]emoved) (?:support for )?(?:the )?{_OLD}(?: entirely| API| version)?\."
)
_OWN_SUBJECT = re.compile(r"(?:The )?`[^`]+`")
_METRIC = re.compile(r"`([a-z]+(?:_[a-z]+){2,})`")
_GATED = re.compile(r"\bgate[ds]?\b|\balpha\b", re.I)  # so it may well be off
_OPT_IN = re.compile(
    r"\b(?:turn on|enable|enabling) (?:\S+ ){0,4}gate\b|\b(?:off|disabled) by default|\bopt.in\b", re.I
)
_FOR_ALL = re.compile(r"(?<!not )\b(?:on|enabled) by default|\bopt.out\b", re.I)
_IF_YOU_USE = re.compile(r"If you (?:are using|use) (?:the )?`?([A-Z]\w+[A-Z]\w+)")
# Why a change was made, at the end of the sentence that tells it.
_REASON = re.compile(
    r"(?:, (?:aligning|consistent with|per the|as part of)| to (?:align|improve)) "
    r"(?:(?! (?:unless|except|but|if|when|only) )[^`,;]){1,160}\.$"
)
_SWITCH = re.compile(r"`--|`\w+/\w+`|`?KUBE\w+")  # a flag, a subresource or a variable
_PURPOSE = ("This enables ", "This allows ", "This lets ")


def interest(impact: Impact) -> int:
    """The weight of an ordinary note, which has a line only if it will very likely make a good one."""
    if not impact.newsworthy or (impact.interest < _SURE and not (impact.severe or impact.regression)):
        return weight.TRIVIA
    return weight.WORTH_SENDING + min(round(2 * impact.interest), weight.MOST_INTEREST)


def noted(line: Line, text: str, impact: Impact, why: str = "") -> Line:
    """`why` is LWKD's sentence on what it is good for."""
    first, others, impact = in_sentences(text, impact)
    if not impact.is_vital:
        following = others[0] if others and "•" not in others[0] else ""
        detail = next((one for one in (why, following) if _says_more(one, first)), "")
        return replace(headed(line, fitted(first, WHOLE) or short(first)), detail=short(detail))
    if impact.harm is Harm.API and (gone := _api_left_behind(first, others)):
        line = replace(with_action(line, (), replace(impact, effect="")), name=f"{gone[0]} is removed")
        line = replace(line, detail=f"{line.detail} Its successor is `{gone[1]}`.".strip())
        return warning(replace(line, title=line.name, predicate=f"drop {gone[0]}"), impact)
    first, others = _led_by_its_break(first, others, impact)
    line = with_action(line, others, impact, said=first)
    if (reason := _REASON.search(first)) and not (cues_in(reason[0]) or instructs(reason[0])):
        first = f"{first[: reason.start()]}."
    said, _, names = first.partition(": `")
    if names and len(first) > _SENTENCE:  # The names would drown the headline.
        first, line = f"{said}.", replace(line, more=f"`{names} {line.more}".strip())
    line = headed(line, first, _URGENT_TITLE if impact.urgent else TITLE_ROOM)
    metrics = list(dict.fromkeys(_METRIC.findall(text))) if "metric" in first else []
    if len(metrics) > _MOST_METRICS:
        line = replace(line, form="metrics", count=len(metrics), items=tuple(metrics[:1]), more=text)
        line = replace(line, name="", rest="", title="", predicate="", detail=impact.action)
    elif impact.harm not in (*GONE, Harm.DEPRECATION) and not fits(line.title, TITLE_ROOM + A_LITTLE):
        shorter = f"change the metric `{metrics[0]}`" if metrics else _in_few_words(setting_in(first), text)
        line = replace(line, predicate=shorter or line.predicate)
    if impact.urgent and not cues_in(first) and (used := _IF_YOU_USE.match(impact.action)):
        line = replace(line, predicate=f"need a step from users of `{used[1]}`")
    return with_its_label(warning(line, impact))


def _api_left_behind(first: str, others: Sequence[str]) -> tuple[str, str] | None:
    """A note on a new API version says last that the old one is gone. Gives the old one and the new."""
    said = " ".join([first, *others])
    promoted, gone = NEW_API.search(said), _DROPS.search(said)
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
    if names_it or BUMP.search(first):
        return effect, [*[first] * bool(_API.search(first)), *others[others.index(effect) + 1 :]]
    return first, others


def _in_few_words(setting: str, note: str) -> str:
    """For a title. A field may only be mentioned, and what is behind a gate may well not change."""
    if setting and _OPT_IN.search(note) and not (_FOR_ALL.search(note) or DUTY.search(note)):
        return f"offer an opt-in change to {setting}"
    is_for_all = _FOR_ALL.search(note) or not (_GATED.search(note) or _OPT_IN.search(note))
    return f"change how {setting} works" if is_for_all and _SWITCH.match(setting) else ""


def headed(line: Line, sentence: str, room: int = TITLE_ROOM) -> Line:
    """A note has no headline, so its first clause is the link, and the gist of that is for a title."""
    link, clause = opening_words(sentence), main_clause(sentence.removesuffix(":"), room)
    rest = as_series(sentence.removeprefix(link))
    return replace(line, name=link, rest=rest, title=clause, predicate=as_predicate(clause))


def _says_more(sentence: str, first: str) -> bool:
    """LWKD's write-up often retells a note that already says enough."""
    return adds_to(first, sentence) and (len(first) < TELLS_LITTLE or sentence.startswith(_PURPOSE))
