"""What a post holds, as its own headings tell it."""

import re
from collections.abc import Iterable, Iterator, Sequence

from bot.sources.prose.outline import PostSection
from bot.sources.prose.stage_words import stated_stage
from bot.summary import Contents
from bot.summary.sentence import STAGES, topic_of, words_of

_FEWEST = 3
_LONGEST = 80  # characters
_NUMBER = re.compile(r"^(?:step |part |KEP-)?\d+[.:)] ", re.I)
_ROUND_UP = re.compile(r"\d\.\d|\b(?:new|highlights)\b", re.I)
_OWN_RELEASE = re.compile(r"(?!.*Kubernetes)(?:[\w-]+ ){1,4}v?\d+\.\d[\w.-]*(?::|$)")  # "Gateway API v1.6: …"
_NEW = re.compile(
    r"(?:\S+ ){0,3}(?:features|graduations?|additions|highlights|new changes|what.s new)\b", re.I
)
# What stands under such a heading is not the post's matter. Plans, above all, must not pass for news.
_APART = re.compile(
    r"\b(?:next|future|ahead|roadmap|upcoming|plans|background|motivation|introductions?|conclusions?|summary"
    r"|closing|final|wrap\w*|takeaways?|involved|contribut\w+|feedback|thanks?|acknowledg\w+|references|links"
    r"|reading|(?:learn|find out) more|try\w*|started|quick ?start|prerequisites|examples?|demo|dr)\b"
    r"|^related|release team",
    re.I,
)
# Any post could have these: a question, or a step of the usual argument.
_STOCK = re.compile(
    r"(?:what|why|how|where|who|about|let.s|an? (?:\w+ ){0,2}(?:note|bit|refresher)|other|everything)\b"
    r"|.*[?!？…:]$|(?-i:(?:The |Our )?[A-Z]?[a-z]+)$",
    re.I,
)


def read_contents(title: str, sections: Sequence[PostSection]) -> Contents | None:
    """`sections` are a whole outline."""
    root, *rest = sections
    own = [section for section in rest if not _is_apart(section)]
    if _ROUND_UP.search(title) and len(names := tuple(_features(own))) >= _FEWEST:
        return Contents(names, are_features=True)
    top = [section for section in own if section.parent is root]
    texts = [section.heading.text for section in top]
    if len(names := tuple(_NUMBER.sub("", text) for text in texts if _NUMBER.match(text))) >= _FEWEST:
        return Contents(names, lead=True)
    # A post on one feature's new stage has headings for its steps, which say less than its sentences.
    if stated_stage(title):
        return None
    names = _telling(title, top)
    if _OWN_RELEASE.match(title) and len(names) > 1:
        return Contents(names, lead=True)
    if len(names) < _FEWEST:
        names = _telling(title, (one for one in own if one.parent is root or one.parent in top))
    return Contents(names) if len(names) >= _FEWEST else None


def _is_apart(section: PostSection | None) -> bool:
    return bool(section and (_APART.search(section.heading.text) or _is_apart(section.parent)))


def _features(sections: Iterable[PostSection]) -> Iterator[str]:
    """Under a heading such as "New features": the headings, or else the links that open paragraphs."""
    for section in sections:
        group = section if not section.has_children and _is_new(section) else section.parent
        if not group or not _is_new(group):
            continue
        if group is section:
            linked = (
                part for part in section.body if part.links and part.text.startswith(part.links[0].text)
            )
            names = [part.links[0].text for part in linked]
        else:
            names = [] if section.is_group or _is_new(section) else [section.heading.text]
        # An experiment must not pass for part of what the title calls stable.
        stage = "experimental" if "experimental" in group.heading.text.lower() else group.maturity
        for name in (name for name in names if name and not (" " in name and _STOCK.match(name))):
            stated = words_of(name.lower()) & {*STAGES, "experimental"}
            yield f"{name} ({stage})" if stage and not stated else name


def _is_new(section: PostSection) -> bool:
    return bool(_NEW.match(section.heading.text)) and not section.retirements


def _telling(title: str, sections: Iterable[PostSection]) -> tuple[str, ...]:
    topic = topic_of(title)
    names = (_NUMBER.sub("", section.heading.text) for section in sections)
    return tuple(
        one for one in names if len(one) <= _LONGEST and not _STOCK.match(one) and topic_of(one) - topic
    )
