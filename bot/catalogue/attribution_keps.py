"""Which KEPs an ordinary post is about. It may link to many more."""

from bot.catalogue.attribution_index import KepIndex, title_stems
from bot.model.facts import Kep
from bot.model.post import Article
from bot.model.version import Version
from bot.model.words import stems

_TOP_WORDS = 15
_ENOUGH = 0.55
_SHARE_OF_BEST = 0.7
_TITLE_ALONE = 0.7  # the likeness that stands in for a link or a gate


def subject_keps(article: Article, keps: KepIndex) -> tuple[int, ...]:
    """Best first. A KEP has to be pointed at, and to be on the topic of the title or the text."""
    title = title_stems(article.post.title)
    commonest = sorted(article.words, key=lambda word: (-article.words[word], word))[:_TOP_WORDS]
    topic = title | frozenset(stems(commonest))
    gated = keps.with_gates([*article.gates, *article.post.title.split()])
    scores = {}
    for number in gated | article.keps.keys():
        links = min(article.keps.get(number, 0), 3)
        pointed = 0.1 * links + 0.2 * (number in gated)
        on_topic = 0.6 * keps.likeness(title, number) + 0.4 * keps.coverage(topic, number)
        scores[number] = pointed + on_topic + _timing(keps.by_number.get(number), article.post.release)
    if article.post.release and max(scores.values(), default=0) < _ENOUGH + 0.3:
        for number in keps.sharing(title) - scores.keys():
            timing = _timing(keps.by_number[number], article.post.release)
            if timing > 0 and (likeness := keps.likeness(title, number)) >= _TITLE_ALONE:
                scores[number] = 0.6 * likeness + 0.4 * keps.coverage(topic, number)
    least = max(_ENOUGH, _SHARE_OF_BEST * max(scores.values(), default=0))
    return tuple(sorted((n for n in scores if scores[n] >= least), key=lambda n: (-scores[n], n)))


def _timing(kep: Kep | None, release: Version | None) -> float:
    """A post on one release is likely to be about a KEP that moved in it."""
    if not release:
        return 0.0
    if not kep:  # newer than the KEPs that we know
        return 0.3
    moved = kep.latest_milestone == release or any(step.version == release for step in kep.milestones)
    return 0.3 if moved else 0.1 * any(step.version < release for step in kep.milestones)
