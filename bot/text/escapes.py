"""Terminal escape codes, which text from a file or a server must not carry to a terminal."""

import re

# Colour and title sequences, and any other control character but a tab or a line end.
_ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*\x07|[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def without_escapes(text: str) -> str:
    return _ESCAPES.sub("", text)
