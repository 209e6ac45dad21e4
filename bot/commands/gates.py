"""`gates`: would a component start with these feature gates?"""

from collections.abc import Iterable
from typing import Any

from bot.check.gate_dependencies import Unmet
from bot.check.gate_lists import MOST_EMULATED, GateJudge, can_emulate
from bot.check.gate_settings import Fault, Setting, Unread
from bot.check.gates import Check, Verdict
from bot.check.uses import Emulation, Found, GateUse, InputFile, UseInFile
from bot.commands.pasted import LONGEST_PASTE, files_of, find_target, require_data
from bot.commands.request import Refusal, Request
from bot.model.catalogue import Catalogue
from bot.model.exchange import Reply
from bot.model.version import Version

__all__ = ["LONGEST_PASTE", "MOST_SETTINGS", "answer", "check"]

MOST_SETTINGS = 1000  # twice the gates that Kubernetes ever had


def check(request: Request) -> Reply:
    if not (target := find_target(request)):
        reason = "Start with the version of Kubernetes to check against."
        raise Refusal(reason if request.text or files_of(request) else "", usage=True)
    reply = answer(request, target.version, target.text)
    return target.saved.guard(reply) if target.saved else reply


def answer(request: Request, version: Version | None, text: str) -> Reply:
    """Without a version, the newest release."""
    catalogue, files = request.catalogue, files_of(request)
    version = version or (catalogue.latest.version if catalogue.latest else Version(1, 0))
    if not (text.strip() or files):
        raise Refusal("Paste the gates after the version.", usage=True)
    require_data(version, catalogue, "gates")
    found = _read([InputFile("", text), *(files or ())], catalogue)
    emulations = list(dict.fromkeys(one.version for one in found if isinstance(one, Emulation)))
    uses = [one for one in found if isinstance(one, GateUse)]
    _refuse_unusable(uses, emulations, version)
    outcomes = list(dict.fromkeys(outcome for _, outcome in GateJudge(version, catalogue).judge(uses)))
    checks = [one for one in outcomes if isinstance(one, Check)]
    checks.sort(key=lambda one: list(Verdict).index(one.verdict))
    faults = [one for one in outcomes if isinstance(one, Fault)]
    unread = [one for one in outcomes if isinstance(one, Unread)]
    unmet = [one for one in outcomes if isinstance(one, Unmet)]
    others = [one for one in outcomes if isinstance(one, Setting)]
    blockers = [one for one in checks if one.verdict is not Verdict.OK]
    lacking = {(one.name, one.value): one for one in unmet}
    listed = version.release in catalogue.listed
    unreadable: list[Fault | Unread] = [*faults, *unread]
    data = {
        "version": str(version),
        "gate_list": listed,
        "gates": [
            _check_data(one, lacking.get((one.setting.name, bool(one.setting.value)))) for one in checks
        ],
        "blockers": len(blockers) + len(faults) + len(unmet),
        "unreadable": [{"name": one.name or None, "text": one.text} for one in unreadable],
        "not_checked": [{"name": setting.name, "owner": setting.owner} for setting in others],
    }
    # Only kubeadm is known to have gates of its own. Any other owner is a guess from a key's name.
    doubtful = bool(unread) or (not checks and any(one.owner != "kubeadm" for one in others))
    if doubtful and not data["blockers"]:
        data["error"] = "I could not check it all."
    return request.reply(
        "gates",
        data,
        ok=not (faults or doubtful),
        version=version,
        listed=listed,
        blockers=blockers,
        accepted=[
            one for one in checks[len(blockers) :] if (one.setting.name, one.setting.value) not in lacking
        ],
        misspelt=faults,
        unmet=unmet,
        # An operator's template may know nothing of dependencies, and must not give an all-clear for that.
        faults=[*faults, *(Fault(one.name, one.summary) for one in unmet)],
        unread=unread,
        others=others,
        emulations=[emulated for emulated in emulations if emulated != version.release],
        has_more=any(isinstance(one, UseInFile) and one.name != "feature-gates" for one in found),
    )


def _read(files: Iterable[InputFile], catalogue: Catalogue) -> list[Found]:
    # The readers' patterns would slow the start of every command.
    from bot.check.read import is_live_metrics, read_file
    from bot.check.read.vocabulary import KnownNames

    vocabulary, found = KnownNames(catalogue), list[Found]()
    for file in files:
        if file.problem:
            raise Refusal(f"I can't read `{file.name}`: {file.problem}.")
        if is_live_metrics(file.text):
            raise Refusal(
                "Those are metrics. They list every gate, whether or not you set it. `check` compares them "
                "with their defaults, and `gates` takes the component's flags or configuration."
            )
        found += read_file(file, vocabulary, typed=not file.in_folder)
    return found


def _refuse_unusable(uses: list[GateUse], emulations: list[Version], version: Version) -> None:
    if not uses:
        raise Refusal(
            "I found no feature gates in that text. I read a `--feature-gates=` flag, a `featureGates:` "
            "block, or a list such as `A=true,B=false`.",
            usage=True,
        )
    if len({use.entry for use in uses if use.entry}) > MOST_SETTINGS:
        raise Refusal(f"That text has over {MOST_SETTINGS:,} settings, which is my limit.")
    for emulated in emulations:
        if not can_emulate(version, emulated):
            raise Refusal(
                f"A v{version.release} component won't start with `--emulated-version={emulated}`: it can "
                f"emulate no later version, and at most {MOST_EMULATED} minors before its own."
            )


def _check_data(found: Check, unmet: Unmet | None) -> dict[str, Any]:
    step = found.step
    return {
        "name": found.setting.name,
        "value": found.setting.value,
        "verdict": "dependency" if unmet else found.verdict.value,
        "stage": step.stage.value if step else None,
        "default": step.default if step else None,
        "locked": found.locked,
        "lock_presumed": bool(step and found.locked and not step.locked),
        "documented_only": found.documented_only,
        "since": str(step.version) if step and not found.is_switch else None,
        "nearest": found.nearest or None,
        "emulated": str(found.setting.emulated) if found.setting.emulated else None,
        "dependencies": [{"gate": gate, "needs": needed} for gate, needed in unmet.pairs] if unmet else [],
    }
