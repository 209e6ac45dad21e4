"""What a paste says about feature gates."""

from dataclasses import dataclass

from bot.model.version import Version


@dataclass(frozen=True, slots=True)
class Setting:
    name: str
    value: bool | None  # None: only the name was given
    owner: str = ""  # set when its place says that it is another program's, such as kubeadm's
    emulated: Version | None = None  # its component's --emulated-version


@dataclass(frozen=True, slots=True)
class Fault:
    """An entry whose value Kubernetes could not parse either."""

    name: str
    text: str


@dataclass(frozen=True, slots=True)
class Unread:
    """What may hide a blocker: a placeholder, a list in an unknown form, or a gate's name on its own."""

    text: str
    name: str = ""

    @property
    def is_placeholder(self) -> bool:
        return self.text.startswith(("$", "{{"))


@dataclass(frozen=True, slots=True)
class Paste:
    settings: tuple[Setting, ...]
    faults: tuple[Fault, ...]
    unread: tuple[Unread, ...]
    emulations: tuple[Version, ...]  # every --emulated-version, whether or not a setting stands beside it
    has_list: bool  # it holds a flag or a block, even an empty one
