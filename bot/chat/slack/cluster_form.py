"""The Home tab's form for adding a cluster, and the command that it stands for."""

from bot.chat.slack.buttons import label
from bot.chat.slack.spans import Json

CLUSTER_FORM = "form:cluster"

_UPSTREAM = "upstream"
_PROVIDERS = {
    _UPSTREAM: "Self-managed, or another provider",
    "eks": "Amazon EKS",
    "gke": "Google GKE",
    "aks": "Azure AKS",
    "openshift": "Red Hat OpenShift",
}


def cluster_form() -> Json:
    options = [{"text": label(name), "value": value} for value, name in _PROVIDERS.items()]
    provider = {"type": "static_select", "options": options, "initial_option": options[0]}
    return {
        "type": "modal",
        "callback_id": CLUSTER_FORM,
        "title": label("Add a cluster"),
        "submit": label("Add"),
        "blocks": [
            _field("name", "Name", _text("prod-eu")),
            _field("provider", "Provider", provider),
            _field("version", "Version", _text("1.33 or 1.33.4")),
        ],
    }


def cluster_command(view: Json) -> str:
    entered = {name: inputs["value"] for name, inputs in view["state"]["values"].items()}
    name = "-".join(entered["name"]["value"].split())
    provider = entered["provider"]["selected_option"]["value"]
    words = (name, None if provider == _UPSTREAM else provider, entered["version"]["value"].strip())
    return " ".join(("cluster add", *filter(None, words)))


def _field(name: str, title: str, element: Json) -> Json:
    return {
        "type": "input",
        "block_id": name,
        "label": label(title),
        "element": element | {"action_id": "value"},
    }


def _text(example: str) -> Json:
    return {"type": "plain_text_input", "max_length": 60, "placeholder": label(example)}
