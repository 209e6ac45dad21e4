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
    """An entry that a component refuses for the way it is written."""

    name: str
    text: str
    cause: str = "value"  # or separator, syntax, prefix or mixed


@dataclass(frozen=True, slots=True)
class Unread:
    """What may hide a blocker: a placeholder, a list in an unknown form, or a gate's name on its own."""

    text: str
    name: str = ""

    @property
    def is_placeholder(self) -> bool:
        return self.text.startswith(("$", "{{"))

    @property
    def has_default(self) -> bool:
        """A shell variable whose default was read in its place."""
        return self.text.endswith("…}")


@dataclass(frozen=True, slots=True)
class Paste:
    settings: tuple[Setting, ...]
    faults: tuple[Fault, ...]
    unread: tuple[Unread, ...]
    emulations: tuple[Version, ...]  # every --emulated-version, whether or not a setting stands beside it
    has_list: bool  # it holds a flag or a block, even an empty one
