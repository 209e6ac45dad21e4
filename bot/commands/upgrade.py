"""`upgrade`: what breaks, and what is gained, between two versions."""

import re
from collections.abc import Sequence
from typing import Any

from bot.answers.gate_changes import GateChange
from bot.answers.notes import gist
from bot.answers.support import Support, support
from bot.answers.upgrade import Brief, FeatureChange, Hop, plan_upgrade
from bot.commands.arguments import read_sigs, read_version, split_words
from bot.commands.request import Refusal, Request
from bot.commands.versions import support_data
from bot.model.catalogue import Catalogue
from bot.model.exchange import Reply
from bot.model.subscription import ALL
from bot.model.upgrade import ApiRemoval, Note
from bot.model.version import Version

# Arrows and ranges. A lone dash is one only before another 1.x, so that v1.31.4-eks-1 stays whole.
_RANGE = re.compile(r"[-=]*>|[→⇒⟶➡]\ufe0f?|\.{2,}|(?<=\d)-+(?=v?1\.\d\d\b)|(?<!\S)-+(?!\S)", re.I)
_FULL = frozenset({"full", "--full", "details", "detail"})
_FILLER = frozenset({"kubernetes", "k8s", "version", "cluster", "my", "in"})


def show(request: Request) -> Reply:
    catalogue = request.catalogue
    words = [word.lower() for word in split_words(_RANGE.sub(" ", request.text))]
    if catalogue.latest:
        words = [str(catalogue.latest.version) if word == "latest" else word for word in words]
    versions = [read_version(word) for word in words if _is_version(word)]
    if len(versions) != 2:
        reason = "Give two versions: the one that you run, and the one that you want." if versions else ""
        raise Refusal(reason, usage=True)
    sigs = _sigs([word for word in words if not _is_version(word) and word not in _FULL], catalogue)
    return answer(request, versions[0], versions[1], sigs, full=not _FULL.isdisjoint(words))


def answer(
    request: Request, running: Version, wanted: Version, sigs: Sequence[str] = (), *, full: bool = False
) -> Reply:
    catalogue = request.catalogue
    versions = [running, wanted]
    start, end = _ends(versions, catalogue)
    brief = plan_upgrade(catalogue, start, end, sigs)
    ends = [_support(version, request) for version in (start, end)]
    return request.reply(
        "upgrade_full" if full else "upgrade",
        _brief_data(brief, sigs, ends),
        brief=brief,
        sigs=sigs,
        supports=list({found.release.version: found for found in ends if found}.values()),
        swapped=start != versions[0],
        gist=gist,
    )


def _is_version(word: str) -> bool:
    return bool(re.match(r"v?\d", word))


def _sigs(words: Sequence[str], catalogue: Catalogue) -> tuple[str, ...]:
    # "Cluster" is filler, unless it begins the name of a SIG.
    named = "lifecycle" in words
    sigs = read_sigs(
        [word for word in words if word not in _FILLER or (named and word == "cluster")], catalogue
    )
    return () if ALL in sigs else sigs


def _ends(versions: Sequence[Version], catalogue: Catalogue) -> tuple[Version, Version]:
    if not catalogue.latest:
        raise Refusal("I have not read the release schedule yet.", suggestion="status")
    start, end = sorted(versions)
    latest = catalogue.latest.version
    if start.release > latest or (start.release == latest < end.release):
        raise Refusal(
            f"My data ends at v{latest}, the newest release that I know of, so I can't say what breaks in "
            f"v{end.release}.",
            suggestion=f"release {latest.plus(1)}",
        )
    if start == end:
        hop = f"{start} {start.plus(1)}" if start.release < latest else f"{start.plus(-1)} {start}"
        raise Refusal(f"Both versions are v{start}, so nothing changes.", suggestion=f"upgrade {hop}")
    if start.release == end.release and start.patch is None:
        # One of the two is a bare minor. After a patch it means the newest one, and before it the first.
        return (end, start) if versions[0] == end else (Version(start.major, start.minor, 0), end)
    return start, end


def _support(version: Version, request: Request) -> Support | None:
    release = request.catalogue.release_by_version.get(version.release)
    return support(release, request.now.date()) if release else None


def _brief_data(brief: Brief, sigs: Sequence[str], ends: Sequence[Support | None]) -> dict[str, Any]:
    gaps = brief.gaps
    return {
        "from": str(brief.start),
        "to": str(brief.end),
        "sigs": list(sigs),
        "support": [support_data(found) for found in ends if found],
        "complete": not gaps,
        "gaps": {
            "no_changelog": [str(version) for version in gaps.no_changelog],
            "no_patch_notes": [str(version) for version in gaps.no_patch_notes],
            "no_gate_list": [str(version) for version in gaps.no_gate_list],
            "no_gates": gaps.no_gates,
            "no_api_guide": gaps.no_api_guide,
            "not_out": [str(version) for version in gaps.not_out],
        },
        "hops": [_hop_data(hop) for hop in brief.hops],
        "outside_sigs": [_hop_data(hop) for hop in brief.hidden] if sigs else [],
        "announced_api_removals": [_removal_data(removal) for removal in brief.announced],
    }


def _hop_data(hop: Hop) -> dict[str, Any]:
    return {
        "from": str(hop.start),
        "to": str(hop.end),
        "urgent": [_note_data(note) for note in hop.urgent],
        "api_removals": [_removal_data(removal) for removal in hop.api_removals],
        "api_removal_notes": [_note_data(note) for note in hop.api_removal_notes],
        "removed_features": [_feature_data(change) for change in hop.removed_features],
        "removed_gates": [_gate_data(change) for change in hop.removed_gates],
        "locked_gates": [_gate_data(change) for change in hop.locked_gates],
        "flipped_gates": [_gate_data(change) for change in hop.flipped_gates],
        "deprecations": [_note_data(note) for note in hop.deprecations],
        "deprecated_gates": [_gate_data(change) for change in hop.deprecated_gates],
        "deprecated_features": [_feature_data(change) for change in hop.deprecated_features],
        "usable": [_feature_data(change) for change in hop.usable],
        "security_fixes": [{"version": str(fix.version), **_note_data(fix.note)} for fix in hop.fixes],
    }


def _note_data(note: Note) -> dict[str, Any]:
    return {"text": note.text, "sigs": list(note.sigs), "url": note.url}


def _removal_data(removal: ApiRemoval) -> dict[str, Any]:
    return {
        "release": str(removal.release),
        "api_versions": list(removal.api_versions),
        "kinds": list(removal.kinds),
        "replacement": removal.replacement,
        "url": removal.url,
    }


def _gate_data(change: GateChange) -> dict[str, Any]:
    return {
        "name": change.name,
        "stage": change.after.stage.value,
        "default": change.after.default,
        "default_before": change.before.default if change.before else None,
        "kep": change.feature.kep if change.feature else None,
        "sigs": list(change.sigs),
    }


def _feature_data(change: FeatureChange) -> dict[str, Any]:
    feature, step = change.feature, change.step
    return {
        "kep": feature.kep,
        "title": feature.title,
        "sig": feature.sig,
        "stage": step.stage.value,
        "default": step.default,
    }
