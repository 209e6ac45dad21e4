"""Which KEPs an ordinary post is about. It may link to many more."""

import heapq

from bot.catalogue.attribution.index import KepIndex, title_stems
from bot.model.facts import Kep
from bot.model.post import Article
from bot.text.words import stems

_TOP_WORDS = 15
_ENOUGH = 0.55
_SHARE_OF_BEST = 0.7
_MOVED = 0.3
# Unless a link or a gate is this clear, a KEP may win on the title alone, with this score and lead.
_CLEAR = 1.0
_TITLE_ALONE = 0.75
_LEAD = 0.12


def subject_keps(article: Article, terms: tuple[str, ...], keps: KepIndex) -> tuple[int, ...]:
    """Best first. Being pointed at, being on the post's topic and moving in its release all count."""
    title = title_stems(article.post.title)
    topic = title | frozenset(stems(list(terms[:_TOP_WORDS])))

    def fit(number: int) -> float:
        links = min(article.keps.get(number, 0), 3)
        timing = _timing(keps.by_number.get(number), article)
        on_topic = 0.6 * keps.likeness(title, number) + 0.4 * keps.coverage(topic, number)
        # Milestones get overwritten, so they do not count against a link.
        return on_topic + 0.1 * links + (max(timing, 0.0) if links else timing)

    scores = {number: fit(number) for number in article.keps}
    for gate in (*article.gates, *article.post.title.split()):
        # A gate that several KEPs share speaks for the likeliest of them only.
        if sharers := keps.with_gates([gate]):
            score, number = max((fit(number), number) for number in sharers)
            scores[number] = score + 0.2
    pointed = max(scores.values(), default=0.0)
    # One word alone, as in "New features in DRA", names an area and not a KEP.
    if article.post.release and pointed < _CLEAR and (len(title) > 1 or article.stage):
        others = [(fit(number), number) for number in keps.sharing(title) - scores.keys()]
        (score, number), (second, _) = heapq.nlargest(2, [*others, (pointed, 0), (0.0, 0)])
        if number and score >= _TITLE_ALONE and score - second >= _LEAD:
            scores[number] = score
    least = max(_ENOUGH, _SHARE_OF_BEST * max(scores.values(), default=0))
    return tuple(sorted((n for n in scores if scores[n] >= least), key=lambda n: (-scores[n], n)))


def _timing(kep: Kep | None, article: Article) -> float:
    """A post on one release is likely to be about a KEP that moved in it, to the stage in the title."""
    release = article.post.release
    if not release:
        return 0.0
    if not kep:  # newer than the KEPs that we know
        return _MOVED
    stages = [step.stage for step in kep.milestones if step.version == release]
    if stages and article.stage:
        return 0.5 if article.stage in stages else 0.0
    if stages or kep.latest_milestone == release:
        return _MOVED
    if kep.status == "replaced" or (
        kep.milestones and all(s.version > release.plus(1) for s in kep.milestones)
    ):
        return -0.4
    return 0.1
