"""CVE verdicts on the patches either side of each fix, judged by a database that the bot does not read.

Usage: python -m evaluation.cves MIRROR FOLDER, where FOLDER holds records in the OSV format, such as a clone
of kubernetes-sigs/cve-feed-osv. It prints the figures, and then each verdict that differs.
"""

import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from bot.answers.exposure import CveVerdict, exposure, vulnerabilities
from bot.catalogue.build import build
from bot.model.catalogue import Catalogue
from bot.model.version import Version
from bot.sources.load import read_mirror

Row = tuple[str, int, int]


@dataclass(frozen=True)
class Case:
    cve: str
    patch: Version
    truth: CveVerdict
    verdict: CveVerdict


def measure(catalogue: Catalogue, folder: Path) -> list[Row]:
    cases = list(_cases(catalogue, folder))
    decided = [case for case in cases if case.verdict is not CveVerdict.UNKNOWN]
    affected = [case for case in cases if case.truth is CveVerdict.AFFECTED]
    right = sum(case.verdict is case.truth for case in cases)
    return [
        (
            f"CVE verdicts that agree ({len({c.cve for c in cases})} CVEs; unknown is a miss)",
            right,
            len(cases),
        ),
        ("  of those that are not unknown", right, len(decided)),
        (
            "  affected patches that are cleared",
            sum(c.verdict is CveVerdict.NOT_AFFECTED for c in affected),
            len(affected),
        ),
    ]


def _cases(catalogue: Catalogue, folder: Path) -> Iterator[Case]:
    """Of each CVE in Kubernetes itself that both know."""
    known = {cve.id: cve for cve in vulnerabilities(catalogue) if not cve.add_on}
    records = {record["id"]: record for record in map(_read, sorted(folder.rglob("CVE-*.json")))}
    for name in sorted(known.keys() & records.keys()):
        for patch, truth in dict(_sides(records[name])).items():
            yield Case(name, patch, truth, exposure(known[name], patch).verdict)


def _read(file: Path) -> dict[str, Any]:
    return dict(json.loads(file.read_bytes()))


def _sides(record: dict[str, Any]) -> Iterator[tuple[Version, CveVerdict]]:
    ranges = (each for package in record.get("affected", ()) for each in package.get("ranges", ()))
    for event in (event for each in ranges for event in each["events"]):
        if (end := Version.parse(event.get("fixed") or event.get("last_affected") or "")) is None:
            continue
        fix = (end.patch or 0) + ("last_affected" in event)
        yield Version(end.major, end.minor, fix), CveVerdict.NOT_AFFECTED
        # Which patch comes before a minor's first is not known, so the first of the minor before stands in.
        before = (end.minor, fix - 1) if fix else (end.minor - 1, 0)
        yield Version(end.major, *before), CveVerdict.AFFECTED


def main(mirror: Path, folder: Path) -> None:
    catalogue = build(read_mirror(mirror), date.max)
    for label, right, total in measure(catalogue, folder):
        print(f"{label:<64}{right:>5} / {total:<5}{right / max(total, 1):>7.1%}")
    for case in _cases(catalogue, folder):
        if case.verdict is not case.truth:
            print(f"{case.cve} in {case.patch}: {case.verdict}, and the database has {case.truth}")


if __name__ == "__main__":
    folders = [Path(name) for name in sys.argv[1:]]
    if len(folders) != 2 or not all(folder.is_dir() for folder in folders):
        sys.exit("Give two folders: a mirror, and one that holds OSV records")
    main(*folders)
