"""How severe an advisory says that a CVE is."""

import re

_VECTOR = re.compile(r"CVSS:3\.[01](?:/[A-Z]{1,2}:[A-Z]){8}")
_RATING = re.compile(r"\b(?:rated|rating:?|of an?) \W*(low|medium|high|critical)\b", re.I)


def rate(vector: str) -> tuple[float | None, str]:
    """The base score and its severity. Many advisories give only the vector."""
    from cvss import CVSS3, CVSSError  # type: ignore[import-untyped]

    try:
        rated = CVSS3(vector)
    except CVSSError:
        return None, ""
    return float(rated.base_score), rated.severities()[0].lower()


def rating_in(text: str) -> tuple[float | None, str]:
    if vector := _VECTOR.search(text):
        return rate(vector[0])
    said = _RATING.search(text)
    return None, said[1].lower() if said else ""
