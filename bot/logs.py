"""Log lines as text or JSON. Secrets are removed from each finished line, so no library can leak one."""

import json
import logging
import re
import sys
import threading
from datetime import UTC, datetime
from types import TracebackType
from urllib.parse import quote, quote_plus, unquote

from bot.config import Settings

HIDDEN = "[redacted]"
_SHORTEST_SECRET = 4  # Hiding every "a" would ruin the log, and give the secret away.
# Secrets that arrive while running, and so are known only by their shape. Group 1 is kept.
_SHAPES = [
    r"()(?:xox[a-z](?:\.xox[a-z])?|xapp)-(?=[\w-]{4})[\w-]+",
    r"()\b(?:syt|syr|mct|mat|mar)_[\w-]{16,}",
    r"()\b(?:gh[pousr]|github_pat)_\w{20,}",
    r"(hooks\.slack[\w.-]*+)[^\s\"'&]+",
    r"(\bBearer\s+|\bAuthorization\W+Basic\s+)[\w.~+/=-]+",
    r"(://[^\s:/@]*:)[^\s/\"']*(?=@)",
    r"""((?:token|secret|password|response_url|signature)\\?["']: *\\?["'])(?:\\.|[^"'\\])+""",
    r"((?:token|secret|password|response_url|ticket|[?&](?:api_?)?key)=)[^\s&\"']+",
]
# These report each tick, each event that they cannot validate, and each request.
_CHATTY = {"apscheduler": logging.ERROR, "nio": logging.ERROR, "httpx": logging.WARNING}
_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime"}
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]")


class Redactor:
    def __init__(self, settings: Settings) -> None:
        secrets = [
            settings.slack_bot_token,
            settings.slack_app_token,
            settings.slack_signing_secret,
            settings.slack_client_secret,
            *settings.encryption_keys,
            settings.matrix_password,
            settings.matrix_access_token,
            settings.github_token,
            *(url.partition("?")[2] for url in settings.extra_feeds),  # a private feed's key
        ]
        for url in (settings.database_url, settings.slack_api_url or "", *settings.extra_feeds):
            for match in re.finditer(r"://[^:/@]*:(.*)@|[?&]password=([^&]*)", url):
                secrets += [match[1] or match[2], unquote(match[1] or match[2] or "")]
        spellings = {
            spelling
            for secret in secrets
            if secret and len(secret) >= _SHORTEST_SECRET
            for spelling in _spellings(secret)
        }
        self._known = sorted(spellings, key=len, reverse=True)

    def __call__(self, text: str) -> str:
        for secret in self._known:
            text = text.replace(secret, HIDDEN)
        for shape in _SHAPES:
            text = re.sub(shape, rf"\1{HIDDEN}", text, flags=re.IGNORECASE)
        return text


def _spellings(secret: str) -> tuple[str, ...]:
    data = secret.encode(errors="surrogateescape")
    quoted = (quote(data, safe=""), quote_plus(data))
    return (secret, *quoted, json.dumps(secret)[1:-1], repr(secret)[1:-1], repr(data)[2:-1])


class Formatter(logging.Formatter):
    """Time, level, logger and message, then each `extra` field, then the traceback."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._json = settings.log_format == "json"
        self._redact = Redactor(settings)

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")[:-6] + "Z"
        message = self._redact(_message(record))
        trace = self._redact(self.formatException(record.exc_info)) if record.exc_info else ""
        fields = {
            name: value if isinstance(value, int | float | None) else self._redact(str(value))
            for name, value in vars(record).items()
            if name not in _STANDARD
        }
        if self._json:
            line = {
                "time": time,
                "level": record.levelname.lower(),
                "logger": record.name,
                "message": message,
            }
            return json.dumps(line | fields | ({"traceback": trace} if trace else {}))
        pairs = "".join(f" {name}={_word(value)}" for name, value in fields.items())
        text = f"{time} {record.levelname} {record.name}: {message}{pairs}\n{trace}".rstrip()
        # Indented, outside text cannot pass for a line of its own.
        return _CONTROL.sub("?", text).replace("\n", "\n    ")


def _message(record: logging.LogRecord) -> str:
    try:
        return record.getMessage()
    except (TypeError, ValueError, KeyError):  # Left to logging, the arguments would be printed as they are.
        return f"{record.msg} {record.args}"


def _word(value: object) -> str:
    return str(value) if re.fullmatch(r'[^\s"=]+', str(value)) else json.dumps(value, ensure_ascii=False)


def configure(settings: Settings, default_level: str = "warning") -> None:
    """Send all logs, warnings and uncaught errors to standard error. It can be called again."""
    level = logging.getLevelNamesMapping()[(settings.log_level or default_level).upper()]
    handler = logging.StreamHandler()
    handler.setFormatter(Formatter(settings))
    # The libraries' own debug logs hold people's messages and room keys, so they stay one level quieter.
    libraries = logging.INFO if level == logging.DEBUG else max(level, logging.WARNING)
    logging.basicConfig(level=libraries, handlers=[handler], force=True)
    logging.getLogger("bot").setLevel(level)
    for name, least in _CHATTY.items():
        logging.getLogger(name).setLevel(max(libraries, least))
    logging.captureWarnings(True)
    sys.excepthook = _log_uncaught
    threading.excepthook = lambda died: _log_uncaught(died.exc_type, died.exc_value, died.exc_traceback)


def _log_uncaught(kind: type[BaseException], error: BaseException | None, _: TracebackType | None) -> None:
    if not issubclass(kind, SystemExit | KeyboardInterrupt):
        logging.getLogger("bot").critical(
            "Uncaught error in %s", threading.current_thread().name, exc_info=error
        )
