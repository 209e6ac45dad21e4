"""Bytes as text, however the file was saved."""


def decode(data: bytes) -> str:
    """By its byte-order mark, its declared charset or its look. Lines end with LF, and no mark is left."""
    import chardet  # Most commands read no file, and start faster without it.

    in_use = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO
    found = chardet.detect(data, encoding_era=in_use, max_bytes=len(data) + 1, prefer_superset=True)
    text = data.decode(found["encoding"] or "utf-8", errors="replace")
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
