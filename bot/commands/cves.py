"""`cves`: one CVE's ranges and fixes, or all that affect a version."""

import re
from collections.abc import Sequence
from typing import Any

from bot.answers.calendars import SupportPeriod, cover_of
from bot.answers.cve_report import coverage, cve_report
from bot.answers.exposure import Exposure, exposure, vulnerabilities
from bot.answers.note_lists import mentions
from bot.commands.arguments import split_words
from bot.commands.request import Refusal, Request
from bot.commands.saved_clusters import in_view
from bot.commands.target import ANYWHERE, Target, is_version_like, place_named, read_target
from bot.model.exchange import Reply
from bot.model.provider import PROVIDERS, label
from bot.model.version import Version
from bot.model.vulnerability import Vulnerability, record_page
from bot.text.words import COMMAND_FILLER, STOP_WORDS

_NEWEST = 8
_MOST_IDS = 5
# Also as people type it: "cve 2025-5187", "CVE_2025_5187", or in the address of a record.
_TYPED_ID = re.compile(r"(?:\S*\bCVE[-_ ]?|(?<!\S))((?:19|20)[0-9]{2})[-_]([0-9]{4,7})\b\S*", re.I)
_FILLER = STOP_WORDS | COMMAND_FILLER | {"affecting", "affect", "affects", "version", "cluster"}


def fits(request: Request) -> bool:
    """`cve feed` is a feature's name. A lone unknown word is taken for a cluster, and refused as one."""
    words = _other_words(request)
    return bool(_TYPED_ID.search(request.text)) or (
        "feed" not in map(str.lower, words)
        and (len(words) < 2 or any(is_version_like(word) or place_named(request, word) for word in words))
    )


def show(request: Request) -> Reply:
    names = [f"CVE-{year}-{number}" for year, number in _TYPED_ID.findall(request.text)]
    words = _other_words(request)
    if broken := next((word for word in words if re.match(r"cve[-_\d]", word, re.I)), None):
        raise Refusal(f"`{broken}` is not a CVE's id. Write one like `CVE-2025-5187`.")
    return answer(request, names, read_target(request, words))


def answer(request: Request, names: Sequence[str] = (), target: Target = ANYWHERE) -> Reply:
    catalogue = request.catalogue
    if not vulnerabilities(catalogue):
        raise Refusal(
            "I have not read the CVE feed or any advisory yet, so I can't tell.", suggestion="status"
        )
    if target.version and catalogue.latest and target.version.release > catalogue.latest.version.plus(1):
        raise Refusal(
            f"I know of no release v{target.version.release}. The newest is v{catalogue.latest.version}."
        )
    if names:
        return target.guard(_of_ids(request, list(dict.fromkeys(map(str.upper, names))), target))
    if target.version:
        return target.guard(_of_version(request, target.version, target))
    if target.provider:
        title = PROVIDERS[target.provider].title
        raise Refusal(f"Say which version of {title} you run.", suggestion=f"versions {target.provider}")
    return newest(request)


def newest(request: Request, year: int | None = None, words: str = "") -> Reply:
    """`year` is that of the CVE's id, and `words` are looked for in its title and its components."""
    catalogue = request.catalogue
    cves = [
        cve
        for cve in vulnerabilities(catalogue)
        if cve.id.startswith(f"CVE-{year or ''}") and mentions(" ".join((cve.title, *cve.parts)), words)
    ][: None if year else _NEWEST]
    return request.reply(
        "cves_newest",
        {"cves": [_described(cve) for cve in cves]},
        cves=cves,
        year=year,
        words=words,
        coverage=coverage(catalogue, request.now.date()),
    )


def _of_version(request: Request, version: Version, target: Target) -> Reply:
    catalogue, today = request.catalogue, request.now.date()
    report, upstream = cve_report(catalogue, version), cover_of(catalogue, "", version, today)
    data = {
        "version": str(version),
        "cves": [_described(one.cve, one) for one in report.exposures],
        "upgrade_to": str(report.remedies[-1].version) if report.remedies else None,
    }
    return request.reply(
        "cves",
        data,
        report=report,
        name=target.name,
        runs=label(target.provider, version),
        provider=PROVIDERS.get(target.provider),
        ended=upstream if upstream.period is SupportPeriod.ENDED else None,
        is_out=version.release in catalogue.release_by_version,
        coverage=coverage(catalogue, today),
    )


def _of_ids(request: Request, names: Sequence[str], target: Target) -> Reply:
    if len(names) > _MOST_IDS:
        raise Refusal(f"Ask about at most {_MOST_IDS} CVEs at a time.")
    known = {cve.id: cve for cve in vulnerabilities(request.catalogue)}
    cves = [known[name] for name in names if name in known]
    saved = [] if target.version else in_view(request)
    places = [target] if target.version else [Target.of(one) for one in saved]
    verdicts = {
        cve.id: [
            (p.name, label(p.provider, p.version), exposure(cve, p.version)) for p in places if p.version
        ]
        for cve in cves
    }
    missing = {name: record_page(name) for name in names if name not in known}
    rows = [_described(cve, exposure(cve, target.version) if target.version else None) for cve in cves]
    if target.version:
        rows += [
            {"id": name, "verdict": "unknown", "fixed_in": [], "url": url} for name, url in missing.items()
        ]
    reply = request.reply(
        "cve",
        {"cves": rows},
        ok=bool(cves),
        cves=cves,
        verdicts=verdicts,
        missing=missing,
        managed=bool(target.provider) or any(place.provider for place in places),
        coverage=coverage(request.catalogue, request.now.date()),
    )
    for one in saved:
        reply = one.guard(reply)
    return reply


def _other_words(request: Request) -> list[str]:
    words = split_words(_TYPED_ID.sub(" ", request.text))
    return [word for word in words if word.lower() not in _FILLER or place_named(request, word)]


def _described(cve: Vulnerability, found: Exposure | None = None) -> dict[str, Any]:
    return {
        "id": cve.id,
        "verdict": found.verdict if found else None,
        "reason": found.ground if found else None,
        "fixed_in": [str(fix) for fix in cve.fixed],
        "url": cve.url,
        "title": cve.title,
        "severity": cve.severity or None,
        "score": cve.score,
        "components": list(cve.components),
        "add_on": cve.add_on or None,
        "affected": [str(span) for span in cve.ranges],
        "sources": [said.origin for said in cve.sources],
    }
