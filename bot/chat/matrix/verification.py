"""Decline requests to verify the bot. Nobody is there to compare emoji, and the asker's app would wait."""

from uuid import uuid4

from bot.chat.matrix.homeserver import Homeserver, Json

CANCEL = "m.key.verification.cancel"
_REQUEST = "m.key.verification.request"
_DECLINED = {"code": "m.user", "reason": "This is a bot, and nobody is there to compare emoji."}


def is_request(content: Json, me: str) -> bool:
    """Whether a room's message asks to verify the bot."""
    return bool(content.get("msgtype") == _REQUEST and content.get("to") == me)


def cancellation(event_id: str) -> Json:
    return _DECLINED | {"m.relates_to": {"rel_type": "m.reference", "event_id": event_id}}


def device_requests(sync: Json) -> list[Json]:
    """The requests that were sent straight to the bot's device. Older apps open with `start`."""
    return [
        event
        for event in sync.get("to_device", {}).get("events", ())
        if event.get("type") in (_REQUEST, "m.key.verification.start")
        and all(isinstance(event["content"].get(name), str) for name in ("from_device", "transaction_id"))
    ]


async def decline_device(server: Homeserver, request: Json) -> None:
    asked = request["content"]
    answer = {asked["from_device"]: _DECLINED | {"transaction_id": asked["transaction_id"]}}
    await server.call(
        "PUT", "sendToDevice", CANCEL, uuid4().hex, body={"messages": {request["sender"]: answer}}
    )
