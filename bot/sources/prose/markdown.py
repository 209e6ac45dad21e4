"""Markdown as HTML. cmarkgfm's own helper frees neither its tree nor its output: ten times the input."""

import ctypes
from contextlib import suppress
from functools import cache
from typing import Any

from cmarkgfm import _cmark, cmark

# "Unsafe" keeps raw HTML, which is only ever parsed for its text and never shown.
_OPTIONS = cmark.Options.CMARK_OPT_UNSAFE
_EXTENSIONS = ("table", "autolink", "strikethrough")


def markdown_to_html(text: str) -> str:
    cmark.core_extensions_ensure_registered()
    parser = cmark.parser_new(options=_OPTIONS)
    try:
        for name in _EXTENSIONS:
            cmark.parser_attach_syntax_extension(parser, cmark.find_syntax_extension(name))
        cmark.parser_feed(parser, text)
        root = cmark.parser_finish(parser)
        output = _cmark.lib.cmark_render_html(root, _OPTIONS, cmark.parser_get_syntax_extensions(parser))
        html: bytes = _cmark.ffi.string(output)
        _release("free", output)
        _release("cmark_node_free", root)
    finally:
        cmark.parser_free(parser)
    return html.decode()


def _release(function: str, pointer: Any) -> None:
    # A build that hides these functions still works, and only leaks.
    with suppress(AttributeError):
        getattr(_library(), function)(ctypes.c_void_p(int(_cmark.ffi.cast("uintptr_t", pointer))))


@cache
def _library() -> ctypes.CDLL:
    return ctypes.CDLL(_cmark.__file__)
