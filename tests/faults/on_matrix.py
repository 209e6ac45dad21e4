"""The fault run's subscribers on a real Synapse, which the bot reaches through the proxy."""

from collections import Counter
from dataclasses import dataclass
from itertools import cycle
from typing import ClassVar

from bot.chat.matrix.courier import MARK, transaction_id
from bot.chat.matrix.room import person, place
from tests.chat.matrix.person import Person
from tests.slack_standin import DROP_AFTER, DROP_BEFORE, Error, RateLimit, Status
from tests.synapse import PASSWORD, eventually


@dataclass(frozen=True)
class Heard:
    """A message, in the audit's terms. One that its reader cannot decrypt has no text."""

    key: str
    text: str
    ts: str
    thread_ts: str | None


class OnMatrix:
    """The bot takes the data folders in turn. With two, each restart is a takeover by another device."""

    FAULTS: ClassVar = {
        RateLimit(1): "429",
        Status(502): "5xx",
        Status(503, accepted=True): "5xx",
        Error("M_UNKNOWN", accepted=True): "5xx",
        DROP_BEFORE: "dropped",
        DROP_AFTER: "dropped",
    }

    def __init__(self, synapse, proxy, folders):
        self.id = synapse.new_user("k8sbot")
        self._synapse, self._proxy, self._folders = synapse, proxy, cycle(folders)
        self._people = []
        self._rooms = {}  # an address -> its reader, and the rooms that they made for it
        self._questions = 0

    def close(self):
        for each in self._people:
            each.close()

    def env(self):
        account = {"MATRIX_HOMESERVER": self._proxy.url, "MATRIX_USER": self.id, "MATRIX_PASSWORD": PASSWORD}
        return account | {"K8SBOT_DATA_DIR": str(next(self._folders))}

    def destinations(self):
        """Rooms and DMs, plain and encrypted. The bot must open three of the DMs itself, amid the faults."""
        self._asker = owner = self._person()
        self._talk = owner.create(self.id, is_direct=True, encrypted=True)
        found = []
        for number in range(5):
            room = owner.create(self.id, name="Team", encrypted=number % 2 == 0)
            self._rooms[room] = owner, [room]
            found.append(place(room))
        for number in range(5):
            reader = self._person(keys=number != 3)
            own = [reader.create(self.id, is_direct=True, encrypted=number == 0)] if number < 2 else []
            self._rooms[reader.id] = reader, own
            found.append(person(reader.id))
        for reader, rooms in [(owner, [self._talk]), *self._rooms.values()]:
            for room in rooms:
                reader.wait_for(room, "Hello")
        return found

    def spoil(self, chaos):
        def meet(path):
            # A start takes a chain of requests, and would seldom get through at the higher risk.
            return chaos("/send/" in path, 0.15 if "/rooms/" in path or "/createRoom" in path else 0.05)

        self._proxy.chaos = chaos and meet

    def after_kill(self, serve):
        """Someone asks a question while nobody listens, under a new room key."""
        serve.env |= self.env()
        self._asker.discard_key(self._talk)
        self._asker.say(self._talk, "feature 1")
        self._questions += 1

    def messages(self, address):
        reader, rooms = self._rooms[address]
        for room in reader.invitations():
            reader.join(room)
            rooms.append(room)
        events = [(room, event) for room in rooms for event in reader.events(room)]
        reader.sync()
        heard = [
            Heard(
                event["content"][MARK],
                (reader.read(room, event) or {}).get("body", ""),
                event["event_id"],
                event["content"].get("m.relates_to", {}).get("event_id"),
            )
            for room, event in sorted(events, key=lambda pair: pair[1]["origin_server_ts"])
        ]
        return [one for one in heard if not one.text.startswith("Hello")]

    def label(self, key):
        return transaction_id(key)

    def conversation(self):
        """What became of the questions. A kill between running one and replying loses that reply."""
        asker, talk = self._asker, self._talk
        asker.say(talk, "feature 2")
        eventually(lambda: asker.heard(talk)[-1]["body"].startswith("Widget 2"), "the last answer")
        marks = [event["content"][MARK] for event in asker.events(talk)]
        answers = sum(content["body"].startswith("Widget 1") for content in asker.heard(talk))
        return Counter(
            questions=self._questions,
            answers=answers,
            garbled=len(marks) - answers - 2,  # all else but the greeting and the last answer
            answered_twice=len(marks) - len(set(marks)),
        )

    def _person(self, **options):
        self._people.append(Person(self._synapse, self._synapse.new_user("person"), **options))
        return self._people[-1]
