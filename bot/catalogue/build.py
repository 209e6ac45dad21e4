"""Reconcile what the sources say into one catalogue."""

from collections.abc import Sequence
from dataclasses import fields, replace
from datetime import UTC, date, datetime

from bot.catalogue.attribution import attribute
from bot.catalogue.feature_lines import with_lines
from bot.catalogue.features import reconcile_features
from bot.catalogue.gate_patches import date_patches
from bot.catalogue.gates import reconcile_gates
from bot.catalogue.merges import with_merges, with_prereleases_as_drafts
from bot.catalogue.notes import with_impacts
from bot.catalogue.notices import with_notices
from bot.catalogue.object_types import with_object_types
from bot.catalogue.releases import reconcile_releases
from bot.catalogue.vulnerabilities import reconcile_vulnerabilities
from bot.model.catalogue import Catalogue
from bot.model.cycle import CycleEvent, UndecidedEvent
from bot.model.facts import Facts
from bot.model.merge_reports import DraftNote
from bot.model.post import Article, Post, PostKind
from bot.model.provider import ListedPatch
from bot.model.record_sets import RecordSets
from bot.model.version import Version
from bot.model.vulnerability import Vulnerability

# Raise this when the same facts would give another catalogue, so that the difference is not taken for news.
RULES = 15

_UNDATED = datetime.min.replace(tzinfo=UTC)


def build(facts: Facts, today: date) -> Catalogue:
    facts = with_prereleases_as_drafts(facts)
    changelogs = with_impacts(facts.changelogs, facts.records.of(DraftNote))
    facts = replace(facts, changelogs=changelogs, records=_undecided_apart(facts.records))
    read = attribute(_published(facts, today), facts.keps, facts.groups)
    posts = _newest_first([*{post.key: post for post in (*facts.bundled_posts, *read)}.values()])
    releases = reconcile_releases(facts.releases, posts, facts.changelogs)
    latest = releases[-1].version if releases else Version(0, 0)
    gates = date_patches(reconcile_gates(facts.gate_pages, facts.gate_lists, releases), facts.changelogs)
    features, tied_gates = reconcile_features(facts, gates, posts, latest)
    others = _other_posts(facts, {post.key for post in posts})
    records = with_notices(facts.records, facts.changelogs)
    records = with_object_types(records, latest, tied_gates, features)
    records = with_merges(records, facts, releases, features, tied_gates)
    records = records.replacing(Vulnerability, reconcile_vulnerabilities(facts, releases))
    records = records.replacing(ListedPatch, (one for one in records.of(ListedPatch) if one.day <= today))
    catalogue = Catalogue(
        features=features,
        gates=tied_gates,
        releases=releases,
        groups=facts.groups,
        posts=tuple(_newest_first([*posts, *others])),
        feed_keys=frozenset(article.post.key for article in (*facts.feed, *facts.other_feeds)),
        listed=tuple(sorted(found.release for found in facts.gate_lists if found.release <= latest)),
        changelogs=facts.changelogs,
        api_removals=facts.api_removals,
        cves=facts.cves,
        bundled_on=facts.bundled_on,
        records=records,
    )
    return with_lines(catalogue, facts.keps)


def _undecided_apart(records: RecordSets) -> RecordSets:
    events = records.of(CycleEvent)
    undecided = (
        UndecidedEvent(*(getattr(one, f.name) for f in fields(one))) for one in events if one.undecided
    )
    dated = (one for one in events if not one.undecided)
    return records.replacing(CycleEvent, dated).replacing(UndecidedEvent, undecided)


def _published(facts: Facts, today: date) -> list[Article]:
    """The feed's posts, and the archive's others.

    The archive holds posts ahead of their day, and a passed date proves nothing. So the feed, which shows
    only what is published, says how far the archive counts.
    """
    days = [article.post.published.date() for article in facts.feed if article.post.published]
    until = min(today, max(days, default=today))
    known = {name for article in facts.feed for name in (article.post.key, article.post.url) if name}
    unseen = (article for article in facts.archive if known.isdisjoint((article.post.key, article.post.url)))
    return [
        *facts.feed,
        *(article for article in unseen if (article.post.published or _UNDATED).date() <= until),
    ]


def _other_posts(facts: Facts, known: set[str]) -> list[Post]:
    """An operator's feed brings news, but never speaks for a Kubernetes release."""
    articles = {article.post.key: article for article in facts.other_feeds if article.post.key not in known}
    posts = attribute(list(articles.values()), facts.keps, facts.groups) if articles else []
    return [replace(post, kind=PostKind.POST, release=None, name="", mentions=()) for post in posts]


def _newest_first(posts: Sequence[Post]) -> list[Post]:
    return sorted(posts, key=lambda post: (post.published or _UNDATED, post.key), reverse=True)
