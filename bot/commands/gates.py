"""`gates`: would a component start with these feature gates?"""

import re
from collections.abc import Sequence
from typing import Any

from bot.check.gate_settings import Fault, Paste, Setting, Unread
from bot.check.gates import Check, Verdict, check_gates, spellings
from bot.commands.arguments import nearest, read_version
from bot.commands.request import Refusal, Request
from bot.model.catalogue import Catalogue
from bot.model.exchange import Reply
from bot.model.version import Version

LONGEST_PASTE = 100_000  # characters; the core refuses more
MOST_SETTINGS = 1000  # twice the gates that Kubernetes ever had

_MOST_EMULATED = 3  # minors before a component's own
_A_SLIP = 90  # so like a gate's name that it is taken for it, even under another program's key
_METRIC = re.compile(r"\bkubernetes_feature_enabled\{[^{}]*\} +[01]\b")
_VERSION = r"[`'\"]*(?P<version>v?\d+\.\d+(?:\.\w+)?(?:[-+]\w[\w.+-]*)?)[`'\"]?"
_VERSION_FIRST = re.compile(rf"\s*(?:(?:in|for|on) +)?{_VERSION}[:,]?(?![\w.])", re.I)
_VERSION_LAST = re.compile(rf"\s(?:(?:in|for|on) +)?{_VERSION}$", re.I)


def check(request: Request) -> Reply:
    catalogue = request.catalogue
    version, text = _split(request.text)
    _require_data(version, catalogue)
    names = spellings(catalogue)
    paste = _read(text, version, names)
    # A key's name only hints at another program, so it never excuses what looks like a gate of Kubernetes.
    others = [one for one in paste.settings if one.owner and not nearest(one.name, names, _A_SLIP)]
    checks = _checks([one for one in paste.settings if one not in others], version, catalogue)
    blockers = [found for found in checks if found.verdict is not Verdict.OK]
    listed = version.release in catalogue.listed
    unreadable: list[Fault | Unread] = [*paste.faults, *paste.unread]
    data = {
        "version": str(version),
        "gate_list": listed,
        "gates": [_check_data(found) for found in checks],
        "blockers": len(blockers) + len(paste.faults),
        "unreadable": [{"name": one.name or None, "text": one.text} for one in unreadable],
        "not_checked": [{"name": setting.name, "owner": setting.owner} for setting in others],
    }
    # Only kubeadm is known to have gates of its own. Any other owner is a guess from a key's name.
    doubtful = bool(paste.unread) or (not checks and any(one.owner != "kubeadm" for one in others))
    if doubtful and not data["blockers"]:
        data["error"] = "I could not check it all."
    return request.reply(
        "gates",
        data,
        ok=not (paste.faults or doubtful),
        version=version,
        listed=listed,
        blockers=blockers,
        accepted=checks[len(blockers) :],
        faults=paste.faults,
        unread=paste.unread,
        others=others,
        emulations=[emulated for emulated in paste.emulations if emulated != version.release],
    )


def _read(text: str, version: Version, names: dict[str, str]) -> Paste:
    from bot.check.gate_paste import read_paste  # Its patterns would slow the start of every command.

    if _METRIC.search(text):
        raise Refusal(
            "Those are metrics. They list every gate, whether or not you set it, and only one that you set "
            "can block. Paste the component's flags or configuration."
        )
    paste = read_paste(text, lambda name: name.lower() in names)
    count = len(paste.settings) + len(paste.faults) + len(paste.unread)
    if not (count or paste.has_list):
        raise Refusal(
            "I found no feature gates in that text. I read a `--feature-gates=` flag, a `featureGates:` "
            "block, or a list such as `A=true,B=false`.",
            usage=True,
        )
    if count > MOST_SETTINGS:
        raise Refusal(f"That text has over {MOST_SETTINGS:,} settings, which is my limit.")
    for emulated in paste.emulations:
        if not version.plus(-_MOST_EMULATED) <= emulated <= version.release:
            raise Refusal(
                f"A v{version.release} component won't start with `--emulated-version={emulated}`: it can "
                f"emulate no later version, and at most {_MOST_EMULATED} minors before its own."
            )
    return paste


def _checks(settings: Sequence[Setting], version: Version, catalogue: Catalogue) -> list[Check]:
    """Emulation turns back stages and locks, but brings back no gate that the binary has lost."""
    checks = check_gates(settings, version, catalogue)
    for place, found in enumerate(checks):
        emulated = found.setting.emulated
        if emulated and emulated != version.release and found.verdict in (Verdict.OK, Verdict.LOCKED):
            (checks[place],) = check_gates([found.setting], emulated, catalogue)
    return sorted(checks, key=lambda found: list(Verdict).index(found.verdict))


def _split(text: str) -> tuple[Version, str]:
    if match := _VERSION_FIRST.match(text):
        paste = text[match.end() :].removeprefix(" ")  # which is not its first line's indentation
    elif "\n" not in text and (match := _VERSION_LAST.search(text)):
        paste = text[: match.start()]
    else:
        raise Refusal("Start with the version of Kubernetes to check against." if text else "", usage=True)
    version = read_version(match["version"].rstrip("."))
    if not paste.strip():
        raise Refusal("Paste the gates after the version.", usage=True)
    return version, paste


def _require_data(version: Version, catalogue: Catalogue) -> None:
    """No verdict is better than one that rests on nothing."""
    starts = [gate.steps[0].version.release for gate in catalogue.gates if gate.steps]
    if not starts or not catalogue.latest:
        raise Refusal("I have no data on feature gates yet, so I can't check these.", suggestion="status")
    if version.release > (latest := catalogue.latest.version):
        raise Refusal(
            f"I can't check gates for v{version.release}: my data ends at v{latest}, the newest release "
            f"that I know of. A check against v{latest} finds the gates that are already removed or locked."
        )
    if version.release < min(starts):
        raise Refusal(f"I can't check gates for v{version.release}: my data starts at v{min(starts)}.")


def _check_data(found: Check) -> dict[str, Any]:
    step = found.step
    return {
        "name": found.setting.name,
        "value": found.setting.value,
        "verdict": found.verdict.value,
        "stage": step.stage.value if step else None,
        "default": step.default if step else None,
        "locked": found.locked,
        "lock_presumed": bool(step and found.locked and not step.locked),
        "documented_only": found.documented_only,
        "since": str(step.version) if step and not found.is_switch else None,
        "nearest": found.nearest or None,
        "emulated": str(found.setting.emulated) if found.setting.emulated else None,
    }
