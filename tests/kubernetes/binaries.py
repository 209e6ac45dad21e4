"""Ask real Kubernetes components what they accept.

With `--version` last, a component parses its flags and exits, so nothing here starts one.
"""

import json
import os
import re
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pytest

from bot.model.version import Version

# `make test-kubernetes` installs each version there, and etcd.
FOLDER = Path(os.environ.get("KUBERNETES_DIR") or Path.home() / ".cache" / "k8sbot-kubernetes")

_COMPLAINT = re.compile(r'^Error: .*|err=".*', re.M)
_REFUSED_GATE = re.compile(r"(?:unrecognized feature gate:|cannot set feature gate) (\w+)")
_NAMED_FLAG = re.compile(r'unknown flag: --([\w-]+)|for \\?"(?:-\w, )?--([\w-]+)\\?" flag')
_BATCH = 20


def program(folder, name):
    path = FOLDER / folder / "bin" / name
    if not path.exists():
        pytest.fail(f"{path} is missing. Run make test-kubernetes.")
    return path


@dataclass(frozen=True)
class Binaries:
    name: str  # such as "1.34.3"

    @property
    def version(self):
        return Version.parse(self.name)

    def run(self, component, *arguments):
        command = [program(self.name, component), *arguments]
        return subprocess.run(command, capture_output=True, text=True, timeout=60)

    def complaint(self, component, *arguments):
        """Empty if the component takes the arguments."""
        done = self.run(component, *arguments, "--version")
        if not done.returncode:
            return ""
        found = _COMPLAINT.search(done.stderr)
        return found[0] if found else done.stderr

    @cached_property
    def offered_gates(self):
        return set(re.findall(r"(\w+)=true\|false \(", self.run("kube-scheduler", "--help").stdout))

    def offered_flags(self, component):
        offered = re.findall(r"^ {2,6}(?:-\w, )?--([\w-]+)", self.run(component, "--help").stdout, re.M)
        return set(offered) - {"help", "version"}

    def refused_gates(self, settings):
        """Those of the settings, such as "A=true", that kube-scheduler refuses."""
        return self._refused("gates", settings, self._ask_gates)

    def refused_flags(self, component, names):
        return self._refused(component, names, lambda pending: self._ask_flags(component, pending))

    def _refused(self, subject, questions, ask):
        """Thousands of runs take minutes, so each verdict is kept beside the binaries."""
        file = FOLDER / self.name / f"refused-{subject}.json"
        verdicts = json.loads(file.read_text()) if file.exists() else {}
        if pending := sorted(set(questions) - set(verdicts)):
            refused = set(ask(pending))
            verdicts |= {question: question in refused for question in pending}
            file.write_text(json.dumps(verdicts))
        return {question for question in questions if verdicts[question]}

    def _ask_gates(self, settings):
        """A run may name only one of the gates that it refuses, so the rest are asked again."""
        unknown = set()
        for value in ("true", "false"):
            names = [one.partition("=")[0] for one in settings if one.endswith(f"={value}")]
            yield from (f"{name}={value}" for name in names if name in unknown)
            names = [name for name in names if name not in unknown]
            for start in range(0, len(names), _BATCH):
                batch = names[start : start + _BATCH]
                while complaint := self.complaint(
                    "kube-scheduler", "--feature-gates=" + ",".join(f"{name}={value}" for name in batch)
                ):
                    refused = set(_REFUSED_GATE.findall(complaint)).intersection(batch)
                    assert refused, complaint
                    unknown.update(re.findall(r"unrecognized feature gate: (\w+)", complaint))
                    yield from (f"{name}={value}" for name in refused)
                    batch = [name for name in batch if name not in refused]

    def _ask_flags(self, component, pending):
        """A flag that exists may still dislike its value, and the component stops at either complaint."""
        while pending and (complaint := self.complaint(component, *(f"--{name}=1" for name in pending))):
            if not (named := _NAMED_FLAG.search(complaint)):
                return  # It has parsed them all, and dislikes how they go together.
            if named[1]:
                yield named[1]
            pending = pending[pending.index(named[1] or named[2]) + 1 :]


# The versions that this run asks.
INSTALLED = [Binaries(name) for name in os.environ.get("KUBERNETES_VERSIONS", "").split()]
