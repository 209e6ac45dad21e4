"""What a release note or a merge means for its reader. `catalogue/notes` works it out, once."""

from enum import StrEnum

from bot.model.frozen import Frozen
from bot.model.version import Stage

FIRM = 2.0  # the weight from which a harm can be stated as a risk
_A_REFUSAL = 2.3  # a note on a check that weighs less does not say that anything is refused
NOTABLE = 30  # the importance from which users see a difference; below are tests, refactorings and Go APIs
MAJOR = 60  # someone must act, or a feature changes stage


class NoteKind(StrEnum):
    SECURITY = "security"
    REMOVAL = "removal"
    DEPRECATION = "deprecation"
    PROMOTION = "promotion"
    FEATURE = "feature"
    FIX = "fix"
    OTHER = "other"


class Harm(StrEnum):
    """Worst first."""

    STARTUP = "startup"  # a component may refuse to start, or kubeadm to upgrade
    REQUIREMENT = "requirement"  # of the kernel, the runtime or etcd
    API = "api"  # an API version is gone
    REMOVAL = "removal"  # a plugin, a field or a feature is gone
    STRICTER = "stricter"  # validation or authorisation
    BEHAVIOUR = "behaviour"
    METRIC = "metric"
    TOOLS = "tools"  # scripts that run kubectl or kubeadm
    DEPRECATION = "deprecation"
    AUTHORS = "authors"  # only the code of plugins and libraries

    @property
    def rank(self) -> int:
        return list(Harm).index(self)


class Audience(StrEnum):
    """Who must act."""

    CONTROL_PLANE = "control-plane"  # whoever sets its flags and files: on a managed service, the provider
    NODES = "nodes"  # the kubelet, kube-proxy, the runtime and the host
    KUBEADM = "kubeadm"
    API_CLIENTS = "api-clients"  # manifests, workloads, RBAC and controllers
    KUBECTL = "kubectl"
    MONITORING = "monitoring"
    AUTHORS = "authors"  # of plugins and libraries


class Impact(Frozen):
    kind: NoteKind = NoteKind.OTHER
    stage: Stage | None = None  # the one that a promotion reaches
    harm: Harm | None = None  # None if nothing in the note hints at any
    weight: float = 0  # how plainly the note says so
    who: tuple[Audience, ...] = ()
    effect: str = ""  # with a harm, the sentence that tells it
    action: str = ""  # with a harm, the sentence that says what to do, if there is one
    urgent: bool = False  # upstream marks it "action required"
    regression: bool = False  # it mends what an earlier change broke
    severe: bool = False  # it mends a crash, a hang, a leak or lost data
    fixes_cve: bool = False  # or another vulnerability, though it is no advisory
    importance: int = 0  # from 0 to 100
    interest: float = 0  # the log odds that its first sentence makes a good line of news

    @property
    def newsworthy(self) -> bool:
        """People who use clusters would notice it, and its first sentence reads without the pull request."""
        return self.interest >= 0 and self.importance >= NOTABLE

    @property
    def firm(self) -> bool:
        """Or else its words only hint at harm."""
        return self.weight >= FIRM

    @property
    def breaks(self) -> bool:
        """It can break a working cluster, in this release."""
        return self.firm and self.harm not in (None, Harm.DEPRECATION, Harm.AUTHORS)

    @property
    def is_vital(self) -> bool:
        """It needs action, breaks or ends something, or fixes a CVE, so no digest may leave it out."""
        in_passing = self.harm is Harm.DEPRECATION and "deprecat" in self.effect.lower()
        ends = in_passing or self.kind in (NoteKind.REMOVAL, NoteKind.DEPRECATION)
        ends = ends and self.importance >= NOTABLE
        # A check that is only said to be added mostly refuses what never worked.
        is_slight = self.harm is Harm.STRICTER and self.weight < _A_REFUSAL and not self.action
        breaks = self.breaks and not is_slight
        return bool(self.urgent or breaks or ends or self.fixes_cve or self.kind is NoteKind.SECURITY)

    @property
    def is_providers(self) -> bool:
        """The customer of a managed service cannot act on it."""
        return bool(self.who) and {Audience.CONTROL_PLANE, Audience.KUBEADM}.issuperset(self.who)
