"""Who must act on a note."""

from bot.catalogue.notes.patterns import FLAG, HOST, METRIC, found, opening, plain
from bot.model.impact import Audience, Harm
from bot.text.sentences import first_sentence

_GO_CODE = (
    r"(?<![\w./])k8s\.io/[a-z]|client-go|apimachinery|\w-gen\b|\be2e\b|\bfake\b|\w\(\)"
    r"|\btests?\b|\bstaging\b|\brefactor|\binformers?\b|\bextension points?\b|\bgo\.mod|\btypos?\b|\bgodoc"
    r"|\b(?:framework|structs?|(?<!http |grpc )methods?|functions?|helpers?|getters|signature|package)\b"
    r"|\b(?:rest|typed|dynamic|metadata) client\b|\bdrivers that call"
    r"|\bgo (?:types|api)\b|\btypes:|\bmake \w+ target"
)
_NAMES_AUTHORS = (
    r"\b(?:plugin (?:developers|authors|implementations)|(?:developers|consumers) of"
    r"|custom (?:scheduler )?plugins?|code that)\b"
)
_CLUSTER_CHORE = r"\b(?:objects|resources)\b[^.]{0,160}\bbefore\b[^.]{0,160}\b(?:upgrad|updat)"
_NODES = r"kubelet|kube-proxy|\bnodes\b"
_CONTROL_PLANE = r"api.?server|controller.manager|scheduler|\betcd\b|admission plugin"
_SETUP = rf"{FLAG}|\w=(?:true|false)\b"


def audience(text: str, harm: Harm | None) -> tuple[Audience, ...]:
    """How the control plane behaves concerns its clients, and only how it is set up its operator."""
    first = opening(text)
    if harm is Harm.AUTHORS or (harm is None and is_for_authors(text)):
        return (Audience.AUTHORS,)
    if program := tool(text):
        return (program,)
    if harm is Harm.METRIC or (harm is None and found(METRIC, first)):
        return (Audience.MONITORING,)
    if harm in (Harm.STARTUP, Harm.REQUIREMENT) or found(_SETUP, first):
        both = (Audience.CONTROL_PLANE, Audience.NODES)
        return _hosts(first) or _hosts(plain(text)) or (both if harm is Harm.STARTUP else both[1:])
    is_nodes = found(r"^\W*(?:kubelet|kube-proxy)|kubelet ?config", first)
    return (Audience.NODES,) if is_nodes else (Audience.API_CLIENTS,)


def tool(text: str) -> Audience | None:
    """The command-line tool that a note is about."""
    first = opening(text)
    named = found(r"\b(?:kubectl|kubeadm|kuberc)\b", first)
    if named and (named.start() < 2 or "kubelet " not in first):
        return Audience.KUBEADM if named[0] == "kubeadm" else Audience.KUBECTL
    return Audience.KUBEADM if found(r"\. kubeadm: ", plain(text)) and not _hosts(first) else None


def is_for_authors(text: str) -> bool:
    whole = plain(text)
    # In capitals the word is part of a name, such as Container Runtime Interface.
    is_code = found(r" interface\b", first_sentence(text)) or found(_GO_CODE, opening(text))
    if is_code and not found(_CLUSTER_CHORE, whole) and tool(text) is not Audience.KUBEADM:
        return True
    return bool(found(_NAMES_AUTHORS, whole))


def is_providers_setting(sentence: str, note: str) -> bool:
    """Whether a note's sentence tells how to set something that a managed service's customer cannot."""
    words = plain(sentence)
    hosts = _hosts(words) or _hosts(plain(note))
    return bool(found(_SETUP, words)) and Audience.NODES not in hosts and "kubectl" not in note


def _hosts(words: str) -> tuple[Audience, ...]:
    control_plane = bool(found(_CONTROL_PLANE, words))
    nodes = bool(found(_NODES, words) or (not control_plane and found(HOST, words)))
    return (Audience.CONTROL_PLANE,) * control_plane + (Audience.NODES,) * nodes
