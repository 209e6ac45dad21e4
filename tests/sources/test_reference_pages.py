import pytest

from bot.model.inventory import FLAG_GATES, KUBELET_FIELDS, METRICS, Deprecated, Inventory
from bot.model.version import Version
from bot.sources.reference_pages import date_main, read_reference_page
from bot.sources.source import File

V50 = Version(1, 50)
FLAGS = """<table>
<tr><td colspan="2">-p, --pace int</td></tr><tr><td></td><td>How fast.</td></tr>
<tr><td colspan="2">--naps bool</td></tr><tr><td></td><td>(DEPRECATED: take --rest instead)</td></tr>
<tr><td colspan="2">--log_dir string</td></tr><tr><td></td><td>From the logging library.</td></tr>
<tr><td colspan="2">--feature-gates map</td></tr><tr><td></td><td>kube:Naps=true|false (BETA - default=true)</td></tr>
</table>"""  # noqa: E501
FIELDS = """## `KubeletConfiguration`
<table><tr><td><code>sleep</code><br/><a href="#sleep"><code>[]Sleep</code></a></td><td>Naps.</td></tr>
<tr><td><code>yawn</code><br/><code>bool</code></td><td>Deprecated: nobody does.</td></tr></table>
## `Sleep`
<table><tr><td><code>Bed</code><a href="#bed"><code>Bed</code></a></td>
<td>(Members of Bed are embedded into this type.)</td></tr></table>
## `Bed`
<table><tr><td><code>width</code><br/><code>int</code></td><td>In feet.</td></tr></table>"""
METRIC_PAGE = """## Metrics (v1.51)
<div class="metric_name">naps_total</div>
<div class="metric_name">yawns</div> Use naps_total instead.
<label>Deprecated Versions:</label><span>1.49.0</span>"""


def read(page, text):
    return read_reference_page(File(f"1.50/{page}.md", text.encode()))


def test_flags_and_the_gates_that_their_help_offers():
    assert read("command-line-tools-reference/kube-scheduler", FLAGS) == [
        Inventory(
            "kube-scheduler", V50, ("pace", "naps", "feature-gates"), (Deprecated("naps", None, "--rest"),)
        ),
        Inventory(FLAG_GATES, V50, ("Naps",)),
    ]


def test_kubelet_fields_are_paths():
    assert read("config-api/kubelet-config.v1beta1", FIELDS) == [
        Inventory(KUBELET_FIELDS, V50, ("sleep", "sleep.width", "yawn"), (Deprecated("yawn"),))
    ]


def test_the_page_of_metrics_is_of_the_release_that_its_heading_names():
    deprecated = Deprecated("yawns", Version(1, 49), "naps_total")
    assert read("instrumentation/metrics", METRIC_PAGE) == [
        Inventory(METRICS, Version(1, 51), ("naps_total", "yawns"), (deprecated,))
    ]


@pytest.mark.parametrize(("text", "cause"), [(FLAGS[:150], "cut short"), ("# Moved", "lists nothing")])
def test_a_damaged_page_is_not_taken_for_removals(text, cause):
    with pytest.raises(ValueError, match=cause):
        read("command-line-tools-reference/kubelet", text)


def test_main_is_the_release_after_the_newest_branch():
    dated = date_main([Inventory("kubelet", V50, ("a",)), Inventory("kubelet", None, ("b",))])
    assert [one.release for one in dated] == [V50, Version(1, 51)]
