"""A made-up world with providers and CVEs. Today is 7 January 2026, and v1.35 is the newest release."""

from dataclasses import replace
from datetime import UTC, date, datetime

from bot.catalogue.vulnerabilities import reconcile_vulnerabilities
from bot.model.facts import Facts, Patch, Release
from bot.model.provider import ProviderRelease
from bot.model.record_sets import RecordSets
from bot.model.upgrade import Cve
from bot.model.vulnerability import Advisory, Vulnerability
from bot.sources.cve_text import read_advisories
from tests.world import catalogue, kep, page, v

day = date.fromisoformat

MEDIUM = "CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:H/I:N/A:N"  # 6.5
HIGH = "CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:H/I:H/A:H"  # 8.8

RELEASES = tuple(
    Release(v(minor), day(out), end_of_life=day(ends), patches=(Patch(v(f"{minor}.{patch}")),))
    for minor, out, ends, patch in (
        ("1.30", "2024-04-17", "2025-06-28", 14),
        ("1.31", "2024-08-13", "2025-10-28", 13),
        ("1.32", "2024-12-11", "2026-02-28", 11),
        ("1.33", "2025-04-23", "2026-06-28", 7),
        ("1.34", "2025-08-27", "2026-10-27", 3),
        ("1.35", "2025-12-17", "2027-02-28", 1),
    )
)
CALENDARS = (
    ProviderRelease(v("1.30"), "eks", day("2024-05-20"), day("2024-12-20"), day("2025-12-20")),
    ProviderRelease(v("1.31"), "eks", day("2024-09-20"), day("2025-11-20"), day("2026-11-20")),
    ProviderRelease(v("1.32"), "eks", day("2025-01-20"), day("2026-01-27"), day("2027-01-27")),
    ProviderRelease(v("1.33"), "eks", day("2025-05-20"), day("2026-07-20"), day("2027-07-20")),
    ProviderRelease(v("1.34"), "eks", day("2025-10-20"), day("2026-12-20"), day("2027-12-20")),
    ProviderRelease(v("1.34"), "gke", day("2025-09-20"), day("2026-10-20"), latest=v("1.34.2")),
    ProviderRelease(v("1.35"), "gke", day("2026-02-20"), day("2027-04-20")),
    ProviderRelease(v("1.31"), "openshift", day("2025-02-20"), day("2026-08-20"), latest=v("4.18.30")),
)


def advisory_text(affected, fixed="", vector=MEDIUM, opening="Pods can read what they should not."):
    def listed(heading, lines):
        return f"#### {heading}\n\n" + "".join(f"- {line}\n" for line in lines.split("; ")) if lines else ""

    return (
        f"{vector}\n\n{opening}\n\n{listed('Affected Versions', affected)}\n{listed('Fixed Versions', fixed)}"
    )


def item(name, text, published="2025-11-05", status="fixed", title="A hole"):
    url = f"https://issues.example/{name}"
    moment = datetime.fromisoformat(published).replace(tzinfo=UTC)
    return Cve(name, title, url, moment, status, read_advisories(name, title, text, url), day("2026-01-06"))


ITEMS = (
    item(
        "CVE-2025-1001",
        advisory_text(
            "kubelet v1.32.0 - v1.32.8; kubelet v1.33.0 - v1.33.3", "kubelet v1.32.9; kubelet v1.33.4"
        ),
        title="Nosy <b>pods</b>",
    ),
    item("CVE-2025-1002", advisory_text("kube-apiserver <= v1.33.5", "kube-apiserver v1.33.6", HIGH)),
    item("CVE-2025-1003", advisory_text("All Kubernetes versions"), status="unfixed"),
    item("CVE-2025-1004", advisory_text("toy-ingress < v1.33.9", "toy-ingress v1.33.9")),
    item("CVE-2025-1005", "Details will follow."),
)
KEPS = [
    kep(
        1, "Resizable widgets", "alpha 1.30, beta 1.33, stable 1.35", ["WidgetResize"], authors=("ada", "bo")
    ),
    kep(2, "Spinning disks", "alpha 1.32, beta 1.34", ["DiskSpin"], sig="storage"),
    kep(3, "Dreaming nodes", "alpha 1.36", status="implementable"),
]
PAGES = [
    page("WidgetResize", "alpha 1.30 off, beta 1.33 on, stable 1.35 on locked"),
    page("DiskSpin", "alpha 1.32 off, beta 1.34 off"),
]


def reconciled(items=ITEMS, changelogs=(), records=()):
    facts = Facts(
        cves=tuple(items), changelogs=tuple(changelogs), records=RecordSets().replacing(Advisory, records)
    )
    return reconcile_vulnerabilities(facts, RELEASES)


def world(items=ITEMS, calendars=CALENDARS, changelogs=()):
    known = catalogue(KEPS, PAGES)
    gates = tuple(
        replace(gate, components=("kube-apiserver",)) if gate.name == "WidgetResize" else gate
        for gate in known.gates
    )
    records = known.records.replacing(ProviderRelease, calendars)
    records = records.replacing(Vulnerability, reconciled(items, changelogs))
    return replace(
        known,
        gates=gates,
        releases=RELEASES,
        cves=tuple(items),
        changelogs=tuple(changelogs),
        records=records,
    )
