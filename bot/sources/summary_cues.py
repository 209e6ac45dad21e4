"""What a sentence's wording says about its worth in a summary, in English and Chinese."""

import re
from functools import cached_property

LONGEST = 300

_WORD = re.compile(r"[a-z][a-z0-9]*|\d+\.\d+|(?=([\u4e00-\u9fff]{2}))")
_HAN = re.compile(r"[\u4e00-\u9fff]")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_COMMON = _words(
    "a an and are as at be by for from how in into is it its kubernetes new of on or the to v1 what why with "
    "you your kep support"
)
NEWS = _words(
    "introduces introduce introducing adds added announce announcing graduates graduated graduating "
    "graduation promotes promoted reached reaches brings now released deprecated retirement removes extends "
    "launches addressed 宣布 引入 发布 进阶 毕业 新增 推出 升级 弃用 移除"
)
PROPOSAL = _words(
    "proposes propose proposing proposal kep enhancement introduces introduce adds add aims extends extend "
    "allows allow enable enables provides provide remove removes deprecate replace expose"
)
BENEFIT = _words(
    "allows allow allowing enables enabling lets helps improves improving reduces reducing ensures prevents "
    "avoids provides providing eliminates eliminating makes making gives means unlocks unlocking benefit "
    "simplifies separates 允许 使得 帮助 提高 减少 避免 提供 能够 支持"
)
# Background, hype and chat: none of it says what changed.
FILLER = _words(
    "previously historically traditionally currently originally years landscape world journey rise "
    "imagine ever i my me similar continues evolve underscores vibrant thanks thank exciting excited "
    "milestone mission 感谢 过去"
)
STAGES = _words("alpha beta ga stable graduate graduates graduation graduated promote promoted")

_NOT_PROSE = re.compile(
    r"""
    (?:authors?|editors?|by|written\ by|posted\ by|translat\w+|作者|译者|编辑)\b\s*(?:[:：]|(?-i:[A-Z]\w+\ [A-Z]))
    | [(（\[]?(?:editor[’']?s?[’']?\ notes?|note|n\.b\.|disclaimer|warning|注意?|说明|编者按)\s*[:：]
    | this\ (?:\w+\ )?(?:article|post|blog)\ (?:is|was)\ (?:part|one\ of|a\ mirror|also|first|originally|more\ than)
    | today[’']s\ (?:guest\ )?post\ is\ (?:by|written|from)
    """,
    re.I | re.X,
)
_POINTER = re.compile(
    r"""
    \{\{|\}\}|https?://|\]\(|\]\[|<<\[|\ \|\ |^\W*(?:tbd|todo|n/a)\b
    | ^(?:see|read|check\ out|refer|please|let[’']s|let\ us|continue\ reading|stay\ tuned|here\ are|here[’']s
        |for\ (?:more|further|details)|to\ learn|note\ that|look\ no|well,|sounds?|if\ you[’']re\ eager)\b
    | \b(?:the\ following|as\ follows|below|above|read\ on|subject\ to\ change|make\ sure\ to\ read
        |let[’']s|see\ the|originally\ published|table\ of\ contents)\b
    | 如下|以下|请参|请阅
    """,
    re.X,
)
# Openings that can go without changing what the sentence says.
_LEAD_IN = re.compile(
    r"""
    (?:(?:however|but|so|and|now|today|thus|therefore|finally|fortunately|instead|additionally|furthermore
         |moreover|specifically|in\ short|in\ addition|as\ a\ result|as\ such|that\ said|to\ that\ end
         |with\ th(?:is|at)\ in\ mind|for\ th(?:is|at)\ reason|on\ behalf\ of\ [^,]{3,70}
         |to\ (?:address|solve|fix|help\ with|bridge|close)\ (?:this|that|these|those)(?:\ \w+){0,2}),\ 
      |(?:but|and)\ |that(?:[’']s|\ is)\ why\ |tl;?dr:?\ 
      |(?:we|i)(?:[’']re|\ are|[’']m|\ am)\ (?:\w+\ )?(?:excited|pleased|happy|thrilled|proud|delighted)
         \ to\ (?:announce|share)\ that,?\ 
      |(?:但是|然而|因此|所以|今天|现在)，)+
    """,
    re.I | re.X,
)
_ABOUT_ITSELF = re.compile(
    r"\bthis (?:blog ?post|blog|post|article|guide|spotlight|interview|edition|tutorial)\b|本文|这篇"
)
# "This feature" is clear under the title. A bare "This" or "These" needs the sentence before.
_OWN_SUBJECT = re.compile(
    r"this (?:new |alpha |beta )?(?:kep|proposal|enhancement|feature|release|document|doc|design|blog|post"
    r"|article|guide)\b"
)
_LEANS = re.compile(
    r"""
    ^(?:this|these|that|those|it|its|they|their|he|she|such|both|also|then|other|another|there|here|each
        |afterward|otherwise|for\ (?:example|instance)|in\ (?:other\ words|particular|contrast)|of\ those
        |the\ (?:former|latter|same|first\ step|second)|second|next|or)\b
    | \b(?:this|these|those|such)\ (?!(?:new\ |alpha\ |beta\ )?(?:kep|proposal|enhancement|feature|release
        |document|doc|design|blog|post|article|guide|spotlight|interview|edition|year|week|month|as|that)\b)
    | \b(?:this|that|these|them)[,.:]|\balso\b
    | ^(?:这|它|该|此|其)(?!篇)
    """,
    re.X,
)
_VERSION = re.compile(r"\bv?1\.\d\d?\b")
_CLAUSE_END = re.compile(r"[;:] | [-–—]+ |—|, (?=\w+ing |which |so |but |while |including |such as )|[，；]")


class Sentence:
    """One sentence, without its lead-in. The tests are lazy, since most sentences fail an early one."""

    def __init__(self, text: str) -> None:
        self.original = text
        lead_in = _LEAD_IN.match(text)
        self.text = _capitalised(text[lead_in.end() :]) if lead_in else text
        self._lower = self.text.lower()
        self.words = words_of(self._lower)

    @cached_property
    def is_statement(self) -> bool:
        """A whole sentence that says something, and does not only ask or point elsewhere."""
        return (
            len(self.words) >= 6
            and not self.text.rstrip("\"'”)").endswith(("?", "？", ":", "：", ",", ";"))
            and not self.text.startswith(("(", "（"))
            and not _POINTER.search(self._lower)
        )

    @property
    def stands_alone(self) -> bool:
        opening = _OWN_SUBJECT.match(self._lower)
        return not _LEANS.search(self._lower, opening.end() if opening else 0)

    @property
    def names_its_subject(self) -> bool:
        """Whether it opens with "This feature" or the like."""
        return bool(_OWN_SUBJECT.match(self._lower))

    @property
    def is_about_the_post(self) -> bool:
        return bool(_ABOUT_ITSELF.search(self._lower))

    @property
    def names_a_version(self) -> bool:
        return bool(_VERSION.search(self._lower))


def words_of(lower: str) -> frozenset[str]:
    """Chinese has no spaces, so its words are taken to be pairs of characters."""
    return frozenset(match[0] or match[1] for match in _WORD.finditer(lower))


def topic_of(title: str) -> frozenset[str]:
    """The stems of a title's telling words."""
    return stems(words_of(title.lower()) - _COMMON)


def stems(words: frozenset[str]) -> frozenset[str]:
    return frozenset(word[:5].removesuffix("s") for word in words)


def is_prose(paragraph: str) -> bool:
    """False for a byline, an editor's note or a disclaimer."""
    return not _NOT_PROSE.match(paragraph)


def is_chinese(text: str) -> bool:
    return bool(_HAN.search(text[-12:]))


def room_for(text: str) -> int:
    """A Chinese character says about as much as two Latin ones, and is as wide."""
    return LONGEST * 2 // 3 if is_chinese(text) else LONGEST


def finished(text: str) -> str:
    """The sentence with a full stop, and without its last clauses if it is too long."""
    stop, room = "。" if is_chinese(text) else ".", room_for(text)
    if len(text) <= room:
        return text if text.rstrip("\"'”)）").endswith((".", "!", "。", "！")) else text + stop
    cuts = (text[: end.start()] for end in _CLAUSE_END.finditer(text, room // 3, room))
    if whole := [cut for cut in cuts if cut.count("(") == cut.count(")")]:
        return whole[-1] + stop
    return text[: room - 1].rsplit(" ", 1)[0].rstrip(",;:") + "…"


def _capitalised(text: str) -> str:
    """Names such as kubectl, etcd and v1.35 keep their case."""
    first = text.partition(" ")[0]
    plain = first.replace("'", "").replace("’", "").rstrip(",").isalpha() and first.islower()
    return text[0].upper() + text[1:] if plain and not first.startswith(("kube", "etcd")) else text
