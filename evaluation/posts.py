"""How often posts get the right SIGs, beside plain keywords, and how well announcements are read.

The sets in cases/ are model-labelled from each post's title and summary. The rules were tuned on the
reference and tuning sets only.
"""

import csv
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bot.catalogue.attribution import attribute
from bot.catalogue.attribution.topics import SigVocabulary
from bot.model.facts import Facts
from bot.model.post import Article, PostKind
from bot.model.version import Version

OWN_CASES = Path(__file__).parent / "cases"
FIRST_CHECKED = Version(1, 27)

Row = tuple[str, int, int]


@dataclass(frozen=True)
class Case:
    url: str
    one_of: frozenset[str]  # empty for a post that needs no SIG
    also_allowed: frozenset[str]

    def accepts(self, sigs: Sequence[str]) -> bool:
        """One right SIG is needed, and no wrong one."""
        needed = not self.one_of or not self.one_of.isdisjoint(sigs)
        return needed and set(sigs) <= self.one_of | self.also_allowed


def read_cases(path: Path) -> list[Case]:
    def labels(cell: str) -> frozenset[str]:
        return frozenset(filter(None, cell.split(",")))

    with path.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", restval="")
        return [Case(row["url"], labels(row["one_of"]), labels(row["also_allowed"])) for row in rows]


def measure(facts: Facts, cases: Path) -> list[Row]:
    """Rows of label, right and total. `cases` is the folder that holds post-sigs.tsv."""
    articles = list({article.post.url: article for article in (*facts.archive, *facts.feed)}.values())
    ours = {post.url: post.sigs for post in attribute(articles, facts.keps, facts.groups)}
    topics = SigVocabulary({})
    baseline = {article.post.url: _by_keywords(article, topics) for article in articles}
    sets = {
        "reference posts": cases / "post-sigs.tsv",
        "tuning posts": OWN_CASES / "post-sigs-tuning.tsv",
        "validation posts": OWN_CASES / "post-sigs-validation.tsv",
        "validation posts of 2018 and 2019": OWN_CASES / "post-sigs-older.tsv",
    }
    rows = []
    for label, path in sets.items():
        if not path.is_file():
            continue
        # An older mirror lacks the later posts.
        known = [case for case in read_cases(path) if case.url in ours]
        rows += [
            (f"Post SIGs, {label}", _right(ours, known), len(known)),
            ("  baseline: keywords", _right(baseline, known), len(known)),
        ]
    return [*rows, *_without_numbers(articles, facts)]


def _right(sigs: Mapping[str, Sequence[str]], cases: Sequence[Case]) -> int:
    return sum(case.accepts(sigs[case.url]) for case in cases)


def _by_keywords(article: Article, topics: SigVocabulary) -> list[str]:
    """The product's own vocabulary and nothing else: the first hit in the title, or else the commonest."""
    in_text = [sig for sig, _ in topics.in_text(article.words).most_common()]
    return (topics.in_title(article.post.title) or in_text)[:1]


def _without_numbers(articles: Sequence[Article], facts: Facts) -> list[Row]:
    """Hides the number of each feature in the announcements, to see whether its title alone finds it."""
    hidden = list(_hidden(articles, {kep.number for kep in facts.keps}))
    found = [post.keps for post in attribute([article for _, article in hidden], facts.keps, facts.groups)]
    right = sum(keps == (number,) for keps, (number, _) in zip(found, hidden, strict=True))
    return [
        (f"Announced features since v{FIRST_CHECKED}, KEP found from the title alone", right, len(found)),
        ("  of the answers given, right", right, sum(map(bool, found))),
    ]


def _hidden(articles: Sequence[Article], numbers: set[int | None]) -> Iterator[tuple[int, Article]]:
    for article in articles:
        post = article.post
        if post.kind is PostKind.ANNOUNCEMENT and post.release and post.release >= FIRST_CHECKED:
            uses = Counter(claim.title for claim in set(article.claims))
            for claim in article.claims:
                if claim.stage and claim.keps and claim.keps[0] in numbers and uses[claim.title] == 1:
                    yield claim.keps[0], Article(post, claims=(replace(claim, keps=()),))
