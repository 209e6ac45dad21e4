"""`gates`: would a component start with these feature gates?"""

import re
from typing import Any

from bot.catalogue.gate_check import Check, Verdict, check_gates, spellings
from bot.catalogue.gate_settings import read_paste
from bot.commands.arguments import read_version
from bot.commands.request import Refusal, Request
from bot.model.catalogue import Catalogue
from bot.model.exchange import Reply
from bot.model.version import Version

LONGEST_PASTE = 100_000  # characters; the desk refuses more
MOST_SETTINGS = 1000  # twice the gates that Kubernetes ever had

_VERSION = r"[`'\"]*(?P<version>v?\d+\.\d+(?:\.\w+)?(?:[-+]\w[\w.+-]*)?)[`'\"]?"
_VERSION_FIRST = re.compile(rf"\s*(?:(?:in|for|on) +)?{_VERSION}[:,]?(?![\w.])", re.I)
_VERSION_LAST = re.compile(rf"\s(?:(?:in|for|on) +)?{_VERSION}$", re.I)


def check(request: Request) -> Reply:
    catalogue = request.catalogue
    version, text = _split(request.text)
    _require_data(version, catalogue)
    names = spellings(catalogue)
    paste = read_paste(text, lambda name: name.lower() in names)
    if not (paste.settings or paste.faults or paste.has_list):
        raise Refusal(
            "I found no feature gates in that text. I read a `--feature-gates=` flag, a `featureGates:` "
            "block, or a list such as `A=true,B=false`.",
            usage=True,
        )
    if len(paste.settings) + len(paste.faults) > MOST_SETTINGS:
        raise Refusal(f"That text has over {MOST_SETTINGS:,} settings, which is my limit.")
    checks = check_gates((setting for setting in paste.settings if not setting.owner), version, catalogue)
    others = [setting for setting in paste.settings if setting.owner]
    blockers = [found for found in checks if found.verdict is not Verdict.OK]
    listed = version.release in catalogue.listed
    data = {
        "version": str(version),
        "gate_list": listed,
        "gates": [_check_data(found) for found in checks],
        "blockers": len(blockers) + sum(not fault.is_placeholder for fault in paste.faults),
        "unreadable": [{"name": fault.name or None, "text": fault.text} for fault in paste.faults],
        "not_checked": [{"name": setting.name, "owner": setting.owner} for setting in others],
    }
    return request.reply(
        "gates",
        data,
        ok=not paste.faults,
        version=version,
        listed=listed,
        blockers=blockers,
        accepted=checks[len(blockers) :],
        faults=paste.faults,
        others=others,
    )


def _split(text: str) -> tuple[Version, str]:
    if match := _VERSION_FIRST.match(text):
        paste = text[match.end() :]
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
    }
