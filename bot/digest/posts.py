"""Blog posts as lines. A sneak peek or an announcement is taken apart, so each SIG gets its own items."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.answers.merges import features_touched, merges_for
from bot.catalogue.notes import impact_of
from bot.digest import weight
from bot.digest.cves import rated_weight
from bot.digest.features import about, short
from bot.digest.labels import BEFORE_UPGRADING
from bot.digest.line import Line, Mark, Part, Section
from bot.digest.reader import Reader
from bot.model.catalogue import Catalogue
from bot.model.change import NewPost
from bot.model.post import Mention, Post, PostKind, with_fate
from bot.model.subscription import ALL
from bot.model.version import RETIREMENTS, Stage
from bot.model.vulnerability import CVE_ID
from bot.summary import without_contents
from bot.summary.sentence import coverage, topic_of
from bot.text.sentences import sentences

_VERSION_PREFIX = re.compile(r"^Kubernetes v?(1\.\d+): (.+?)[!.]?$")
_NAMES_A_RELEASE = re.compile(r"\bv?\d+\.\d+\b")
_COMPONENT = re.compile(r"^kube[\w-]+: ", re.I)
_DOUBLED = re.compile(r"^([\w-]+): (?=\1\b)", re.I)  # "Kubectl: kubectl run…"
_FORESEEN = re.compile(r" to be (?=deprecated|removed)")  # A heading outlives the sneak peek that it was for.
_ENDS_SOMETHING = re.compile(r"deprecat|remov|retir|breaking", re.I)
_RETIRES = re.compile(r"\b(?:retir|deprecat)", re.I)
# Before a release, nobody can tell whether this is that release or the one after.
_NEXT = re.compile(r"\b(?:next|following) (?:\w+ )?(?:version|release)", re.I)
_NOT_YET = re.compile(r"\b(?:future|ongoing|upcoming|eventual)", re.I)
_SAME_WORDS = 0.55  # the share of a heading that a note on the same thing has


def post_lines(changes: Sequence[NewPost], reader: Reader) -> Iterator[Line]:
    """Plans, merges and gate lists tell the features, so of a post's items only new warnings are news."""
    catalogue = reader.catalogue
    posts = catalogue.derived(post_lines, lambda: {one.key: one for one in catalogue.posts})
    for change in changes:
        post = posts.get(change.post)
        every = post.mentions if post else ()
        mentions = (one for one in every if one.breaking or not change.is_announcement)
        yield from reader.own(_item(post, one, catalogue) for one in mentions if post)
        line = reader.placed(_line(change, _sentence(change, post, catalogue)), change)
        if change.is_announcement:  # Its summary lists the highlights of all SIGs.
            line = replace(line, sigs=(), detail=line.detail if ALL in reader.sigs else "")
            yield line if reader.sigs else replace(line, weight=weight.POST)
        elif every and ALL not in reader.sigs:
            yield replace(line, section=Section(Part.SMALL_PRINT), weight=weight.TRIVIA)
        else:
            yield replace(line, sigs=(), detail=change.summary) if every else line


def _sentence(change: NewPost, post: Post | None, catalogue: Catalogue) -> str:
    if not post or change.is_announcement or BEFORE_UPGRADING.search(change.summary):
        return without_contents(change.summary)
    if post.title.startswith("Spotlight"):  # An interview has no one point.
        return ""
    feature = catalogue.feature_by_id.get(change.features[0]) if len(change.features) == 1 else None
    return post.line or (feature.line if feature and post.release else "")


def _line(post: NewPost, sentence: str) -> Line:
    line = Line(Section(Part.POSTS), weight.POST, post.title, post.url, detail=sentence)
    line = replace(line, version=post.version)
    if post.is_announcement:
        return replace(line, weight=weight.ANNOUNCEMENT, feature="release")
    if CVE_ID.search(post.title):
        line = replace(line, section=Section(Part.ATTENTION), mark=Mark.SECURITY)
        worth = rated_weight(f"{post.title} {post.summary}")
        return replace(line, weight=worth, detail=without_contents(post.summary), form="cve-post")
    if _ENDS_SOMETHING.search(post.title):
        line = replace(line, weight=weight.POST_ON_AN_ENDING)
    elif _RETIRES.search(sentence) or BEFORE_UPGRADING.search(sentence):
        line = replace(line, weight=weight.ENDING)
    elif post.features or post.version or _NAMES_A_RELEASE.search(post.title):
        line = replace(line, weight=weight.FEATURE_POST)
    only = post.features[0] if len(post.features) == 1 else ""
    return replace(line, title=_VERSION_PREFIX.sub(r"\2 in v\1", post.title), feature=only)


def _item(post: Post, mention: Mention, catalogue: Catalogue) -> Line:
    feature, is_out = catalogue.feature_by_id.get(str(mention.kep)), post.kind is PostKind.ANNOUNCEMENT
    section = Section(Part.SHIPPED if is_out else Part.EXPECTED, post.release)
    name = _DOUBLED.sub("", with_fate(mention.title, mention.stage))
    name = _FORESEEN.sub(" is ", name) if is_out and mention.stage in RETIREMENTS else name
    line = Line(section, weight.TRIVIA, name, post.url, version=post.release, sigs=mention.sigs)
    line = replace(line, stage=mention.stage, feature=feature.id if feature else "")
    if not mention.breaking or _NOT_YET.search(mention.title) or _is_merged(line, catalogue):
        return replace(line, form="expected" if line.stage and not mention.breaking else "plain", feature="")
    says_fate = mention.stage in RETIREMENTS or with_fate(mention.title, Stage.REMOVED) == mention.title
    said = mention.caution or short(mention.summary) or about(line, feature).detail
    if not is_out and str(post.release) not in said:
        said = " ".join(one for one in sentences(said) if not _NEXT.search(one))
    line = replace(line, form="announced" if is_out else "previewed", detail=said)
    line = replace(line, mark=Mark.BREAKS, label="" if says_fate else "caution")
    # A post also warns of what an earlier release began.
    began = (one.version for one in feature.cautions if one.text == mention.caution) if feature else ()
    if any(version != post.release for version in began):
        return replace(line, name=mention.title, form="foreseen", weight=weight.EXPECTED_LATER)
    worth = weight.EXPECTED_BREAK + (mention.stage is not Stage.DEPRECATED)
    if is_out and mention.stage is not Stage.DEPRECATED and not feature:  # A feature has its own line.
        line, worth = replace(line, section=Section(Part.ATTENTION)), weight.ANNOUNCED_BREAK
    return replace(line, title=_COMPONENT.sub("", name), weight=worth)


def _is_merged(item: Line, catalogue: Catalogue) -> bool:
    """Its SIG has had the same warning from a pull request."""
    merges, topic = (
        merges_for(catalogue, item.version, item.sigs) if item.version else (),
        topic_of(item.name),
    )
    return any(
        item.feature in features_touched(catalogue, one) or coverage(topic, one.text.lower()) >= _SAME_WORDS
        for one in merges
        if impact_of(one).is_vital
    )
