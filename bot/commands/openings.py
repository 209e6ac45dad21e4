"""A feature's card or an upgrade's brief, made to open with the answer to what was asked."""

from dataclasses import replace

from bot.answers.card import card_for
from bot.answers.stage_answer import Relation, arrival, has_stage
from bot.commands import feature, lifetime, upgrade
from bot.commands.release_words import latest_version
from bot.commands.request import Request
from bot.commands.target import Target
from bot.commands.understanding.question import Ask, Question
from bot.message import Kind, Message, Span
from bot.model.exchange import Reply
from bot.model.version import Stage, Version
from bot.search import Found
from bot.text.words import FILLER_WORDS, split_words

_RETIRED = (Stage.DEPRECATED, Stage.REMOVED)


def feature_answer(request: Request, question: Question, target: Target, found: Found) -> Reply:
    reply = feature.answer(request, question.subject, target, found=found, yes_or_no=question.ask is Ask.USE)
    if not found.winner or not request.catalogue.latest:
        return reply
    card = card_for(found.winner, question.subject, target.version, request.catalogue)
    latest = request.catalogue.latest.version
    version = card.asked.version if card.asked else latest
    if card.heir:
        return reply
    if question.ask is Ask.WHEN and (arrived := arrival(card.feature, question.stage)):
        return _opened(reply, request.reply("stage_answer", arrival=arrived).message, joined=False)
    # With only a provider, the card speaks of that provider's newest version and not of upstream's.
    is_plain = version.release <= latest and (target.version or not target.provider)
    if question.ask is Ask.STAGE and question.stage and is_plain:
        yes = has_stage(card.feature, question.relation, question.stage, version)
        # "Did it go stable in 1.35?" is no yes if it did so earlier, and the card says when.
        arrived_in = next(
            (s.version.release for s in card.feature.timeline if s.stage is question.stage), None
        )
        came_earlier = (
            target.version and question.relation is Relation.REACHED and arrived_in != version.release
        )
        if yes is not None and not (yes and came_earlier):
            return _opened(reply, request.reply("stage_answer", arrival=None, yes=yes).message, joined=True)
    return reply


def retirement_of(question: Question, found: Found) -> Found:
    """Whoever asks if a thing is deprecated means the KEP that retires it, not the one that brought it."""
    features = (found.winner, *found.candidates) if found.winner else ()
    words = set(question.subject.lower().split())
    retiring = [each for each in features if each.retires and words & set(each.retires.lower().split())]
    if question.stage not in _RETIRED or not retiring:
        return found
    return Found(retiring[0], tuple(each for each in features if each is not retiring[0]))


def upgrade_answer(request: Request, question: Question, start: Version, end: Version) -> Reply:
    reply = upgrade.answer(request, start, end, question.sigs, provider=question.provider)
    steps = [start.plus(step) for step in range(end.minor - start.minor + 1)]
    if question.ask is Ask.SKIP and len(steps) > 2:
        return _opened(reply, request.reply("no_skipping", steps=steps).message, joined=False)
    if question.ask is Ask.REMOVALS and len(steps) == 2 and end.release <= latest_version(request):
        removals = lifetime.removed(request, end, question.subject)
        return replace(removals, data={**reply.data, **removals.data})
    # "Do I need containerd 2?" is answered by the brief's one line on containerd.
    words = [word for word in split_words(question.subject) if word not in FILLER_WORDS and word.isalpha()]
    lines = [
        b
        for b in reply.message.blocks
        if b.kind is Kind.ITEM and words and set(words) <= set(split_words(b.text))
    ]
    if len(lines) == 1:
        return _opened(reply, Message((replace(lines[0], kind=Kind.PARAGRAPH),)), joined=False)
    return reply


def _opened(reply: Reply, opening: Message, *, joined: bool) -> Reply:
    """Put the opening under the title: as a paragraph of its own, or joined to the card's first."""
    blocks = list(reply.message.blocks)
    place = next((place for place, block in enumerate(blocks) if block.kind is not Kind.TITLE), len(blocks))
    if joined and place < len(blocks):
        spans = (*opening.blocks[0].spans, Span(" "), *blocks[place].spans)
        blocks[place] = replace(blocks[place], spans=spans)
    else:
        blocks[place:place] = opening.blocks
    return replace(reply, message=replace(reply.message, blocks=tuple(blocks)))
