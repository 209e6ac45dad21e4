"""Read the value of --feature-gates as strictly as Kubernetes does."""

import re
from collections.abc import Iterator
from functools import lru_cache

from bot.check.gate_paste.lists import FLAG_VALUES, QUOTED
from bot.check.gate_settings import Fault, Setting, Unread
from bot.check.read.placeholders import MASKED, has_placeholder, mask_template, mask_variables, unmask
from bot.check.uses import GateUse, Owner
from bot.model.version import Version

_ENTRY = re.compile(r"(?:(?P<prefix>[a-z][\w-]*|):(?=[^=]+=))?(?P<name>[^=]*)(?:=(?P<value>.*))?", re.S)
_NAME = re.compile(r"[A-Za-z][\w.-]{0,99}", re.A)
_CONTINUATION = re.compile(r"\\\s+")


def read_gate_flag(
    values: list[tuple[str, int]], owner: Owner, emulated: Version | None
) -> Iterator[GateUse]:
    """Each value comes with its line. They are one component's, so a later setting replaces an earlier."""
    scope = object()
    settings: dict[tuple[str, str], GateUse] = {}
    for value, line in values:
        yield GateUse(None, line, owner, scope)
        for piece in mask_variables(mask_template(value)[0] or value).split(","):
            entry, prefixed, below = _piece(piece, emulated)
            if isinstance(entry, Setting):
                settings[entry.name, entry.owner] = GateUse(entry, line + below, owner, scope, prefixed)
            elif entry:
                yield GateUse(entry, line + below, owner, scope)
            line += piece.count("\n")
    yield from settings.values()


@lru_cache(maxsize=4096)
def _piece(piece: str, emulated: Version | None) -> tuple[Setting | Fault | Unread | None, bool, int]:
    """What stands between two commas, whether it has the prefix kube:, and how many lines down it starts."""
    text = _CONTINUATION.sub("", piece).strip()
    entry, prefixed = _entry(text, emulated) if text else (None, False)
    return entry, prefixed, piece.count("\n", 0, len(piece) - len(piece.lstrip("\\ \t\n")))


def _entry(text: str, emulated: Version | None) -> tuple[Setting | Fault | Unread, bool]:
    match = _ENTRY.fullmatch(text)
    assert match, "every part of the pattern is optional"
    prefix, name, value = match["prefix"] or "", match["name"].strip(), (match["value"] or "").strip()
    if has_placeholder(name) or name.startswith("{{"):
        shown = re.search(f"{MASKED}.*", text)
        return Unread(unmask(shown[0] if shown else text)[:QUOTED]), False
    if not _NAME.fullmatch(name):
        named, shown_text = re.search(r"\w+", name), unmask(text)[:QUOTED]
        return Fault(named[0][:QUOTED], shown_text, "syntax") if named else Unread(shown_text), False
    if has_placeholder(value):
        return Unread(unmask(value[len(re.split(MASKED, value)[0]) :])[:QUOTED], name), False
    if value not in FLAG_VALUES:
        return Fault(name, value[:QUOTED], "separator" if "=" in value else "value"), False
    return Setting(name, FLAG_VALUES[value], "" if prefix == "kube" else prefix, emulated), prefix == "kube"
