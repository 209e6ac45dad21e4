"""What a digest says of a feature or a gate: its name, and the best sentence on what it does."""

from collections import Counter
from dataclasses import replace

from bot.digest import weight
from bot.digest.line import Line, Mark
from bot.model.catalogue import Catalogue
from bot.model.feature import Feature, Gate
from bot.model.post import PostKind
from bot.model.version import RETIREMENTS, Stage, Version
from bot.summary import shortened

# Characters. A phone shows about forty to the row.
_SENTENCE, _LONGEST = 170, 300
_SAYS_IT_ALL = 5  # words, in a name


def about(line: Line, feature: Feature | None) -> Line:
    """The line, named for the feature, over its sentence."""
    if not feature:
        return line
    name = f"`{feature.name}`" if feature.name in feature.gates and not feature.kep else feature.name
    url = line.url or (f"https://kep.k8s.io/{feature.kep}" if feature.kep else feature.url)
    return _explained(replace(line, name=name, url=url, feature=feature.id), feature)


def about_gate(line: Line, gate: str, catalogue: Catalogue) -> Line:
    if owner := owner_of(gate, catalogue):
        return about(line, owner)
    known = catalogue.gate_by_name.get(gate)
    line = replace(
        line, name=f"`{gate}`", feature=gate, adds_to=next(iter(known.features), "") if known else ""
    )
    return _explained(line, known) if known else replace(line, bare=True)


def _explained(line: Line, subject: Feature | Gate) -> Line:
    line = replace(line, detail=subject.line, credits=(*line.credits, subject.line_credit))
    return replace(line, bare=line.name.startswith("`") and not subject.line)


def ranked(line: Line, catalogue: Catalogue) -> Line:
    """A feature weighs more if people write about it, and less if the line cannot say what it does."""
    posts = catalogue.derived(ranked, lambda: _posts_by_kep(catalogue))[line.feature]
    if line.detail or line.is_warning or line.stage in RETIREMENTS or len(line.name.split()) >= _SAYS_IT_ALL:
        more = min(posts + bool(posts), weight.MOST_RENOWN)
        return replace(
            line, weight=min(line.weight + more, max(line.weight, weight.URGENT - 1)) - (not line.detail)
        )
    # Nobody knows a new feature by its name yet.
    is_new = line.stage is Stage.ALPHA or line.form in ("added", "new") or line.form.startswith("proposed")
    worth = max(weight.WORTH_SENDING, line.weight - weight.UNEXPLAINED)
    return replace(line, weight=worth, bare=line.bare or is_new)


def _posts_by_kep(catalogue: Catalogue) -> Counter[str]:
    own = (kep for post in catalogue.posts if not post.mentions for kep in post.keps[:1])
    spotlit = (one.kep for post in catalogue.posts for one in post.mentions if one.highlight)
    previews = (post for post in catalogue.posts if post.kind is PostKind.PREVIEW)
    leading = [next((one.kep for one in post.mentions if not one.breaking), None) for post in previews]
    return Counter(map(str, (*own, *spotlit, *leading * 3)))


def is_experimental(feature: Feature) -> bool:
    """No cluster has it unless someone turned it on."""
    step = feature.current
    return not feature.retires and (not step or step.stage is Stage.ALPHA or step.default is False)


def at_stage(line: Line, feature: Feature | None, stage: Stage, version: Version) -> Line:
    """With its mark, and with what a release post says that this very step may break."""
    cautions = feature.cautions if feature else ()
    caution = next((one.text for one in cautions if one.version == version), "")
    mark = Mark.BREAKS if caution or stage in RETIREMENTS else Mark.STABLE if stage is Stage.STABLE else None
    label = "caution" if caution and stage not in RETIREMENTS else ""
    return replace(line, stage=stage, version=version, mark=mark, label=label, detail=caution or line.detail)


def short(sentence: str) -> str:
    """Rather a little long than cut in the middle of a clause."""
    cut = shortened(sentence, _SENTENCE)
    return shortened(sentence, _LONGEST) if cut.endswith("…") else cut


def setting(stage: Stage | None, default: bool | None) -> str:
    """Only what a reader would not assume: alpha is off, and stable is on."""
    if default is None or (stage, default) in ((Stage.ALPHA, False), (Stage.STABLE, True)):
        return ""
    return "on" if default else "off"


def owner_of(gate: str, catalogue: Catalogue) -> Feature | None:
    """The feature, if this gate's history is its own. A side gate can move without it."""
    known = catalogue.gate_by_name.get(gate)
    feature = catalogue.feature_by_id.get(known.features[0]) if known and known.features else None
    return feature if feature and gate in feature.follows else None


def subject_of(gate: str, catalogue: Catalogue) -> str:
    """The `feature` of a line about this gate."""
    return feature.id if (feature := owner_of(gate, catalogue)) else gate
