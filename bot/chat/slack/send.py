"""Post messages, and find out whether a doubtful one arrived."""

import logging
import re
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta
from time import monotonic

from bot.chat.slack.api import POST_SECONDS, Api, Failure
from bot.chat.slack.render import render, render_bare
from bot.chat.slack.spans import Json
from bot.message import Message
from bot.model.exchange import Delivery, Outcome, Result

log = logging.getLogger(__name__)

NO_UNFURLS = {"unfurl_links": False, "unfurl_media": False}

_EVENT_TYPE = "k8sbot_delivery"
_ABOUT_THE_THREAD = re.compile("thread|cannot_reply")  # in an error code
# Slack may still be working on a request that we gave up on, so an early look proves nothing.
_SETTLING = timedelta(seconds=10)
# If history stays unreadable for this long, a possible repeat is better than no news.
_PATIENCE = timedelta(hours=1)
_CLOCK_SKEW = timedelta(minutes=5)
_HISTORY_PAGES = 3
# Giving up on a slow answer risks a repeat. With four look-ups before it, this fits the outbox's 30 s lease.
_DELIVERY_SECONDS = 20
# Slack takes about one post a second in a channel, so an older one cannot be the cause of a 429.
_JUST_NOW = timedelta(seconds=2)


def post_message(
    api: Api, message: Message, prefix: str, method: str, fields: Json, seconds: int = POST_SECONDS
) -> str:
    """Returns the message's reference. If Slack refuses its form, it goes out in a simpler one."""
    deadline = monotonic() + seconds
    try:
        sent = api.post(method, seconds, **render(message, prefix), **NO_UNFURLS, **fields)
    except Failure as failure:
        simpler = simpler_form(failure, message, prefix, fields)
        sent = api.post(method, max(1, round(deadline - monotonic())), **simpler, **NO_UNFURLS)
    return f"{sent.get('channel', fields['channel'])}/{sent.get('ts', '')}"


def simpler_form(failure: Failure, message: Message, prefix: str, fields: Json) -> Json:
    """What to send in place of a message that Slack refused. Raises the failure if no form would help."""
    if fields.get("thread_ts") and _ABOUT_THE_THREAD.search(failure.code):
        # Waiting would not open the thread, and would hold up all later news for this channel.
        form, dropped = render, "thread_ts"
    elif failure.result is not Result.REJECTED:
        raise failure
    elif "metadata" in failure.code:
        form, dropped = render, "metadata"
    else:
        form, dropped = render_bare, None
    log.warning("Slack refused a message (%s); sending it in a simpler form", failure)
    return form(message, prefix) | {name: value for name, value in fields.items() if name != dropped}


class Courier:
    """Sends the outbox's rows. A reference is "conversation/timestamp"."""

    def __init__(self, api: Api, prefix: str, clock: Callable[[], datetime]) -> None:
        self._api = api
        self._prefix = prefix
        self._clock = clock
        self._last_try: tuple[str, datetime] | None = None  # where, and when it ended

    def send(self, delivery: Delivery) -> Outcome:
        if delivery.doubtful_since and (settled := self._settle(delivery, delivery.doubtful_since)):
            return settled
        channel, thread = _address(delivery)
        metadata = {"event_type": _EVENT_TYPE, "event_payload": {"key": delivery.key}}
        fields = {"channel": channel, "thread_ts": thread, "metadata": metadata}
        again = self._just_tried(delivery.destination.id)
        try:
            reference = post_message(
                self._api, delivery.message, self._prefix, "chat.postMessage", fields, _DELIVERY_SECONDS
            )
        except Failure as failure:
            # A 429 does not say which limit was met. Straight after a try at the same place, take it for
            # the channel's. If it was the workspace's, the next destination shows that.
            if failure.code in ("ratelimited", "rate_limited") and again:
                return replace(failure.outcome, result=Result.RETRY)
            return failure.outcome
        finally:
            self._last_try = delivery.destination.id, self._clock()
        return Outcome(Result.SENT, reference)

    def _just_tried(self, destination: str) -> bool:
        if self._last_try is None:
            return False
        where, when = self._last_try
        return where == destination and abs(self._clock() - when) < _JUST_NOW

    def _settle(self, delivery: Delivery, since: datetime) -> Outcome | None:
        """None means that the message should be sent again."""
        now = self._clock()
        try:
            if reference := self._find(delivery, since):
                return Outcome(Result.SENT, reference)
        except Failure as failure:
            if not failure.passing or now - since > _PATIENCE:
                return None  # most often, the history scopes were not granted
            return Outcome(
                Result.RETRY, retry_after=failure.retry_after, reason=f"reading history: {failure}"
            )
        age = now - (delivery.last_doubt or since)
        if timedelta(0) <= age < _SETTLING:
            wait = (_SETTLING - age).total_seconds()
            return Outcome(Result.RETRY, retry_after=wait, reason="the last attempt may yet arrive")
        return None

    def _find(self, delivery: Delivery, since: datetime) -> str | None:
        channel, thread = _address(delivery)
        if delivery.destination.direct and not thread:
            channel = self._api.ask("conversations.open", users=channel).get("channel", {}).get("id", channel)
        cursor = None
        for _ in range(_HISTORY_PAGES):
            page = self._api.ask(
                "conversations.replies" if thread else "conversations.history",
                channel=channel,
                ts=thread,
                oldest=f"{(since - _CLOCK_SKEW).timestamp():.6f}",
                include_all_metadata=True,
                limit=500,
                cursor=cursor,
            )
            for message in page.get("messages", ()):
                if message.get("metadata", {}).get("event_payload", {}).get("key") == delivery.key:
                    return f"{channel}/{message['ts']}"
            if not (cursor := page.get("response_metadata", {}).get("next_cursor")):
                break
        return None


def _address(delivery: Delivery) -> tuple[str, str | None]:
    """A user's ID serves as a channel, which spares a fan-out the low rate limit of conversations.open."""
    channel, _, thread = (delivery.thread or "").rpartition("/")
    return channel or delivery.destination.id, thread or None
