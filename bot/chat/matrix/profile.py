"""Give the bot's account a name and a picture, where its operator has chosen none."""

import logging
from importlib.resources import files

from bot.chat.matrix.homeserver import Homeserver, Json, MatrixError

log = logging.getLogger(__name__)

NAME = "Kubernetes Release Bot"
_SECONDS = 5


async def complete_profile(server: Homeserver, user_id: str) -> None:
    """A failure holds nothing up, and the next start tries again."""

    async def put(field: str, value: str) -> None:
        await server.call("PUT", "profile", user_id, field, body={field: value}, seconds=_SECONDS)

    try:
        profile = await _profile(server, user_id)
        # Synapse fills a new account's name in with its local part.
        if profile.get("displayname") in (None, "", user_id[1:].partition(":")[0]):
            await put("displayname", NAME)
        if not profile.get("avatar_url"):
            picture = files(__package__).joinpath("avatar.png").read_bytes()
            await put("avatar_url", await server.upload(picture, "image/png", seconds=_SECONDS))
    except MatrixError as error:
        log.info("Could not set the bot's Matrix name and picture: %s", error)


async def _profile(server: Homeserver, user_id: str) -> Json:
    try:
        return await server.call("GET", "profile", user_id, seconds=_SECONDS)
    except MatrixError as error:
        if error.code == "M_NOT_FOUND":  # Some servers answer so for an empty profile.
            return {}
        raise
