"""What a release did to features and gates, as lines."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.digest import weight
from bot.digest.features import about, about_gate, at_stage, ranked, setting
from bot.digest.gates import gate_lists
from bot.digest.line import Line, Mark, Part, Section
from bot.digest.reader import Reader
from bot.digest.releases import warnings_of
from bot.model.catalogue import Catalogue
from bot.model.change import FeatureNews, GateDefault, GateEvent, GateLocked, GateRemoved, Shipped
from bot.model.post import Mention, PostKind
from bot.model.version import RETIREMENTS, Stage, Version

_LAST_STAGES = (Stage.STABLE, *RETIREMENTS)


def stage_lines(changes: Sequence[FeatureNews], reader: Reader) -> Iterator[Line]:
    """A gate's new default or lock is told with its feature's new stage, if it has one."""
    gates = {(type(one), one.gate, one.version): one for one in changes if isinstance(one, GateEvent)}
    told: set[str] = set()  # features whose line stands for the locks of all their gates
    for change in (one for one in changes if isinstance(one, Shipped)):
        if not change.kep and (GateRemoved, change.gate, change.version) in gates:
            continue  # A gate with no KEP has told its whole story once it is listed as removed.
        line = _shipped(change, reader.catalogue)
        flip = gates.pop((GateDefault, change.gate, change.version), None)
        # A bare name is not sure of a place, so its lock stays in the list of locks.
        lock = None if line.bare else gates.pop((GateLocked, change.gate, change.version), None)
        told.update(change.features[:1] * (change.stage in _LAST_STAGES and not line.bare))
        line = replace(line, setting="on" if flip.default else "off") if flip else line
        if isinstance(lock, GateLocked) and not lock.presumed:
            line = replace(line, setting="locked-on" if lock.default else "locked-off")
        if (GateLocked, change.gate, change.version) in gates:
            line = replace(line, weight=weight.TRIVIA)
        elif lock or (flip and not _is_new(flip, reader.catalogue)):  # It is then more than a bare name.
            line = replace(line, weight=max(line.weight, weight.WORTH_SENDING))
        # Whoever only watches a feature gets no release, and still needs its notes on that feature.
        notes = (
            one for one in warnings_of(change.version, reader.catalogue) if one.feature == line.feature != ""
        )
        yield from (reader.placed(one, change) for one in (line, *notes))
    for one in gates.values():
        if isinstance(one, GateDefault) and (GateLocked, one.gate, one.version) not in gates:
            yield reader.placed(_new_default(one, reader.catalogue), one)
    ended = (one for one in gates.values() if isinstance(one, GateRemoved) or one.features[0] not in told)
    yield from gate_lists((one for one in ended if not isinstance(one, GateDefault)), reader)


def _shipped(change: Shipped, catalogue: Catalogue) -> Line:
    feature = catalogue.feature_by_id.get(change.features[0])
    line = Line(
        Section(Part.SHIPPED, change.version), weight.SHIPPED[change.stage], change.title, form="shipped"
    )
    line = replace(line, setting=setting(change.stage, change.default), unconfirmed=change.unconfirmed)
    if not feature or not feature.kep or change.in_part:
        line = replace(line, url=change.url, weight=line.weight - weight.GATE_ALONE)
        line = about_gate(line, change.gate, catalogue) if change.gate else line
        line = at_stage(line, None, change.stage, change.version)
        if change.stage is Stage.DEPRECATED:  # A gate's own deprecation changes nothing yet.
            return replace(line, mark=None, bare=True, weight=weight.TRIVIA)
        return line if line.detail or line.is_warning else replace(line, weight=weight.TRIVIA)
    # The release team's own choice of what to write about breaks ties.
    mention = _announced(catalogue).get((feature.kep, change.version), Mention("", None, None))
    line = at_stage(about(line, feature), feature, change.stage, change.version)
    worth = line.weight + 2 * bool(mention.summary) + 8 * bool(line.label)
    worth += weight.HIGHLIGHT * mention.highlight - weight.OFF * (line.setting == "off")
    line = ranked(replace(line, weight=min(worth, weight.URGENT - 1)), catalogue)
    if change.unconfirmed:
        mark = line.mark if line.is_warning else None
        return replace(line, weight=weight.TRIVIA, mark=mark)
    if f"“{feature.title}”" in feature.retires:  # Its title names the new behaviour, and not what goes.
        return replace(line, form="changed", label="behaviour", setting="")
    return replace(line, name=feature.retires, setting="") if feature.retires else line


def _new_default(event: GateDefault, catalogue: Catalogue) -> Line:
    line = Line(Section(Part.SHIPPED, event.version), weight.NEW_DEFAULT, "", event.url, "default")
    line = replace(line, version=event.version, setting="on" if event.default else "off")
    line = about_gate(line, event.gate, catalogue)
    if event.version.patch:  # It reaches people who expect no change.
        line = replace(line, section=Section(Part.ATTENTION), weight=weight.URGENT)
        return replace(line, mark=Mark.BREAKS, label="patched")
    is_its_features = line.name.startswith("`") and _is_new(event, catalogue)
    return replace(line, weight=weight.TRIVIA) if is_its_features else line


def _is_new(event: GateEvent, catalogue: Catalogue) -> bool:
    gate = catalogue.gate_by_name.get(event.gate)
    return bool(gate and not gate.at(event.version.plus(-1)))


def _announced(catalogue: Catalogue) -> dict[tuple[int | None, Version | None], Mention]:
    posts = (post for post in catalogue.posts if post.kind is PostKind.ANNOUNCEMENT)
    return catalogue.derived(
        _announced,
        lambda: {(one.kep, post.release): one for post in posts for one in reversed(post.mentions)},
    )
