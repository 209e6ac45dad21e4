"""Which SIG an ordinary post belongs to. A wrong SIG is worse than none, as its followers get the post."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from bot.catalogue.attribution.groups import GroupIndex
from bot.catalogue.attribution.topics import SigVocabulary
from bot.model.facts import Kep
from bot.model.post import Article

_Vote = tuple[str, float]

# Any one of these is just enough: its KEP, a word in the title, two credits, nine links, or a text full of
# its words.
_ENOUGH = 3.0
_ENOUGH_FOR_SECOND = 5.0
_SHARE_OF_BEST = 0.7


def post_sigs(
    article: Article, subjects: Sequence[Kep], groups: GroupIndex, topics: SigVocabulary
) -> tuple[str, ...]:
    scores = _scores(article, subjects, groups, topics)
    ranked = sorted(scores, key=lambda sig: (-scores[sig], sig))
    if not ranked or scores[ranked[0]] < _ENOUGH:
        return ()
    joint = max(_ENOUGH_FOR_SECOND, _SHARE_OF_BEST * scores[ranked[0]])
    return (ranked[0], *(sig for sig in ranked[1:2] if scores[sig] >= joint))


def _scores(
    article: Article, subjects: Sequence[Kep], groups: GroupIndex, topics: SigVocabulary
) -> dict[str, float]:
    scores: dict[str, float] = defaultdict(float)
    for sig, weight in (
        *_from_keps(article, subjects),
        *_from_credits(article, groups),
        *_from_links(article, groups),
        *_from_words(article, topics),
    ):
        if sig in groups.sigs:
            scores[sig] += weight
    # The order of the clues changes once an article is stored, and must not tip a sum over a threshold.
    return {sig: round(score, 6) for sig, score in scores.items()}


def _from_keps(article: Article, subjects: Sequence[Kep]) -> Iterator[_Vote]:
    # A post on a release is nearly always written by its KEP's owners.
    weight = 6 if article.post.release else 3
    for kep in subjects:
        yield kep.sig, weight / len(subjects)


def _from_credits(article: Article, groups: GroupIndex) -> Iterator[_Vote]:
    shares: dict[str, float] = defaultdict(float)
    for name, strength in article.groups.items():
        sigs = groups.named(name)
        for sig in sigs:
            shares[sig] += strength / len(sigs) ** 0.5
    # The SIGs share one vote, so a post that names many of them says little about each.
    total = sum(shares.values())
    for sig, weight in shares.items():
        yield sig, min(total, 12) ** 0.5 * 1.6 * weight / total


def _from_links(article: Article, groups: GroupIndex) -> Iterator[_Vote]:
    links: dict[str, int] = defaultdict(int)
    for repo, count in article.repos.items():
        if sig := groups.repo_owners.get(repo):
            links[sig] += count
    total = sum(links.values())
    for sig, count in links.items():
        yield sig, min(total, 9) ** 0.5 * count / total


def _from_words(article: Article, topics: SigVocabulary) -> Iterator[_Vote]:
    for place, sig in enumerate(dict.fromkeys(topics.in_title(article.post.title))):
        yield sig, 1.5 if place else 3.0
    for sig, uses in topics.in_text(article.words).items():
        yield sig, min(uses / 12, 3.5)
