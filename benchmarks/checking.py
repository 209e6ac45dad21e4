"""Time `k8sbot check` on generated manifests. Usage: python -m benchmarks.checking"""

import json
import os
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

_DEPLOYMENT = Path(__file__).parents[1] / "deploy" / "kustomize" / "base" / "deployment.yaml"
_SMALL = """\
apiVersion: batch/v1beta1
kind: CronJob
metadata:
  name: NAME
spec:
  jobTemplate:
    spec:
      template:
        spec:
          containers:
          - name: job
            image: registry.example/NAME:1
            args: ["--name=NAME"]
"""
_TEMPLATE = """\
{{- if .Values.NAME.enabled }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "app.fullname" . }}-NAME
  labels:
    {{- include "app.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicaCount }}
  template:
    spec:
      containers:
        - name: {{ .Chart.Name }}
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag }}"
          args:
            - --name=NAME
            - --port={{ .Values.port }}
          {{- with .Values.resources }}
          resources:
            {{- toYaml . | nindent 12 }}
          {{- end }}
{{- end }}
"""
_STATIC_POD = """\
apiVersion: v1
kind: Pod
metadata:
  name: kube-apiserver-NAME
  namespace: kube-system
spec:
  containers:
  - name: kube-apiserver
    image: registry.k8s.io/kube-apiserver:v1.32.3
    command:
    - kube-apiserver
    - --advertise-address=NAME.example
    - --allow-privileged=true
    - --authorization-mode=Node,RBAC
    - --client-ca-file=/etc/NAME/ca.crt
    - --cloud-provider=external
    - --etcd-servers=https://NAME:2379
    - --secure-port=6443
    - --feature-gates=ImageVolume=true,SidecarContainers=false
"""
_COMMAND_LINE = (
    "kubelet --hostname-override=NAME --max-pods=110 --pod-infra-container-image=pause"
    " --feature-gates=ImageVolume=true,SidecarContainers=false --v=2"
)


def measure(folder: Path) -> dict[str, float]:
    """Seconds of CPU for the whole process."""
    deployment = _DEPLOYMENT.read_text().replace("k8s-release-bot", "NAME")
    item = json.dumps(yaml.safe_load(deployment), indent=2)
    texts = {
        "deployments_10_mb_s": _repeated(deployment, "---\n", 10),
        "deployments_40_mb_s": _repeated(deployment, "---\n", 40),
        "json_list_10_mb_s": '{"apiVersion": "v1", "kind": "List", "items": ['
        + _repeated(item, ",\n", 10)
        + "]}",
        "small_blockers_10_mb_s": _repeated(_SMALL, "---\n", 10),
        "helm_templates_10_mb_s": _repeated(_TEMPLATE, "---\n", 10),
        "static_pods_10_mb_s": _repeated(_STATIC_POD, "---\n", 10),
    }
    seconds = {name: _seconds(folder, text, "api") for name, text in texts.items()}
    return seconds | {"command_lines_10_mb_s": _seconds(folder, _repeated(_COMMAND_LINE, "\n", 10), "flag")}


def _repeated(text: str, separator: str, megabytes: int) -> str:
    count = megabytes * 1_000_000 // len(text + separator)
    return separator.join(text.replace("NAME", f"{number:04x}") for number in range(count))


def _seconds(folder: Path, text: str, kind: str) -> float:
    (folder / "manifests").write_text(text)
    settings = {**os.environ, "K8SBOT_DATA_DIR": str(folder / "data"), "K8SBOT_MIRROR": str(folder)}
    command = [sys.executable, "-m", "bot", "check", "1.35", str(folder / "manifests"), "--json"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, env=settings, capture_output=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert json.loads(done.stdout)["data"]["checked"][kind] > 1000
    return round(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, 1)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        print(json.dumps(measure(Path(scratch)), indent=2))
