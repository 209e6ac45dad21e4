"""One platform's thread: it starts the platform, sends what is due, and stops the platform."""

import logging
import threading
from collections.abc import Callable
from dataclasses import replace

from bot.app.health import Pulse
from bot.app.role import Role
from bot.model.exchange import Health, Platform, SetupError

log = logging.getLogger(__name__)

SendDue = Callable[[Callable[[], bool]], int]

_IDLE_SECONDS = 0.5
_STUCK_SECONDS = 300
_REST_SECONDS = 300


class Runner:
    def __init__(
        self,
        name: str,
        open_platform: Callable[[], Platform],
        sender: Callable[[Platform], SendDue],
        role: Role | None,
        fail: Callable[[SetupError], None],
    ) -> None:
        self.name = name
        self.tried = threading.Event()  # the credentials have had their first chance to be refused
        self._open = open_platform
        self._sender = sender
        self._role = role
        self._fail = fail
        self._platform: Platform | None = None
        self._refusal = ""
        self._stopping = threading.Event()
        self._pulse = Pulse(f"The {name} sender", _STUCK_SECONDS)
        self._thread = threading.Thread(target=self._run, name=f"{name}-sender", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()

    def join(self, seconds: float) -> bool:
        if self._thread.is_alive():
            self._thread.join(seconds)
        return not self._thread.is_alive()

    def connection(self) -> Health:
        if platform := self._platform:
            return platform.health()
        if self._refusal:
            return Health(alive=True, connected=False, detail=self._refusal)
        if self._role and not self._role.held:
            return Health(alive=True, connected=True, detail="left to another replica")
        return Health(alive=True, connected=False, detail="connecting")

    def sending(self) -> Health:
        if not self._thread.is_alive():
            return Health(alive=False, connected=False, detail="its thread has ended")
        health = self._pulse.health()
        return health if self._platform or not health.alive else replace(health, connected=True, detail="")

    def _run(self) -> None:
        starting_up = True
        while not self._stopping.is_set():
            if not self._must_stop():
                try:
                    self._take_turn()
                except SetupError as error:
                    if starting_up or not self._role:
                        self._fail(error)
                        self.tried.set()
                        return
                    # After a takeover, exiting would also end this replica's other work.
                    log.error("Cannot take over %s: %s", self.name, error)
                    self._refusal = str(error)
                    self._role.resign(_REST_SECONDS)
            starting_up = False
            self.tried.set()
            self._stopping.wait(_IDLE_SECONDS)

    def _take_turn(self) -> None:
        platform = self._open()
        try:
            platform.start()
            send_due = self._sender(platform)
            self._platform, self._refusal = platform, ""
            self.tried.set()
            while not self._must_stop():
                sent = 0
                with self._pulse.attempt():
                    sent = send_due(self._must_stop)
                if not sent:
                    self._stopping.wait(_IDLE_SECONDS)
        finally:
            self._platform = None
            platform.stop()

    def _must_stop(self) -> bool:
        self._pulse.beat()  # The sender asks before each row, so a long fan-out is not taken for a hang.
        return self._stopping.is_set() or (self._role is not None and not self._role.held)
