"""A DM that the bot is making, or failed to make."""

import asyncio
from unittest.mock import AsyncMock, Mock

from bot.chat.matrix import membership
from bot.chat.matrix.room import Room


def requests_after_review(invited):
    room, server, jobs = Room("!new", "@k8sbot:example.org"), Mock(call=AsyncMock()), []
    lanes = Mock(add=lambda _, job: jobs.append(job))

    async def review():
        await membership.Membership(Mock(), server, {room.id: room}, Mock(), Mock(), lanes, ()).review(room)
        room.others |= invited
        for job in jobs:
            await job()

    asyncio.run(review())
    return [call.args for call in server.call.call_args_list]


def test_a_room_whose_invitation_follows_is_kept():
    assert requests_after_review({"@ada:example.org": "invite"}) == []


def test_a_room_that_stays_empty_is_left(monkeypatch):
    monkeypatch.setattr(membership, "_MAKING_SECONDS", 0)
    assert requests_after_review({}) == [("POST", "rooms", "!new", "leave")]
