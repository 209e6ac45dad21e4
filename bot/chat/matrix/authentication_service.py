"""Homeservers that leave logins to the Matrix Authentication Service, as matrix.org does.

There a password cannot authorise new cross-signing keys. The account's owner approves them on a web page.
"""

from bot.chat.matrix.homeserver import Homeserver, MatrixError

_RESET = "org.matrix.cross_signing_reset"


async def account_page(server: Homeserver) -> str | None:
    """Where the service lets people manage their accounts. None if the homeserver does its own logins."""
    try:
        metadata = await server.call("GET", "auth_metadata", version="v1")
    except MatrixError as error:
        if error.status in (0, 429) or error.status >= 500:
            raise
        return None
    return _web_address(metadata.get("account_management_uri") or metadata.get("issuer"))


async def approval_page(server: Homeserver) -> str | None:
    """Where a new identity would have to be approved, found without asking for one."""
    page = await account_page(server)
    return page and f"{page}?action={_RESET}"


def approval_page_in(refusal: MatrixError) -> str | None:
    stages = refusal.body.get("params") or {}
    return _web_address((stages.get("m.oauth") or stages.get(_RESET) or {}).get("url"))


def how_to_approve(page: str) -> str:
    return f"Open {page} in a browser, sign in as the bot, and approve the reset."


def _web_address(value: object) -> str | None:
    is_one = isinstance(value, str) and value.startswith(("https://", "http://")) and value.isprintable()
    return str(value) if is_one else None
