"""What a feature is called, what it does, what it may break and where its manual is."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from bot.catalogue.gate_links import words
from bot.catalogue.names import choose_name, distinct
from bot.catalogue.notes import impact_of
from bot.catalogue.ownership import is_umbrella
from bot.model.feature import Caution, Feature, Gate
from bot.model.manual import ManualSection
from bot.model.post import Mention, Post, PostKind
from bot.model.upgrade import ReleaseNotes
from bot.model.version import RETIREMENTS, Stage, Version
from bot.summary import Origin, Summary, best_summary, feature_summary
from bot.text.sentences import first_sentence

_Told = tuple[Post, Mention]

_NO_BACKGROUND = 0.5  # the score that a sentence of the manual needs: many sections open with background


def describe(
    features: Sequence[Feature],
    gates: Sequence[Gate],
    posts: Sequence[Post],
    manual: Sequence[ManualSection],
    latest: Version,
    changelogs: Sequence[ReleaseNotes] = (),
) -> tuple[Feature, ...]:
    """`posts` are newest first."""
    by_name = {gate.name: gate for gate in gates}
    told: dict[str, list[_Told]] = defaultdict(list)
    for post in posts:
        for mention in post.mentions:
            told[str(mention.kep)].append((post, mention))
    sections: dict[str, list[ManualSection]] = defaultdict(list)
    for section in manual:
        sections[section.gate].append(section)
    titles: dict[str, list[str]] = defaultdict(list)
    for post in posts:
        if post.kind is PostKind.POST and len(post.keps) == 1 and post.release:
            titles[str(post.keps[0])].append(post.title)
    urgent = _urgent_notes(changelogs)
    described = []
    for feature in features:
        own = [name for name in feature.gates if is_own(feature, by_name.get(name))]
        main = next((by_name[name] for name in reversed(feature.follows) if name in own), None)
        page = _manual(feature, [section for name in own for section in sections[name]])
        # Another gate's section tells of a part, which may have come at another time.
        about = page if page and (not main or page.gate in feature.follows) else None
        pages = [one.title for one in (*sections[main.name if main else ""], about) if one]
        heading = _name(feature, told[feature.id], titles[feature.id], pages)
        found = _summaries(feature, main, _still_true(told[feature.id], latest), about)
        summary = best_summary(heading or feature.title, found)
        described.append(
            replace(
                feature,
                summary=summary.text if feature.kep or feature.id not in feature.gates else feature.summary,
                heading=heading,
                manual=page.url if page else "",
                removal_in=_removal_in(told[feature.id], latest),
                cautions=_cautions(told[feature.id], latest, [one for name in own for one in urgent[name]]),
            )
        )
    return distinct(described)


def is_own(feature: Feature, gate: Gate | None) -> bool:
    """A borrowed gate's pages are about another feature."""
    if not gate or is_umbrella(gate):
        return False
    return gate.name in feature.follows[:1] or gate.features[:1] == (feature.id,)


def _still_true(told: Sequence[_Told], latest: Version) -> list[_Told]:
    """Once a release is out, its preview no longer speaks for it."""
    return [
        (post, one)
        for post, one in told
        if post.kind is not PostKind.PREVIEW or (post.release or latest) > latest
    ]


def _summaries(
    feature: Feature, gate: Gate | None, told: Sequence[_Told], page: ManualSection | None
) -> list[Summary]:
    found = [Summary(feature.summary, feature.readme.summary_score)]
    if not feature.retires:
        found += [Summary(mention.summary, mention.summary_score, for_users=True) for _, mention in told]
        if gate and turns_it_on(gate):
            found.append(feature_summary(feature.title, [(Origin.GATE_PAGE, gate.description)]))
            if page and page.gate == gate.name and page.summary_score > _NO_BACKGROUND:
                found.append(Summary(page.summary, page.summary_score, for_users=True))
    return found


def turns_it_on(gate: Gate) -> bool:
    """A gate that is born stable, is ever deprecated or ends up off may guard the old behaviour instead."""
    if any(step.stage is Stage.DEPRECATED for step in gate.steps):
        return False
    off_for_good = any(step.stage is Stage.STABLE and step.default is False for step in gate.steps)
    return bool(gate.steps) and gate.steps[0].stage in (Stage.ALPHA, Stage.BETA) and not off_for_good


def _name(feature: Feature, told: Sequence[_Told], posts: Sequence[str], pages: Sequence[str]) -> str:
    if feature.retires or feature.kep is None:
        return ""
    headings = [one.title for _, one in told if one.stage not in RETIREMENTS]
    return choose_name(feature, headings, posts, pages)


def _manual(feature: Feature, sections: Sequence[ManualSection]) -> ManualSection | None:
    """A gate can be on several pages. The best has the feature's name, and explains rather than lists."""
    name = words(feature.title) | words(" ".join(feature.gates[:1]))

    def fit(section: ManualSection) -> float:
        title = words(section.title)
        likeness = len(name & title) / max(len(name | title), 1)
        main = section.gate == feature.gates[0]
        return likeness + 0.5 * main + 0.2 * section.whole_page + 0.1 * ("/concepts/" in section.url)

    return max(sections, key=fit, default=None)


def _urgent_notes(changelogs: Sequence[ReleaseNotes]) -> dict[str, list[Caution]]:
    """By each word in their first sentence, which names the gate if the note is about one."""
    found = defaultdict(list)
    for published in changelogs:
        for note in published.notes:
            if note.kind == "urgent" and (impact := impact_of(note)).breaks:
                for name in set(re.findall(r"\w+", first_sentence(note.text))):
                    found[name].append(Caution(published.version.release, impact.effect, note.url))
    return found


def _removal_in(told: Sequence[_Told], latest: Version) -> Version | None:
    """A plan for a release that is out has either happened or slipped."""
    plans = [(post.release, one.removal_in) for post, one in told if post.release and one.removal_in]
    return planned if plans and (planned := max(plans)[1]) > latest else None


def _cautions(told: Sequence[_Told], latest: Version, noted: Sequence[Caution]) -> tuple[Caution, ...]:
    """The newest for each release. Once a release is out, its preview no longer speaks for it."""
    found: dict[Version, Caution] = {}
    for post, mention in told:
        if mention.caution and post.release:
            since = (
                Version.find_all(mention.caution.partition(",")[0])
                if mention.caution.startswith("Since ")
                else []
            )
            version = min([post.release, *since])
            if since or version > latest or post.kind is PostKind.ANNOUNCEMENT:
                found.setdefault(version, Caution(version, mention.caution, post.url, version > latest))
    found = {caution.version: caution for caution in noted} | found
    return tuple(found[version] for version in sorted(found))
