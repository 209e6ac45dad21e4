"""Which SIG an ordinary post belongs to. A wrong SIG is worse than none, as its followers get the post."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from bot.catalogue.attribution_index import GroupIndex
from bot.catalogue.attribution_topics import Topics
from bot.model.facts import Kep
from bot.model.post import Article

_Vote = tuple[str, float]

_ENOUGH = 3.0
_ENOUGH_FOR_SECOND = 5.0
_SHARE_OF_BEST = 0.7


def post_sigs(
    article: Article, subjects: Sequence[Kep], groups: GroupIndex, topics: Topics
) -> tuple[str, ...]:
    scores = sig_scores(article, subjects, groups, topics)
    ranked = sorted(scores, key=lambda sig: (-scores[sig], sig))
    if not ranked or scores[ranked[0]] < _ENOUGH:
        return ()
    joint = max(_ENOUGH_FOR_SECOND, _SHARE_OF_BEST * scores[ranked[0]])
    return (ranked[0], *(sig for sig in ranked[1:2] if scores[sig] >= joint))


def sig_scores(
    article: Article, subjects: Sequence[Kep], groups: GroupIndex, topics: Topics
) -> dict[str, float]:
    scores: dict[str, float] = defaultdict(float)
    for sig, weight in (
        *_from_keps(subjects),
        *_from_credits(article, groups),
        *_from_links(article, groups),
        *_from_words(article, topics),
    ):
        if sig in groups.sigs:
            scores[sig] += weight
    return scores


def _from_keps(subjects: Sequence[Kep]) -> Iterator[_Vote]:
    for kep in subjects:
        yield kep.sig, 6 / len(subjects)


def _from_credits(article: Article, groups: GroupIndex) -> Iterator[_Vote]:
    credits: dict[str, float] = defaultdict(float)
    for name, weight in article.groups.items():
        sigs = groups.named(name)
        for sig in sigs:
            credits[sig] += weight / len(sigs) ** 0.5
    # A post that names many SIGs is a tour of the project.
    total = sum(credits.values())
    for sig, weight in credits.items():
        yield sig, min(total, 12) ** 0.5 * 1.6 * weight / total


def _from_links(article: Article, groups: GroupIndex) -> Iterator[_Vote]:
    links: dict[str, int] = defaultdict(int)
    for repo, count in article.repos.items():
        if sig := groups.repo_owners.get(repo):
            links[sig] += count
    total = sum(links.values())
    for sig, count in links.items():
        yield sig, min(total, 9) ** 0.5 * count / total


def _from_words(article: Article, topics: Topics) -> Iterator[_Vote]:
    for place, sig in enumerate(dict.fromkeys(topics.in_title(article.post.title))):
        yield sig, 1.5 if place else 3.0
    for sig, uses in topics.in_text(article.words).items():
        yield sig, min(uses / 12, 3.5)
