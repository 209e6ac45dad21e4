"""Every public function and class of the release is at its import path, and takes the same arguments."""

import inspect
from functools import reduce
from importlib import import_module
from pathlib import Path

import pytest


def released():
    modules = {}
    for line in (Path(__file__).parent / "names.txt").read_text().splitlines():
        if line.startswith(" "):
            modules[next(reversed(modules))].append(line.strip())
        else:
            modules[line] = []
    return modules


RELEASED = released()


def signature_of(module, path):
    found = reduce(getattr, path.split("."), module)
    parameters = list(inspect.signature(found).parameters.values())
    return inspect.Signature([one for one in parameters if one.name != "self"])


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_module_keeps_its_names(name):
    module = import_module(name)
    for entry in RELEASED[name]:
        path, is_called, listed = entry.removesuffix(")").partition("(")
        if not is_called:
            assert reduce(getattr, path.split("."), module) is not None, entry
            continue
        signature = signature_of(module, path)
        given = [word for word in listed.split(", ") if word]
        positional = [word.rstrip("=") for word in given[: [*given, "*"].index("*")]]
        assert list(signature.parameters)[: len(positional)] == positional, entry
        assert {word.rstrip("=") for word in given} - {"*"} <= set(signature.parameters), entry
        needed = {
            one.name
            for one in signature.parameters.values()
            if one.default is one.empty and one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)
        }
        assert needed <= set(given), entry
