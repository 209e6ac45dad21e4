import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.catalogue.gate_settings import Fault, Setting, read_paste

# Apple is a real gate here and BigPear is not, so BigPear is found by its place alone.
BOTH = (Setting("Apple", True), Setting("BigPear", False))


def read(text):
    return read_paste(text, lambda name: name.lower() == "apple")


@pytest.mark.parametrize(
    "text",
    [
        "Apple=true,BigPear=false",
        "Apple=true, BigPear=false,",
        "Apple = True\nBigPear = FALSE",
        "Apple=1 BigPear=f",
        "Apple: true\nBigPear: false",
        "• Apple=true\n• BigPear=false",
        "please check Apple=true and BigPear=false.",
        "`Apple=true,BigPear=false`",
        "```Apple=true,BigPear=false```",
        "--feature-gates=Apple=true,BigPear=false",
        "--feature-gates Apple=true,BigPear=false",
        "—feature-gates=“Apple=true,BigPear=false”",
        "--feature-gates='Apple=true, BigPear=false' --v=2",
        "--feature-gates=kube:Apple=true,kube:BigPear=false",
        "--feature-gates=Apple=false,BigPear=false,Apple=true",
        "kubelet --fail-swap-on=false --feature-gates=Apple=true --v=2 --feature-gates=BigPear=false",
        "kubelet \\\n  --feature-gates=Apple=true,\\\nBigPear=false \\\n  --node-labels=Zone=true",
        "kubelet \\ --feature-gates=Apple=true,\\ BigPear=false \\ --v=2",
        'KUBELET_EXTRA_ARGS="--feature-gates=Apple=true,BigPear=false"\nOTHER=true\nRestart=always',
        "KUBE_FEATURE_GATES=Apple=true,BigPear=false ./run.sh",
        "minikube start --extra-config=kubelet.feature-gates=Apple=true,BigPear=false",
        "command:\n- kube-apiserver\n- --feature-gates=Apple=true,BigPear=false\n- --v=2\nhostNetwork: true",
        "args:\n  - --feature-gates\n  - Apple=true,BigPear=false\n  - --v=2",
        '{"args": ["--feature-gates", "Apple=true,BigPear=false", "--v=2"], "hostNetwork": true}',
        '{"args": ["--feature-gates=Apple=true,BigPear=false", "serve"]}',
        '{"extraArgs": {"feature-gates": "Apple=true,BigPear=false", "v": "2"}}',
        'extraArgs:\n  feature-gates: "Apple=true,BigPear=false"\n  profiling: "false"',
        "extraArgs:\n  feature-gates: >-\n    Apple=true,\n    BigPear=false\n  profiling: false",
        'extraArgs:\n- name: "feature-gates"\n  value: "Apple=true,BigPear=false"\n- name: v\n  value: "1"',
        "extraArgs:\n- value: Apple=true,BigPear=false\n  name: feature-gates\n- name: v\n  value: '1'",
        "featureGates:\n  Apple: true\n  BigPear: false\nfailSwapOn: false",
        "featureGates:\r\n\tApple: yes\r\n\tBigPear: Off\r\n",
        "featureGates: # ours\n  Apple: true # why\n\n  # Plum: true\n  BigPear: 'false'\nOther: true",
        "```yaml\nkind: KubeletConfiguration\nfeatureGates:\n  Apple: true\n  BigPear: false\n```",
        "featureGates:\n\tApple: true\n  BigPear: false",
        "featureGates:\n    Apple: true\n    BigPear: false\n  failSwapOn: false",
        "featureGates:\nApple: true\nBigPear: false\nfailSwapOn: false",
        "```yaml featureGates: Apple: true BigPear: false failSwapOn: false ```",
        "featureGates: Apple: true # since May BigPear: false",
        "featureGates: {Apple: true, BigPear: false}\nfailSwapOn: false",
        '{"featureGates":{"Apple":true,"BigPear":false},"failSwapOn":false}',
        '{\n "featureGates": {\n  "Apple": true,\n  "BigPear": false\n },\n "failSwapOn": false\n}',
        '{"kubelet": "featureGates:\\n  Apple: true\\n  BigPear: false\\nfailSwapOn: false\\n"}',
        "featureGates:\n- Apple=true\n- BigPear=false\nreplicas: 1",
        "featureGates:\n  Apple: true\n---\nfeatureGates:\n  Apple: true\n  BigPear: false",
        "featureGates:\n  Apple: true\n  {{- if .Values.pear }}\n  BigPear: false\n  {{- end }}\nport: 1",
    ],
)
def test_every_way_of_writing_gives_the_same_settings(text):
    paste = read(text)
    assert (paste.settings, paste.faults) == (BOTH, ())


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("Apple=yes", Fault("Apple", "yes")),
        ("Apple=tRUE", Fault("Apple", "tRUE")),
        ("Apple=", Fault("Apple", "")),
        ("--feature-gates=Apple", Fault("Apple", "")),
        ("--feature-gates=Apple=maybe,Apple=true", Fault("Apple", "maybe")),
        ("featureGates:\n  Apple: enabled", Fault("Apple", "enabled")),
        ("featureGates:\n  Apple: {{ .Values.apple }}", Fault("Apple", "{{ .Values.apple }}")),
        ("--feature-gates=${GATES} --v=2", Fault("", "${GATES}")),
        ("--feature-gates=Apple=true,$MORE", Fault("", "$MORE")),
        ("featureGates:\n  {{ toYaml .Values.gates }}", Fault("", "{{ toYaml .Values.gates }}")),
    ],
)
def test_what_kubernetes_could_not_parse_is_a_fault(text, fault):
    assert read(text).faults == (fault,)


def test_names_alone_are_a_list():
    assert read("Apple, BigPear").settings == (Setting("Apple", None), Setting("BigPear", None))


@pytest.mark.parametrize(
    "text", ["apple=true", "featureGates: apple: true port: 1", "--feature-gates apple=true"]
)
def test_letter_case_is_kept(text):
    assert read(text).settings == (Setting("apple", True),)


def test_two_components_may_differ():
    paste = read("a --feature-gates=Apple=true\nb --feature-gates=Apple=false")
    assert paste.settings == (Setting("Apple", True), Setting("Apple", False))


def test_other_programs_gates_are_set_apart():
    config = "kind: ClusterConfiguration\nfeatureGates:\n  Own: true\nextraArgs:\n  feature-gates: Apple=true"
    expected = (Setting("Own", True, "kubeadm"), Setting("Apple", True))
    assert read(config).settings == expected
    assert (
        read("kubeadm init --feature-gates=Own=true; kubelet --feature-gates=Apple=true").settings == expected
    )
    assert read("wardle:Own=true").settings == (Setting("Own", True, "wardle"),)


@pytest.mark.parametrize(
    ("text", "has_list"),
    [
        ("apiVersion: v1\nkind: Pod\nspec:\n  hostNetwork: true", False),
        ("kubelet --fail-swap-on=false", False),
        ("what is wrong here", False),
        ("# --feature-gates=Apple=true\nport: 1", False),
        ("featureGates: {}\nfailSwapOn: false", True),
        ("featureGates:\nfailSwapOn: false", True),
        ('--feature-gates="" --v=2', True),
    ],
)
def test_other_text_holds_no_gates(text, has_list):
    paste = read(text)
    assert (paste.settings, paste.faults, paste.has_list) == ((), (), has_list)


@given(
    st.lists(st.sampled_from(["featureGates:", "--feature-gates=", "{", "}", "[", "x: 1", "-", ",", "\n"]))
)
def test_a_real_gate_is_never_lost(noise):
    assert Setting("Apple", False) in read(" ".join(noise) + " Apple=false").settings
