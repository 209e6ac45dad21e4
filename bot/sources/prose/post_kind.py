"""Whether a post announces a Kubernetes release, previews one, or is an ordinary post."""

import re
from collections.abc import Sequence

from bot.model.post import PostKind
from bot.model.version import VERSION_PATTERN, Version
from bot.sources.prose.glossary import glossed
from bot.sources.prose.outline import PostSection
from bot.sources.prose.stage_words import maturities, retirements

_FLAGS = re.I | re.ASCII
_RELEASE = re.compile(rf"(?:\bKubernetes|\bk8s|쿠버네티스)\s*({VERSION_PATTERN})", _FLAGS)
# "Kubernetes Removals and Major Changes In v1.27"
_RELEASE_APART = re.compile(
    rf"^Kubernetes\b.*\b(?:removals|deprecations|changes) in ({VERSION_PATTERN})", _FLAGS
)
_PREVIEW = re.compile(
    r"\b(?:sneak pe[ea]k|peek at|upcoming changes|what.s coming|what to expect|preview of Kubernetes"
    rf"|{VERSION_PATTERN}:? (?:release )?preview"
    rf"|(?:removals|deprecations|major changes) in (?:Kubernetes )?{VERSION_PATTERN})"
    r"|预览|前瞻|抢先看|先睹为快|中的(?:移除|弃用|删除)|主要变[更化]"
    r"|先行紹介|先取り|スニークピーク|미리 ?보기",
    _FLAGS,
)
_PREVIEW_OPENING = re.compile(
    r"\bplanned changes for\b|\bmay change before the (?:actual )?release\b", _FLAGS
)
_ANNOUNCEMENT_OPENING = re.compile(
    r"\brelease (?:consists|comprises|is comprised|includes|contains)\b.{0,20}\b\d+ enhancements"
    rf"|\bannounc\w+ (?:the (?:release|delivery|availability) of )?Kubernetes {VERSION_PATTERN}\s?[,.:!]"
    r"|版本.{0,8}(?:包含|包括|共有|由).{0,4}\d+ ?[项个](?:改进|增强)"
    r"|リリース.{0,8}\d+[個件]の機能|릴리스.{0,8}\d+개의 (?:개선|향상)",
    _FLAGS,
)
_ANNOUNCEMENT_HEADING = re.compile(
    r"release (?:theme|logo|team)|major themes|project velocity|availability$|发布(?:主题|团队)|主要主题"
    r"|リリースの?(?:テーマ|チーム)|릴리스 (?:테마|팀)",
    _FLAGS,
)
_INTERVIEW = re.compile(r"\binterview\b|采访|访谈", _FLAGS)
_THEME = re.compile(r"""(?:[Tt]heme(?: for [^.]{0,30})? is|主题[是为])[:： ]*["“「]([^"”」{}]{2,60})["”」]""")
_OPENING_PASSAGES = 8
_LONGEST_NAME = 6  # words
_LONGEST_LEAD_IN = 4  # words before the version, as in "What is new in Kubernetes 1.32"
_FIRST_NAMED = Version(1, 17)  # earlier titles list features after the colon


def release_in(title: str) -> Version | None:
    """The Kubernetes release that a title names. Gateway API's v1.4 is none."""
    match = _RELEASE.search(title) or _RELEASE_APART.search(title)
    version = Version.parse(match[1]) if match else None
    return version and version.release


def kind_of(title: str, sections: Sequence[PostSection]) -> PostKind:
    """The kind of a post whose title names a release."""
    match = _RELEASE.search(title)
    # A patch or a pre-release brings no features.
    if _INTERVIEW.search(title) or (match and match[1].lstrip("vV").removesuffix(".0").count(".") > 1):
        return PostKind.POST
    opening = " ".join([passage.text for part in sections[:3] for passage in part.body][:_OPENING_PASSAGES])
    if _PREVIEW.search(title) or _PREVIEW_OPENING.search(opening):
        return PostKind.PREVIEW
    if match and len(title[: match.start()].split()) > _LONGEST_LEAD_IN:
        return PostKind.POST
    headings = sum(bool(_ANNOUNCEMENT_HEADING.match(section.heading.text)) for section in sections)
    if headings > 1 or _ANNOUNCEMENT_OPENING.search(opening):
        return PostKind.ANNOUNCEMENT
    # A post on one area's progress is also laid out by stage, but its title says more than a name.
    subject = _RELEASE.sub("", title)
    named = len(subject.split()) <= _LONGEST_NAME and not maturities(subject) and not retirements(subject)
    by_stage = any(section.is_group and section.maturity and _has_features(section) for section in sections)
    return PostKind.ANNOUNCEMENT if named and by_stage else PostKind.POST


def _has_features(section: PostSection) -> bool:
    heading = glossed(section.heading.text)
    return (section.has_children or any(passage.tag == "li" for passage in section.body)) and " " in heading


def release_name(title: str, release: Version, sections: Sequence[PostSection]) -> str:
    match = _RELEASE.search(title)
    rest = title[match.end() :].strip() if match else ""
    if release < _FIRST_NAMED:
        return ""
    if rest.startswith((":", "：", "-", "–", "—")):
        name = rest[1:].strip(' "“”')
        short = re.sub(r"\s*[(（].*", "", name)
        # The brackets hold a nickname, or the Latin spelling of a name in another script.
        name = short if re.search("[A-Za-z]", short) else name
        if len(name.split()) <= _LONGEST_NAME and "{" not in name:
            return name
    themes = (_THEME.search(passage.text) for section in sections[:3] for passage in section.body)
    return next((theme[1].rstrip(".") for theme in themes if theme), "")
