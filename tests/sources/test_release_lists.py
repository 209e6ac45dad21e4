import json

import pytest

from bot.model.inventory import Deprecated
from bot.model.version import Version
from bot.sources.release_lists import LISTS, read_release_list
from bot.sources.source import File

GROUPS, CORE, METRICS = LISTS


def read(path, text, earlier=()):
    (found,) = read_release_list(File(f"1.50/{path}", text.encode(), earlier=earlier))
    return found


def test_served_apis_without_subresources():
    versions = [{"version": "v1", "resources": [{"responseKind": {"kind": "Ball"}}]}]
    groups = {"items": [{"metadata": {"name": "toys"}, "versions": versions}]}
    core = {
        "groupVersion": "v1",
        "resources": [{"name": "pods", "kind": "Pod"}, {"name": "pods/a", "kind": "A"}],
    }
    assert read(GROUPS, json.dumps(groups)).names == ("toys/v1 Ball",)
    assert read(CORE, json.dumps(core)).names == ("v1 Pod",)


def test_a_metrics_name_is_joined_from_its_parts():
    found = read(METRICS, "- {name: total, subsystem: naps, namespace: pod, deprecatedVersion: 1.50.0}")
    assert found.deprecated == (Deprecated("pod_naps_total", Version(1, 50)),)


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [
        (GROUPS, '{"items": [{"name": "a"}]}', "not in the form"),
        (CORE, "{}", "empty"),
        (METRICS, "- id: a", "no name"),
    ],
)
def test_a_changed_form_is_refused(path, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(path, text)


def test_a_cut_list_is_refused():
    rows = [f"- name: metric_{letter}\n" for letter in "abcde"]
    with pytest.raises(ValueError, match="cut short"):
        read(METRICS, "".join(rows[:2]), (read(METRICS, "".join(rows)),))
