"""What stands under a warning's headline: its effect and its action whole, and little else."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from bot.catalogue.notes.harm import cues_in
from bot.catalogue.notes.key_sentences import instructs
from bot.catalogue.notes.patterns import is_manifest
from bot.digest.clauses import LEANS
from bot.digest.line import Line, Part, Section
from bot.model.impact import Harm, Impact
from bot.summary import as_news, as_series, capitalised
from bot.text.sentences import sentences

# Characters.
TELLS_LITTLE = 90  # the sentence after such a short one mostly says who is affected
_WARNING = 200  # past this, a list goes on in the thread
WHOLE = 260  # past this, a note loses its last clauses, and a warning all but its effect and its action

_STAGE_AND_SO = re.compile(r"^.*\b(?:[Bb]eta|GA|stable|by default), (?:meaning that|which(?= \w+s )) ")
_WAY_BACK = re.compile(
    r".{0,120}?\b([A-Z]\w+)`? feature gate .{0,12}(?:enabled by default|default:? (?:on|enabled))"
    r".{0,120} to restore (?:(?! and ).)*"
)
BUMP = re.compile(r"\b(?:Updated|Bumped|Started using) \S+ (?:to )?`?v?\d+\.\d")
_FOR_WHOM = re.compile(r"For(?: \w+){1,4}\.")
_POINTS_AWAY = re.compile(
    r"(?!.*\b(?:must|needs? to|before)\b)(?:For (?:a|more|further)\b|See |Check out )"
    r".*https?://\S+(?: (?:for|to learn|on) [^,]*)?$|Example: "
)
_BACKGROUND = re.compile(r"Also |Even though |Previously|This (?:is|was|has been) done |This change aligns ")
_ASIDES = ("http://", "https://", "Please file ")


def in_sentences(text: str, impact: Impact) -> tuple[str, list[str], Impact]:
    """A note's first sentence, its others, and its effect and action, all worded as news."""
    written = (one for place, one in enumerate(sentences(text)) if not (place and _POINTS_AWAY.match(one)))
    first, *others = [_with_a_stop(as_news(one)) for one in written] or [""]
    effect, action = (one and _with_a_stop(as_news(one)) for one in (impact.effect, impact.action))
    while others and first.count('"') % 2:  # A quoted message has full stops of its own.
        first = f"{first} {others.pop(0)}"
    if others and _FOR_WHOM.fullmatch(first):
        first = f"{first[:-1]}: {others.pop(0)}"
    return first, others, replace(impact, effect=effect, action=action)


def _with_a_stop(sentence: str) -> str:
    return f"{sentence}." if sentence[-1:].isalnum() or sentence.endswith("`") else sentence


def with_action(line: Line, others: Sequence[str], impact: Impact, said: str = "") -> Line:
    """The effect and the action go under it whole. Of the note's other sentences, so do those that fit."""
    is_slight = impact.harm is Harm.STRICTER and not (impact.urgent or impact.action)
    if is_slight and cues_in(said):
        return line  # It has said what breaks, and the rest only goes over that again.
    kept = [
        one
        for one in dict.fromkeys((impact.effect, impact.action))
        if one and one.lower() not in said.lower()
    ]
    kept = [one for one in kept if not (one.startswith(_ASIDES) or _POINTS_AWAY.match(one))]
    rest = [one for one in others if not any(one in other or other in one for other in kept)]
    if way_back := next(filter(None, map(_WAY_BACK.fullmatch, kept)), None):
        line, kept = replace(line, way_back=way_back[1]), [one for one in kept if one != way_back[0]]
    rest = [one for one in rest if not (one.startswith(_ASIDES) or is_manifest(one))]
    rest = [one for one in rest if not BUMP.search(one) or ", which " in one]
    items = [one for one in rest if one.startswith("• ") and cues_in(one)]
    of_an_item = {one for before, one in pairwise(others) if before.startswith("• ") and LEANS.search(one)}
    rest = [one for one in rest if one not in items and one not in of_an_item]
    while rest and _is_kept(rest[0], " ".join([said, *kept]), impact):
        kept.append(rest.pop(0))
    kept += (one for one in rest if " must " in one or (impact.urgent and instructs(one)))
    kept = sorted(kept, key=lambda one: others.index(one) if one in others else -1)
    kept = kept or rest[: len(said) <= TELLS_LITTLE]
    more = " ".join(items)
    if len(more) <= _WARNING:
        kept, more = [*kept, more], ""
    else:  # No colon may promise the list that is in the thread.
        kept = [re.sub(":$", ".", one) for one in kept]
    return replace(line, detail=capitalised(as_series(" ".join(kept).strip())), more=as_series(more))


def _is_kept(sentence: str, said: str, impact: Impact) -> bool:
    """Without a known action, any sentence of an urgent note may be the one."""
    if impact.urgent and not impact.action:
        return True
    return len(said) + len(sentence) < WHOLE and not _BACKGROUND.match(sentence)


def under_a_stage(text: str, impact: Impact) -> str:
    """What a note warns of, for a line whose headline has told the promotion or the new default."""
    first, others, impact = in_sentences(text, impact)
    said = with_action(Line(Section(Part.MERGED), 0, ""), others, impact, first).detail
    return without_stage(f"{first} {said}" if cues_in(first) else said)


def without_stage(text: str) -> str:
    """Makes "Rejects X" of "Promoted Y to beta, which rejects X"."""
    return " ".join(capitalised(_STAGE_AND_SO.sub("", one)) for one in sentences(text))
