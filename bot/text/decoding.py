"""Bytes as text, however the file was saved."""

import codecs

# The UTF-32 marks begin with the UTF-16 ones, so they come first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode(data: bytes) -> str:
    """Read UTF-8, UTF-16 or a Western code page, drop any byte-order mark, and end lines with LF."""
    text = _decode(data).lstrip("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _decode(data: bytes) -> str:
    if encoding := _wide_encoding(data):
        return data.decode(encoding, errors="replace")
    try:
        return data.decode()
    except UnicodeDecodeError:
        pass
    # A code page hardly ever spells valid UTF-8 by chance, so this tells it from UTF-8 with a damaged byte.
    if not data.decode(errors="ignore").isascii():
        return data.decode(errors="replace")
    try:
        return data.decode("cp1252")
    except UnicodeDecodeError:
        return data.decode("latin-1")


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows as a zero in every other byte of its ASCII.
    even, odd = data[0:64:2].count(0), data[1:64:2].count(0)
    if max(even, odd) > len(data[:64]) // 4 and min(even, odd) == 0:
        return "utf-16-le" if odd else "utf-16-be"
    return None
