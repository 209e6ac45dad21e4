"""Publish news while killing `serve`, failing its database and spoiling its requests.

The seed fixes the choices. Where exactly each fault lands still depends on the machine's timing.
"""

import threading
import time
from collections import Counter
from contextlib import ExitStack, contextmanager
from random import Random

PATIENCE = 600  # a destination that met several faults in a row has backed off for minutes


class Run:
    """`chat` is the platform's end of the run: an OnSlack or an OnMatrix."""

    def __init__(self, serve, chat, newsroom, postgres, seed):
        self.serve, self.chat, self.newsroom, self.postgres = serve, chat, newsroom, postgres
        self.seed, self.counts = seed, Counter()
        self._random, self._network = Random(seed), Random(f"{seed} network")
        self._at_next_post, self._posts_to_pass = None, 0
        self._scripted = [step for fault in chat.FAULTS for step in (fault, None)]
        self._deciding, self._acted = threading.Lock(), threading.Event()

    def go(self, kills):
        self.chat.spoil(self._chaos)
        self.newsroom.publish(40)  # enough for a digest with a thread
        for turn in range(kills):
            if turn % 5 == 0:
                self._outage()
            (self._kill_in_flight, self._kill_while_sending, self._kill_at_any_time)[turn % 3]()
            self._restart()
        self.chat.spoil(None)
        self._wait_for(self.newsroom.is_logged, "the last poll")
        self.newsroom.end_the_week()
        self._wait_for(lambda: time.sleep(0.5) or self.newsroom.is_delivered(), "an empty outbox")

    def _kill_in_flight(self):
        """The platform takes the message, and the bot never hears so."""
        self._during_a_post(self.serve.process.kill)

    def _kill_while_sending(self):
        self._during_a_post(lambda: None)
        time.sleep(self._random.expovariate(1 / 0.05))

    def _kill_at_any_time(self):
        """While it starts, polls, queues or sends."""
        self._publish()
        time.sleep(self._random.uniform(0, 8))

    def _restart(self):
        self.serve.kill()
        self.counts["kills"] += 1
        self.chat.after_kill(self.serve)
        self.serve.start()

    def _outage(self):
        """The database fails between the platform's taking a message and the bot's recording that."""
        self.newsroom.end_the_week()
        with ExitStack() as outage:
            failure = self._database_down() if self.postgres else self._disk_full()
            self._during_a_post(lambda: outage.enter_context(failure))
            self._publish()
            time.sleep(self._random.uniform(2, 4))
        self._during_a_post(lambda: None)  # It must recover with no restart.

    @contextmanager
    def _database_down(self):
        self.postgres.crash()
        yield
        self.postgres.start()
        self.counts["database restarts"] += 1

    @contextmanager
    def _disk_full(self):
        with self.serve.disk_full():
            yield
        self.counts["full disks"] += 1

    def _during_a_post(self, action):
        """Act while one of the next few posts waits for its answer."""
        self._publish()
        self._posts_to_pass = self._random.randrange(6)
        self._acted.clear()
        self._at_next_post = action
        assert self._acted.wait(PATIENCE), "no sign of a post"

    def _chaos(self, is_post, risk):
        """The fault that a request meets, or None. The first posts meet each kind in turn."""
        with self._deciding:
            if is_post and self._scripted:
                fault = self._scripted.pop(0)
            elif is_post and self._at_next_post and self._is_the_one():
                return None
            else:
                fault = (
                    self._network.choice(list(self.chat.FAULTS)) if self._network.random() < risk else None
                )
            if fault:
                self.counts[self.chat.FAULTS[fault]] += 1
            return fault

    def _is_the_one(self):
        self._posts_to_pass -= 1
        if self._posts_to_pass >= 0:
            return False
        self._at_next_post()
        self._at_next_post = None
        self._acted.set()
        return True

    def _publish(self):
        self.newsroom.publish(self._random.choice([2, 2, 3, 5, 30]))

    def _wait_for(self, condition, what):
        self.serve.wait_for(condition, what, PATIENCE)
