"""Version ranges as advisories word them: `<= v1.34.11`, `v1.27.0 - v1.27.2`, `v1.8.0+`."""

import re
from collections.abc import Iterable, Iterator

from bot.model.version import VERSION_PATTERN, Version
from bot.model.vulnerability import VersionRange

_TO = r"(?:[-–—]|to|through|thru|until)"
_UP_TO = r"(?:<=|=<|≤|up to(?: and including)?)"
_BELOW = r"(?:<|prior to|before|(?:earlier|older|lower) than|below)"
_FROM = r"(?:>=|≥|>|since|from|starting (?:with|in|from))"
_VERSION = rf"(?:versions? )?(?:{VERSION_PATTERN})"
_BETWEEN = rf"(?:(?:,|and|but)? *(?:(?P<short>{_BELOW})|{_UP_TO})|{_TO})"
_BOUND = rf"(?P<up_to>{_UP_TO})|(?P<below>{_BELOW})|(?P<since>{_FROM})"
_LATER = r"\+| (?:and|or) (?:later|newer|above|higher)"
_EARLIER = r" (?:and|or) (?:earlier|older|below|lower|prior)"
_RANGE = re.compile(
    rf"(?:{_FROM} *)?(?P<first>{_VERSION}) *{_BETWEEN} *(?P<last>{_VERSION})"
    rf"|(?:(?:{_BOUND}) *)?(?P<only>{_VERSION})(?:(?P<later>{_LATER})|(?P<earlier>{_EARLIER}))?",
    re.I,
)


def read_spans(text: str) -> Iterator[VersionRange]:
    """In a list such as "prior to 1.15.0, 1.14.4 and 1.13.8", the first bound's word holds for them all."""
    listing, end = False, 0
    for match in _RANGE.finditer(text):
        listing = listing and text[end : match.start()].strip(" ,") in ("", "and", "or")
        end = match.end()
        if match["first"]:
            first, last = _version(match["first"]), _version(match["last"])
            span = VersionRange.before(last, first) if match["short"] else VersionRange(first, last)
            # "v1.25.0, <= v1.24.14" is two items, and no range.
            yield from (
                [span] if first <= last else [VersionRange(first, first), VersionRange(None, span.last)]
            )
            continue
        version = _version(match["only"])
        listing = listing or bool(match["below"])
        if match["up_to"] or match["earlier"]:
            yield VersionRange(None, version)
        elif listing:
            yield VersionRange.before(version)
        else:
            yield VersionRange(version, None if match["since"] or match["later"] else version)


def narrowest(spans: Iterable[VersionRange]) -> tuple[VersionRange, ...]:
    """So that "prior to 1.15.0 and 1.14.4" does not mean all of 1.14."""
    listed = list(dict.fromkeys(spans))
    bounded = {span.last.release for span in listed if span.last and span.last.patch is not None}
    return tuple(span for span in listed if span.first or span.last not in bounded)


def first_patch(version: Version) -> Version:
    return Version(version.major, version.minor, version.patch or 0)


def _version(text: str) -> Version:
    return Version.find_all(text)[0]
