"""Run the real `k8sbot serve` as a process."""

import json
import os
import resource
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
from prometheus_client.parser import text_string_to_metric_families

K8SBOT = str(Path(sys.executable).with_name("k8sbot"))
PATIENCE = 120  # seconds; only a failing test waits this long


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Serve:
    """Entering starts it, and leaving stops it. It can be started again, on the same data and port.

    Only `env` sets the bot up. By default its data is in `folder`/data, and its mirror is an empty folder.
    """

    def __init__(self, env, folder):
        self.folder = Path(folder)
        (self.folder / "no-sources").mkdir(parents=True, exist_ok=True)
        self.env = {
            "K8SBOT_DATA_DIR": str(self.folder / "data"),
            "K8SBOT_MIRROR": str(self.folder / "no-sources"),
            "K8SBOT_PORT": str(free_port()),
            **{name: str(value) for name, value in env.items()},
        }
        self.port = int(self.env["K8SBOT_PORT"])
        self.url = f"http://127.0.0.1:{self.port}"
        self.process = None
        self._log = self.folder / f"serve-{self.port}.log"

    def __enter__(self):
        return self.start()

    def __exit__(self, failure, *_):
        try:
            if self.running:
                self.terminate()
        finally:
            self.kill()
            if failure:
                print(self.log[-20_000:])

    @property
    def running(self):
        return self.process is not None and self.process.poll() is None

    @property
    def log(self):
        """All that it has written, over every start."""
        return self._log.read_text(errors="replace")

    @property
    def database_url(self):
        return self.env.get("K8SBOT_DATABASE_URL") or f"sqlite:///{self.env['K8SBOT_DATA_DIR']}/k8sbot.db"

    def start(self):
        """Does nothing while it is running."""
        if not self.running:
            outer = {
                k: v for k, v in os.environ.items() if not k.startswith(("K8SBOT_", "SLACK_", "MATRIX_"))
            }
            with self._log.open("ab") as log:
                self.process = subprocess.Popen(
                    [K8SBOT, "serve"],
                    env=outer | {"no_proxy": "127.0.0.1,localhost"} | self.env,
                    cwd=self.folder,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                )
        return self

    def wait_ready(self, timeout=PATIENCE):
        """Until /readyz passes, which can be before the first poll has ended."""
        self.wait_for(lambda: self.get("/readyz").status_code == 200, "readiness", timeout)
        return self

    def wait_polled(self, count=1, timeout=PATIENCE):
        """Until `count` polls have ended, over every start."""
        self.wait_for(lambda: self.polls >= count, f"poll {count}", timeout)
        return self

    def wait_for(self, condition, what="a condition", timeout=PATIENCE):
        """The first true value of `condition()`. Fails at once if the process ends."""
        deadline = time.monotonic() + timeout
        while True:
            with suppress(httpx.TransportError):
                if value := condition():
                    return value
            assert self.running, f"serve ended before {what}:\n{self.log[-5000:]}"
            assert time.monotonic() < deadline, f"no sign of {what}:\n{self.log[-5000:]}"
            time.sleep(0.1)

    @property
    def polls(self):
        return self.log.count("Polled")

    def get(self, path):
        # Loading certificates would cost more than the request.
        return httpx.get(self.url + path, trust_env=False, verify=False, timeout=30)

    def parts(self):
        """The state of each part: ok, down or dead."""
        return {name: part["state"] for name, part in json.loads(self.get("/healthz").text)["parts"].items()}

    def metric(self, name, **labels):
        """The sum of the matching samples, or None."""
        values = [
            sample.value
            for family in text_string_to_metric_families(self.get("/metrics").text)
            for sample in family.samples
            if sample.name == name and labels.items() <= sample.labels.items()
        ]
        return sum(values) if values else None

    @contextmanager
    def disk_full(self):
        """Every write to a file fails, here and in the polls that it starts. It needs Linux, not root."""
        pid, limits = self.process.pid, resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, limits[1]))
        yield
        resource.prlimit(pid, resource.RLIMIT_FSIZE, limits)

    def wait_exit(self, timeout=PATIENCE):
        return self.process.wait(timeout)

    def terminate(self, timeout=30):
        """SIGTERM. Returns the exit status."""
        self.process.send_signal(signal.SIGTERM)
        return self.wait_exit(timeout)

    def kill(self):
        if self.running:
            self.process.kill()
            self.process.wait()
