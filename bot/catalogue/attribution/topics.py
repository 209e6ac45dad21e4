"""Each SIG's vocabulary, for the posts that credit no SIG and link to no KEP.

A word is listed, in the singular, only if it mostly means that SIG's area. Subprojects need no entry:
sigs.yaml names them.
"""

import re
from collections import Counter
from collections.abc import Mapping

_VOCABULARY = {
    "api-machinery": """
        admission webhook, admission policy, admission controller, api server, apiserver, crd,
        custom resource, customresourcedefinition, cel, client go, clientcmd, controller runtime, informer,
        openapi, server side apply, ssa, finalizer, kubebuilder, aggregation layer, watch cache, cbor,
        priority and fairness, client library, apimachinery, resourceversion
    """,
    "apps": """
        statefulset, daemonset, replicaset, cronjob, job, jobset, poddisruptionbudget, pdb, workload api,
        leaderworkerset, petset
    """,
    "architecture": "conformance, api review, api governance, production readiness",
    "auth": """
        authentication, authorization, authorizer, authenticator, rbac, oidc, kms, service account,
        serviceaccount, impersonation, podsecuritypolicy, psp, pod security, audit log, certificate,
        encryption at rest
    """,
    "autoscaling": "autoscaling, autoscaler, autoscale, hpa, vpa, horizontalpodautoscaler, karpenter",
    "cli": "kubectl, kustomize, kuberc, krew, kyaml",
    "cloud-provider": "cloud provider, cloud controller, ccm",
    "cluster-lifecycle": """
        kubeadm, cluster api, clusterclass, clusterctl, capi, kops, minikube, kubespray, addon
    """,
    "contributor-experience": """
        contributor summit, contributor, contribex, mentoring, mentorship, election, upstream training
    """,
    "docs": "docs, documentation, localization, docsy, website, tutorial",
    "etcd": "etcd, etcdctl, bbolt",
    "instrumentation": """
        logging, klog, structured log, tracing, opentelemetry, metric, prometheus, statusz, flagz,
        observability
    """,
    "k8s-infra": "registry k8s io, k8s gcr io, dl k8s io, k8s infra, k8s infrastructure",
    "multicluster": "multicluster, multi cluster, federation, federated, kubefed, clusterset",
    "network": """
        gateway, httproute, ingress, kube proxy, proxier, endpointslice, networkpolicy, network policy,
        networking, cni, dns, coredns, dual stack, ipv6, ipvs, iptables, nftables, nodeport, clusterip,
        load balancer, load balancing, loadbalancer, service mesh, traffic
    """,
    "node": """
        kubelet, cri, container runtime, containerd, dockershim, runc, runtimeclass, cgroup, cgroupv2, swap,
        numa, cpu manager, cpumanager, memory manager, topology manager, device plugin, device, dra,
        dynamic resource allocation, seccomp, apparmor, sidecar, probe, user namespace, checkpoint,
        checkpointing, criu, hugepage, qos, image pull, node shutdown, ephemeral container
    """,
    "release": """
        release cadence, release team, release interview, release engineering, support window,
        package repository, pkgs, image promoter, release artifact
    """,
    "scalability": "scalability, kubemark",
    "scheduling": """
        scheduler, scheduling, preemption, priorityclass, pod priority, affinity, toleration,
        topology spread, podtopologyspread, podgroup
    """,
    "security": "security, cve, vulnerability, hardening, securing, bug bounty, cryptography",
    "storage": """
        storage, volume, csi, persistentvolume, persistentvolumeclaim, pv, pvc, storageclass, snapshot,
        volumesnapshot, cosi, flexvolume, ceph
    """,
    "testing": "e2e, testing, prow, testgrid",
    "ui": "headlamp, dashboard",
    "windows": "windows, hostprocess, gmsa",
}
_WORD = re.compile(r"[a-z0-9]+")
_PLURAL = re.compile(r"(?<=\w\w)(?:(?<=ss)es|(?<![su])s)$")
_LONGEST_PHRASE = 4


class SigVocabulary:
    def __init__(self, subprojects: Mapping[str, str]) -> None:
        """`subprojects` gives the SIG for each subproject's name."""
        listed = {phrase: sig for sig, phrases in _VOCABULARY.items() for phrase in phrases.split(",")}
        self._sig_of = {_phrase(name): sig for name, sig in (*subprojects.items(), *listed.items())}

    def in_title(self, title: str) -> list[str]:
        """The SIG of each phrase in a title, in order. A longer phrase hides the words in it."""
        words, sigs = _phrase(title), []
        while words:
            lengths = range(min(len(words), _LONGEST_PHRASE), 0, -1)
            length = next((length for length in lengths if words[:length] in self._sig_of), 0)
            if length:
                sigs.append(self._sig_of[words[:length]])
            words = words[length or 1 :]
        return sigs

    def in_text(self, words: Mapping[str, int]) -> Counter[str]:
        """The uses of each SIG's words, given the uses of each word."""
        uses: Counter[str] = Counter()
        for word, count in words.items():
            if sig := self._sig_of.get((_singular(word),)):
                uses[sig] += count
        return uses


def _phrase(text: str) -> tuple[str, ...]:
    return tuple(map(_singular, _WORD.findall(text.lower())))


def _singular(word: str) -> str:
    if word[-1] != "s" or word == "windows":
        return word
    return f"{word[:-3]}y" if word.endswith("ies") else _PLURAL.sub("", word)
