"""Sign in, as the same device every time."""

import io
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace

from dotenv.parser import parse_stream

from bot.chat.matrix.authentication_service import account_page
from bot.chat.matrix.folder import DEVICE, KeyFolder
from bot.chat.matrix.homeserver import Homeserver, Json, MatrixError
from bot.model.exchange import SetupError

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Account:
    homeserver: str
    user: str  # a whole user ID, or its local part
    password: str | None = field(repr=False)
    access_token: str | None = field(repr=False)

    def owns(self, user_id: str) -> bool:
        name = self.user.lower().removeprefix("@")
        return name in (user_id[1:].lower(), user_id[1:].lower().partition(":")[0])

    def proof(self) -> Json:
        identifier = {"type": "m.id.user", "user": self.user if ":" in self.user else self.user.lstrip("@")}
        return {"type": "m.login.password", "identifier": identifier, "password": self.password}


@dataclass(frozen=True, slots=True)
class Device:
    user_id: str
    id: str


@dataclass(frozen=True, slots=True)
class Published:
    """The public keys that the homeserver holds. Each is empty where it has none."""

    device: Json
    master: Json
    self_signing: Json


async def sign_in(server: Homeserver, account: Account, folder: KeyFolder) -> Device:
    """Leaves the device's token with `server`."""
    if account.access_token:
        return await by_token(server, account, folder)
    if device := await saved_device(server, account, folder):
        if not await keys_are_lost(server, device, folder):
            return device
        log.error(
            "The Matrix key store %s is lost or damaged, so the bot signs in as a new device and cannot read "
            "what was sent to the old one. Keep that folder on a persistent volume.",
            folder.store(device.id),
        )
        await server.call("POST", "logout", body={})
    elif folder.read(DEVICE, "user_id"):
        log.warning("The bot's Matrix session has ended. It signs in again with MATRIX_PASSWORD.")
    device = await by_password(server, account)
    folder.write(DEVICE, {"user_id": device.user_id, "access_token": server.token})
    return device


async def by_token(server: Homeserver, account: Account, folder: KeyFolder) -> Device:
    remedy = "Log in again for a new token, or unset it and set MATRIX_PASSWORD."
    token = account.access_token or ""
    device = await _whose(server, token) if token.isascii() and token.isprintable() else None
    if device is None:
        raise SetupError(
            f"The homeserver refused MATRIX_ACCESS_TOKEN: it is wrong, has expired or was revoked. {remedy}"
        )
    if not account.owns(device.user_id):
        raise SetupError(f"MATRIX_ACCESS_TOKEN belongs to {device.user_id}. Set MATRIX_USER to match it.")
    if not device.id:
        raise SetupError(f"MATRIX_ACCESS_TOKEN has no device, so it cannot encrypt. {remedy}")
    if await keys_are_lost(server, device, folder):
        raise SetupError(
            f"The keys of MATRIX_ACCESS_TOKEN's device {device.id} are not in {folder.path}: the key store "
            f"was lost, or the token was copied from another client. {remedy}"
        )
    return device


async def by_password(server: Homeserver, account: Account) -> Device:
    server.token = ""
    name = {"initial_device_display_name": "k8s-release-bot"}
    try:
        answer = await with_password(account, lambda proof: server.call("POST", "login", body=proof | name))
    except MatrixError as error:
        if error.code == "M_UNRECOGNIZED" and await account_page(server):
            raise SetupError(
                "MATRIX_HOMESERVER takes no logins: it leaves them to the Matrix Authentication Service. "
                "Use the homeserver's public address, whose proxy passes them on, or set MATRIX_ACCESS_TOKEN."
            ) from None
        if error.passing:
            raise
        raise SetupError(
            f"The homeserver refused MATRIX_PASSWORD for {account.user} ({error}). Check MATRIX_USER and "
            "MATRIX_PASSWORD, or set MATRIX_ACCESS_TOKEN if the server takes no passwords."
        ) from None
    server.token = answer["access_token"]
    return Device(answer["user_id"], answer["device_id"])


async def with_password(account: Account, request: Callable[[Json], Awaitable[Json]]) -> Json:
    """Make a request that holds the proof of the password.

    Kustomize and `docker run --env-file` keep the quotes of a line in `.env`. But quotes can be part of a
    password too, and only the homeserver knows.
    """
    given = account.password or ""
    if given.lstrip().startswith(("'", '"')):
        line = next(parse_stream(io.StringIO(f"PASSWORD={given}")))
        if line.value:
            try:
                return await request(replace(account, password=line.value).proof())
            except MatrixError as error:
                if error.code != "M_FORBIDDEN":
                    raise
    return await request(account.proof())


async def saved_device(server: Homeserver, account: Account, folder: KeyFolder) -> Device | None:
    """The device of an earlier password login, if it is still signed in."""
    saved = folder.read(DEVICE, "user_id", "access_token")
    return await _whose(server, saved["access_token"]) if saved and account.owns(saved["user_id"]) else None


async def published(server: Homeserver, device: Device) -> Published:
    user = device.user_id
    keys = await server.call("POST", "keys", "query", body={"device_keys": {user: []}})
    return Published(
        keys.get("device_keys", {}).get(user, {}).get(device.id, {}),
        keys.get("master_keys", {}).get(user, {}),
        keys.get("self_signing_keys", {}).get(user, {}),
    )


async def keys_are_lost(server: Homeserver, device: Device, folder: KeyFolder) -> bool:
    public = (await published(server, device)).device.get("keys", {}).get(f"ed25519:{device.id}")
    return public is not None and public != folder.fingerprint(device.id)


async def _whose(server: Homeserver, token: str) -> Device | None:
    server.token = token
    try:
        answer = await server.call("GET", "account", "whoami")
    except MatrixError as error:
        if error.signed_out:
            return None
        raise
    return Device(answer["user_id"], answer.get("device_id") or "")
