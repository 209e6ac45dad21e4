"""The website's generated pages of flags, kubelet fields and metrics."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from bot.model.inventory import COMPONENTS, FLAG_GATES, KUBELET_FIELDS, METRICS, Deprecated, Inventory
from bot.model.version import Version
from bot.sources.source import File
from bot.text.decoding import decode

_FIELDS_PAGE = "config-api/kubelet-config.v1beta1.md"
_METRICS_PAGE = "instrumentation/metrics.md"
PAGES = (*(f"command-line-tools-reference/{name}.md" for name in COMPONENTS), _FIELDS_PAGE, _METRICS_PAGE)

_FLAG = re.compile(r'<td colspan="2">(?:-\w, )?--([\w-]+)')
# The generator links in klog, and lists its flags although no component takes them.
_KLOG_FLAG = re.compile("_|stderr")
_OFFERED_GATE = re.compile(r"(\w+)=true\|false \((?:ALPHA|BETA)")
_TYPE = re.compile(r"^## `(\w+)`", re.M)
_FIELD = re.compile(r"<tr><td><code>(\w+)</code>")
_FIELD_TYPE = re.compile(r'<a href="#[\w-]+"><code>(?:\[\])?(\w+)</code>')
_METRIC = re.compile(r'<div class="metric_name">\s*([\w:]+)')
_METRICS_OF = re.compile(r"^## Metrics \((v[\d.]+)\)", re.M)
_DEPRECATED_IN = re.compile(r"Deprecated Versions:</label>\s*<span>([\d.]+)")
_SUCCESSOR = re.compile(r"(?i)\b(?:use|using) (\w+_\w+) instead")


def read_reference_page(file: File[Inventory]) -> list[Inventory]:
    branch, _, page = file.name.partition("/")
    release, text = Version.parse(branch), decode(file.data)
    # Each page is one run of tables, so a whole one ends with the tag that closes the last.
    if text.count("<table") > text.count("</table>") or text.count("<div") > text.count("</div>"):
        raise ValueError("the page is cut short")
    if page == _METRICS_PAGE:
        found = [_metrics(release, text)]
    elif page == _FIELDS_PAGE:
        found = [_fields(release, text)]
    else:
        found = [*_flags(page.rpartition("/")[2].removesuffix(".md"), release, text)]
    if not found[0].names:
        raise ValueError("the page lists nothing in the form that I know")
    return found


def date_main(inventories: Iterable[Inventory]) -> list[Inventory]:
    """The website gives a release its branch when the next comes out, so `main` is one past the newest."""
    listed = list(inventories)
    newest = max((one.release for one in listed if one.release and one.subject in COMPONENTS), default=None)
    dated = (one if one.release else replace(one, release=newest and newest.plus(1)) for one in listed)
    return list({(one.subject, one.release): one for one in dated if one.release}.values())


def _entries(opening: re.Pattern[str], text: str) -> dict[str, str]:
    """The text of each entry, by the name that opens it."""
    pieces = opening.split(text)
    return dict(zip(pieces[1::2], pieces[2::2], strict=True))


def _flags(component: str, release: Version | None, text: str) -> Iterator[Inventory]:
    flags = {name: said for name, said in _entries(_FLAG, text).items() if not _KLOG_FLAG.search(name)}
    deprecated = []
    for name, said in flags.items():
        if advice := said.partition("DEPRECATED:")[2]:
            other = re.search(r"--[a-z][a-z-]+", advice)
            deprecated.append(Deprecated(name, replacement=other[0] if other else ""))
    yield Inventory(component, release, tuple(flags), tuple(deprecated))
    # Every component offers the same gates, and this page has always been generated.
    if component == "kube-scheduler":
        yield Inventory(FLAG_GATES, release, tuple(_OFFERED_GATE.findall(flags.get("feature-gates", ""))))


def _fields(release: Version | None, text: str) -> Inventory:
    types = {name: _entries(_FIELD, table) for name, table in _entries(_TYPE, text).items()}

    def below(kind: str, path: str, within: tuple[str, ...]) -> Iterator[tuple[str, str]]:
        for name, said in types.get(kind, {}).items():
            embedded = "are embedded into this type" in said
            if not embedded:
                yield path + name, said
            if (inner := _FIELD_TYPE.search(said.partition("</td>")[0])) and inner[1] not in within:
                yield from below(inner[1], path if embedded else f"{path}{name}.", (*within, kind))

    fields = dict(below("KubeletConfiguration", "", ()))
    deprecated = (Deprecated(name) for name, said in fields.items() if "Deprecated:" in said)
    return Inventory(KUBELET_FIELDS, release, tuple(fields), tuple(deprecated))


def _metrics(release: Version | None, text: str) -> Inventory:
    """The page can be generated from the next release's code, and then its heading says so."""
    metrics, deprecated = _entries(_METRIC, text), []
    for name, said in metrics.items():
        if since := _DEPRECATED_IN.search(said):
            deprecated.append(deprecated_metric(name, since[1], said))
    stated = _METRICS_OF.search(text)
    release = (stated and Version.parse(stated[1])) or release
    return Inventory(METRICS, release, tuple(metrics), tuple(deprecated))


def deprecated_metric(name: str, since: str, help_text: str) -> Deprecated:
    version, successor = Version.parse(since), _SUCCESSOR.search(help_text)
    return Deprecated(name, version and version.release, successor[1] if successor else "")
