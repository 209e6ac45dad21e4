"""Ties posts to KEPs and SIGs."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.catalogue.attribution.groups import GroupIndex
from bot.catalogue.attribution.index import KepIndex
from bot.catalogue.attribution.keps import subject_keps
from bot.catalogue.attribution.mentions import resolve_claims
from bot.catalogue.attribution.sigs import post_sigs
from bot.catalogue.attribution.topics import SigVocabulary
from bot.model.facts import Group, Kep
from bot.model.post import Article, Post, PostKind
from bot.model.version import Version
from bot.summary import Summary, better_line, if_good, preview_line, without_default

_Told = Mapping[tuple[Version | None, int | None], Summary]  # by release and KEP


def attribute(articles: Sequence[Article], keps: Sequence[Kep], groups: Sequence[Group]) -> list[Post]:
    """Each article's post, in the same order, with its mentions, KEPs, SIGs and search terms."""
    kep_index, group_index = KepIndex(keps), GroupIndex(groups, keps)
    topics = SigVocabulary(group_index.subprojects)
    posts = [_attributed(article, kep_index, group_index, topics) for article in articles]
    told = {
        (post.release, mention.kep): Summary(mention.summary, mention.summary_score)
        for post in posts
        if post.kind is PostKind.ANNOUNCEMENT
        for mention in post.mentions
    }
    return [
        _with_lines(post, article, kep_index, told) if post.kind is PostKind.POST else post
        for post, article in zip(posts, articles, strict=True)
    ]


def _with_lines(post: Post, article: Article, keps: KepIndex, told: _Told) -> Post:
    """A post on one feature may take the sentence of its KEP, or of its release's announcement."""
    has_a_feature = len(post.keps) == 1 and bool(post.release)
    line = if_good(post.title, Summary(post.line, article.line_score), has_a_feature=has_a_feature)
    if not has_a_feature:
        return replace(post, summary=without_default(post.summary), line=without_default(line))
    if not (kep := keps.by_number.get(post.keps[0])):
        return replace(post, line=line)
    found = [Summary(kep.summary, kep.readme.summary_score), told.get((post.release, kep.number), Summary())]
    summary = better_line(post.title, Summary(post.summary, article.summary_score), kep.title, found)
    return replace(post, summary=summary, line=line)


def _attributed(article: Article, keps: KepIndex, groups: GroupIndex, topics: SigVocabulary) -> Post:
    words = article.words
    post = replace(article.post, terms=tuple(sorted(words, key=lambda word: (-words[word], word))))
    if post.kind is PostKind.POST or post.release is None:
        numbers = subject_keps(article, post.terms, keps)
        subjects = [keps.by_number[number] for number in numbers if number in keps.by_number]
        return replace(post, keps=numbers, sigs=post_sigs(article, subjects, groups, topics))
    mentions = tuple(
        mention if mention.sigs else replace(mention, sigs=_by_topic(mention.title, keps, groups, topics))
        for mention in resolve_claims(article.claims, post.release, keps, groups)
    )
    sigs = Counter(sig for mention in mentions for sig in mention.sigs)
    if post.kind is PostKind.PREVIEW and post.summary and mentions:
        post = replace(post, summary=preview_line(mentions))  # the KEPs have now settled the stages
    return replace(
        post,
        mentions=mentions,
        keps=tuple(mention.kep for mention in mentions if mention.kep),
        sigs=tuple(sig for sig, _ in sigs.most_common()),
    )


def _by_topic(title: str, keps: KepIndex, groups: GroupIndex, topics: SigVocabulary) -> tuple[str, ...]:
    """The SIG of a feature with no KEP and no credit, if its title points at only one."""
    owners = {keps.by_number[number].sig for number in keps.with_gates(title.split())}
    sigs = groups.sigs.intersection(owners or topics.in_title(title))
    return tuple(sigs) if len(sigs) == 1 else ()
