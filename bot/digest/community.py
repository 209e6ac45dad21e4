"""What Last Week in Kubernetes Development reports beside merges: subprojects' releases, and SIGs' news."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.digest import weight
from bot.digest.clauses import TITLE_ROOM
from bot.digest.cves import rated_weight
from bot.digest.features import about
from bot.digest.labels import BEFORE_UPGRADING
from bot.digest.line import Line, Mark, Part, Section
from bot.digest.notes import headed
from bot.digest.reader import Reader
from bot.digest.title import A_LITTLE
from bot.model.catalogue import Catalogue
from bot.model.change import SigUpdate, SubprojectNews
from bot.model.merge import SubprojectRelease
from bot.model.vulnerability import CVE_ID
from bot.summary import capitalised
from bot.text.length import LONGEST, fitted
from bot.text.sentences import sentences

_ATTENTION = Section(Part.ATTENTION)
_FEWEST_WORDS = 5
# Without one of these, a release only reports upkeep.
_BRINGS = re.compile(r"\b(?:add|introduc|support|new\b|promot|graduat|enabl|remov|deprecat|break)", re.I)
_DOES = (
    "add|bump|deprecat|drop|enabl|enhanc|fix|harden|improv|includ|introduc|mak|promot|refresh|remov|resolv"
    "|standardiz|support|surfac|updat|upgrad"
)
_CLAUSE = re.compile(rf"(?:[,;] (?:and )?|(?<=\w) and )(?=(?:{_DOES})e?s? )", re.I)
_UPKEEP = re.compile(
    r"^(?:bump|refresh)|^(?:updat|upgrad)\w* .*(?:\d|components|depend|charts|tooling|docs|Go\b)"
    r"|\b(?:documentation|CI|e2e|lint|nil)\b",
    re.I,
)
# It is about no flaw, or says no more than the headline does.
_NO_FLAW = re.compile(
    r"^(?!.*(?:secur|vulnerab|CVE|DoS|expos))|^(?:\w+ ){1,2}(?:CVE|security)\S* (?:fix|patch)(?!\w* for )"
)
_PACKAGING = re.compile(r" api$|[ -]charts?$|helm", re.I)
# By the time of a digest, such a day has passed or reads as another.
_SOON = re.compile(r"\b(?:(?:next|this) (?:week|\w+day)|today|tomorrow)\b", re.I)
_DATED_CLAUSE = re.compile(rf"(?<=.{{20}})(?:,? and |; )(?:(?! and ).)*{_SOON.pattern}.*", re.I)
_LONG = 200  # characters
_MOST_CVES = 6  # that add to a release's weight
_IN_EVERY_CLUSTER = ("containerd", "cri-o", "runc", "etcd", "coredns")


def subproject_lines(changes: Sequence[SubprojectNews], reader: Reader) -> Iterator[Line]:
    """One that fixes no vulnerability and brings nothing new is only named, in the small print."""
    known = {one.url: one for one in reader.catalogue.records.of(SubprojectRelease)}
    lesser = []
    fixes: dict[object, Line] = {}
    for one in changes:
        said = _highlights(one.summary, _UPKEEP)
        line = Line(Section(Part.COMMUNITY), weight.SUBPROJECT, one.title, one.url, "out", detail=said)
        line = replace(reader.placed(line, one), credits=(one.lwkd_url,))
        if one.fixes_security:
            is_central = one.name.lower() in _IN_EVERY_CLUSTER or not reader.is_broad
            line = _security_fix(line, known.get(one.url), is_pressing=one.final and is_central)
            first = fixes.setdefault(key := (one.name, line.items, one.final), line)
            if first is not line:  # The same fix, in another of its lines.
                detail = " ".join(dict.fromkeys(filter(None, (first.detail, line.detail))))
                fixes[key] = replace(first, detail=detail, also=(*first.also, one.number, *line.also))
        elif BEFORE_UPGRADING.search(one.summary):
            yield replace(line, detail=capitalised(one.summary), mark=Mark.BREAKS, weight=weight.ENDING)
        elif one.final and not one.patch and _BRINGS.search(said) and (one.sigs or line.topic):
            # What opens with upkeep waits for company.
            worth = line.weight if _BRINGS.search(one.summary.partition(",")[0]) else weight.WORTH_A_LINE
            yield replace(line, weight=weight.TRIVIA if _PACKAGING.search(one.name) else worth)
        elif one.final:
            lesser.append(one)
        else:
            yield replace(line, weight=weight.TRIVIA)
    yield from fixes.values()
    if lesser:
        links, credits = tuple((one.title, one.url) for one in lesser), tuple(one.lwkd_url for one in lesser)
        yield Line(Section(Part.SMALL_PRINT), 0, "", form="also-out", links=links, credits=credits)


def _highlights(summary: str, dull: re.Pattern[str]) -> str:
    """LWKD lists what a release does, the greatest first. This keeps as much as fits of what is not dull."""
    kept: list[str] = []
    for clause in _CLAUSE.split(summary.removeprefix("The release also ").removesuffix(".")):
        if not dull.search(clause) and (not kept or len(", ".join([*kept, clause])) <= _LONG):
            kept.append(clause)
    last = ", " if kept and ", and " in kept[-1] else ", and "
    said = fitted(last.join(filter(None, (", ".join(kept[:-1]), *kept[-1:]))), LONGEST)
    return capitalised(said) if len(said.split()) >= _FEWEST_WORDS else ""


def _security_fix(line: Line, release: SubprojectRelease | None, *, is_pressing: bool) -> Line:
    cves = release.cves if release else ()
    worth = weight.SUBPROJECT_CVE + min(len(cves), _MOST_CVES) if is_pressing else weight.DISTANT_CVE
    line = replace(
        line, section=_ATTENTION, weight=worth, mark=Mark.SECURITY, also=release.also if release else ()
    )
    detail = _highlights(release.text, _NO_FLAW) if release and not cves else ""
    return replace(line, form="fixes-cves" if cves else "fixes-flaws", items=cves, detail=detail)


def _patched(catalogue: Catalogue) -> set[str]:
    return {one.id for notes in catalogue.changelogs for one in notes.advisories}


def sig_news_lines(changes: Sequence[SigUpdate], reader: Reader) -> Iterator[Line]:
    for one in changes:
        line = Line(Section(Part.COMMUNITY), weight.SIG_NEWS, one.title, one.url, credits=(one.lwkd_url,))
        line, (first, *others) = reader.placed(line, one), sentences(one.title)
        first, others = _DATED_CLAUSE.sub(".", first), [one for one in others if not _SOON.search(one)]
        if one.kep:  # It is no news, and most readers have had the feature's line.
            line = about(line, reader.catalogue.feature_by_id.get(str(one.kep)))
            section = line.section if reader.is_broad else Section(Part.SMALL_PRINT)
            yield replace(line, section=section, weight=weight.TRIVIA, form="kep-of-the-week", feature="")
            continue
        if one.security and (ids := set(CVE_ID.findall(one.title))) and ids <= _patched(reader.catalogue):
            continue  # Its patch has told everybody.
        # A SIG's own affairs matter less to those who follow all.
        if reader.sigs.isdisjoint(one.sigs) or _SOON.search(first) or " was held " in first:
            line = replace(line, weight=weight.TRIVIA)
        if one.security:
            line = replace(line, section=_ATTENTION, mark=Mark.SECURITY, weight=rated_weight(one.title))
        elif BEFORE_UPGRADING.search(one.title):
            line = replace(line, mark=Mark.BREAKS, weight=weight.ENDING)
        first, _, rest = first.partition("; ") if len(first) > _LONG else (first, "", "")
        line = headed(line, f"{first}." if rest else first, TITLE_ROOM + 2 * A_LITTLE * one.security)
        yield replace(line, detail=capitalised(" ".join([rest, *others]).strip()))
