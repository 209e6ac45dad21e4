"""Tell a command from the rest of a room's talk."""

import re
from collections.abc import Iterable, Mapping
from itertools import dropwhile
from typing import Any
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser

# Element keeps a leading slash for its own commands, but other clients let it through.
_PREFIX = re.compile(r"(`*)\s*[!/]k8s(?:[:,]?\s+|[:,]?\1$)", re.IGNORECASE)
_EVENT_ID = re.compile(r"\$[!-~]{1,254}")
_QUOTED = re.compile(r"(?:>.*\n)+\n")
_PERMALINK = "https://matrix.to/#/"
_GREETING = r"(?:(?:hi|hey|hello|yo|ok|okay|please|(?:good )?(?:morning|afternoon|evening))[\s,!]+)??"
_THANKS = re.compile(r"(?:many )?(?:thanks|thank you|thx|cheers)\b", re.IGNORECASE)


def command_in(
    content: Mapping[str, Any], user_id: str, display_name: str, *, direct: bool, replies_to_bot: bool = False
) -> str | None:
    """The command without its prefix or mention, or None if the message is not one for the bot."""
    body, relation = content.get("body"), _mapping(content.get("m.relates_to"))
    # Bots speak in notices, so answering one could start a loop. An edit's own body is only a fallback.
    if content.get("msgtype") != "m.text" or not isinstance(body, str) or is_edit(content):
        return None
    if "m.in_reply_to" in relation and (quoted := _QUOTED.match(body)):
        body = body[quoted.end() :]
    body = "".join(dropwhile(lambda character: not character.isprintable(), body)).strip()
    if (command := _after_prefix(body)) is not None:
        return command
    if (rest := _beside_mention(body, content, user_id, display_name)) is not None:
        if _THANKS.match(rest):
            return None
        return rest if (command := _after_prefix(rest)) is None else command
    if replies_to_bot and not _THANKS.match(body) and not _mentions_others(content, user_id):
        return body
    return body if direct else None


def is_edit(content: Mapping[str, Any]) -> bool:
    return _mapping(content.get("m.relates_to")).get("rel_type") == "m.replace"


def edit_in(content: Mapping[str, Any]) -> tuple[str, Mapping[str, Any]] | None:
    """The ID of the message that this one edits, and its new content."""
    original = _event_id(content.get("m.relates_to"))
    return (original, _mapping(content.get("m.new_content"))) if original and is_edit(content) else None


def replied_to(content: Mapping[str, Any]) -> str | None:
    """A thread's messages each name the one before, for clients that lack threads. That is no reply."""
    relation = _mapping(content.get("m.relates_to"))
    return None if relation.get("is_falling_back") else _event_id(relation.get("m.in_reply_to"))


def thread_of(content: Mapping[str, Any]) -> str | None:
    relation = _mapping(content.get("m.relates_to"))
    root = relation.get("event_id")
    return root if relation.get("rel_type") == "m.thread" and isinstance(root, str) else None


def _event_id(relation: object) -> str | None:
    found = _mapping(relation).get("event_id")
    return found if isinstance(found, str) and _EVENT_ID.fullmatch(found) else None


def _after_prefix(body: str) -> str | None:
    found = _PREFIX.match(body)
    return body[found.end() :].removesuffix(found[1]).rstrip() if found else None


def _beside_mention(body: str, content: Mapping[str, Any], user_id: str, display_name: str) -> str | None:
    """What follows an opening mention, or leads up to a closing one. One in mid-sentence is just talk."""
    local_part = user_id[1:].partition(":")[0]
    pills = _pills(content, user_id)
    names = _any_of([local_part, display_name, *pills])
    address = _any_of([user_id, user_id.replace("@", "%40").replace(":", "%3A")])
    link = rf"\[[^\]\n]{{0,255}}\]\(https://matrix\.to/#/{address}\)"
    end = r"(?![\w-]|[.:]\w)"
    if pills or _is_listed(content, user_id):
        mention = rf"(?:{link}|(?<![\w-])(?:{address}|@?{names}){end})"
        opening = rf"{mention}[:,]?"
        closing = re.search(rf"{mention}[\s:.!?]*\Z", body, re.IGNORECASE)
    else:
        # Typed by hand, a name counts only as a form of address: "k8sbot is down" is not one.
        opening = rf"(?:{address}|@{names}){end}[:,]?|{names}[:,](?!\S)"
        closing = None
    if found := re.match(rf"{_GREETING}(?:{opening})", body, re.IGNORECASE):
        return body[found.end() :].strip()
    return body[: closing.start()].rstrip().removesuffix(",") if closing else None


def _pills(content: Mapping[str, Any], user_id: str) -> list[str]:
    """The names under which the message links to the bot, outside any quoted message."""
    return [name for user, name in _linked_people(content) if user == user_id][:3]


def _linked_people(content: Mapping[str, Any]) -> list[tuple[str, str]]:
    html = content.get("formatted_body")
    if not isinstance(html, str) or "matrix.to" not in html:
        return []
    links = LexborHTMLParser(html).css("a[href]:not(mx-reply a)")
    found = ((unquote(link.attributes["href"] or ""), link.text()) for link in links)
    return [(url.removeprefix(_PERMALINK), name) for url, name in found if url.startswith(f"{_PERMALINK}@")]


def _mentions_others(content: Mapping[str, Any], user_id: str) -> bool:
    """People reply to a digest to point a colleague at it."""
    mentions = _mapping(content.get("m.mentions"))
    listed = mentions.get("user_ids")
    named = [*(listed if isinstance(listed, list) else ()), *(user for user, _ in _linked_people(content))]
    return bool(mentions.get("room")) or any(user != user_id for user in named)


def _is_listed(content: Mapping[str, Any], user_id: str) -> bool:
    # A reply lists the author of what it answers, whatever it says.
    listed = _mapping(content.get("m.mentions")).get("user_ids")
    return not replied_to(content) and isinstance(listed, list) and user_id in listed


def _any_of(names: Iterable[str]) -> str:
    longest_first = sorted(filter(None, names), key=len, reverse=True)
    return f"(?:{'|'.join(map(re.escape, longest_first))})"


def _mapping(value: object) -> Mapping[str, Any]:
    """The server does not check a message's content, so any field can hold anything."""
    return value if isinstance(value, dict) else {}
