import pytest

from bot.model.facts import KepGate
from bot.model.version import Stage, Version
from bot.sources.keps import parse_kep, read_kep, referenced_keps
from bot.sources.source import File


def kep(text="", *, folder="sig-node/12-small-widgets", title="Widgets", status="implementable", readme=""):
    return parse_kep(folder, f"title: {title}\nstatus: {status}\n{text}".encode(), readme.encode())


def test_an_ordinary_kep():
    found = kep(
        "owning-sig: sig-apps\n"
        "participating-sigs: [sig-apps, SIG Node, sig-apimachinery, sig-aaa, TBD, wg-lts]\n"
        "creation-date: 2023-14-05\nstage: Beta\nlatest-milestone: 1.30\nsee-also: [KEP-7, KEP-12, n/a]"
    )
    assert (found.number, found.sig, found.other_sigs) == (12, "apps", ("node", "api-machinery"))
    assert (found.stage, found.latest_milestone, found.see_also) == (Stage.BETA, Version(1, 30), (7,))


@pytest.mark.parametrize(
    ("folder", "declared", "number"),
    [
        ("sig-a/12-x", "99", 12),
        ("sig-a/b/0012-x", "", 12),
        ("sig-a/0000-x", "0000", None),
        ("sig-a/x", "9", 9),
    ],
)
def test_the_folder_gives_the_number(folder, declared, number):
    found = kep(f"kep-number: {declared}", folder=folder)
    assert (found.number, found.sig) == (number, "a")


@pytest.mark.parametrize(
    ("title", "readme", "expected"),
    [
        ("KEP Template", "<!--\n# Hint\n-->\n# KEP-12: Real `title`.\n", "Real title"),
        ("KEP Template", "# KEP-NNNN: Your short, descriptive title\n", "Small widgets"),
        ("", "", "Small widgets"),
        ("'KEP-12: Widgets'", "", "Widgets"),
        ("Widgets\n  - @ada", "", "Widgets"),
        ("Claim Template", "# Other\n", "Claim Template"),
    ],
)
def test_titles(title, readme, expected):
    assert kep(title=title, readme=readme).title == expected


def test_templates_are_no_keps():
    data = b"title: Template\nstatus: provisional"
    names = ["NNNN-kep-template", "sig-a/0000-provider-template", "sig-a/12-claim-template"]
    assert [len(read_kep(File(f"{name}/kep.yaml", data))) for name in names] == [0, 0, 1]


@pytest.mark.parametrize(
    ("written", "status"),
    [
        ("imlpemented", "implemented"),
        ("implementeable", "implementable"),
        ("Implemented (alpha)", "implemented"),
        ("superseded", "replaced"),
        ("provisional|implementable|withdrawn", ""),
        ("unimplemented", ""),
        ("draft", ""),
    ],
)
def test_statuses(written, status):
    assert kep(status=written).status == status


def test_milestones():
    found = kep(
        "milestone:\n  GA: 1.40\n  alpha: v1.21, v1.37\n  beta: TBD\n  stable: 0.0\n"
        "  deprecated: x.y\n  removed: v1.45.0\n  disabled: v1.44"
    )
    steps = [f"{milestone.stage} {milestone.version}" for milestone in found.milestones]
    assert steps == ["alpha 1.21", "alpha 1.37", "stable 1.40", "removed 1.45"]


def test_gates():
    found = kep(
        "feature-gates:\n- name: None\n- name: n/a\n- name: MyFeature\n- name: Plugin{vendor}\n"
        "- components: [x]\n"
        "- name: lowerCase\n  components: ['kube-apiserver,kubelet', scheduler, Kubernetes commands,"
        " kube-proxy (on Windows)]\n- Bare"
    )
    components = ("kube-apiserver", "kubelet", "kube-scheduler", "kube-proxy")
    assert found.gates == (KepGate("LowerCase", components), KepGate("Bare"))


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("/keps/sig-node/1287-resize", [1287]),
        ("/keps/sig-cluster-lifecycle/kubeadm/970-config/README.md", [970]),
        ("https://github.com/kubernetes/enhancements/issues/541", [541]),
        ("https://kep.k8s.io/753", [753]),
        ("https://git.k8s.io/enhancements/keps/sig-apps/19-cron/kep.yaml", [19]),
        ("6090", [6090]),
        ("https://github.com/kubernetes/enhancements/pull/1002", []),
        ("https://github.com/kubernetes/kubernetes/issues/4301", []),
        ("https://github.com/kubernetes-sigs/jobset/tree/main/keps/262-policy", []),
        ("/keps/sig-node/20190212-by-date.md", []),
        ("KEP 0008", []),
        ("0008-old-numbering.md", []),
        ("/keps/sig-ccc/3456-from-the-template", []),
    ],
)
def test_references(text, numbers):
    assert referenced_keps(text) == numbers


def test_fields_of_the_wrong_shape_are_left_out():
    found = kep("milestone: v1.30\nfeature-gates: {}\nstage: [alpha]\nsee-also: [{a: b}]\nowning-sig: [x]")
    assert (found.milestones, found.gates, found.stage, found.see_also, found.sig) == (
        (),
        (),
        None,
        (),
        "node",
    )
