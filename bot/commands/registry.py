"""Every command. Adding one is a handler and a line here."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import cast

from bot.commands import (
    calendar,
    check,
    clusters,
    cves,
    feature,
    gates,
    listing,
    notes,
    posts,
    release,
    report,
    sigs,
    standing,
    status,
    subscribe,
    versions,
    watch,
)
from bot.commands.request import Request
from bot.model.exchange import Reply

LONGEST = 500


def _loaded_on_use(module: str) -> Callable[[Request], Reply]:
    """Its `show`. These modules are large, and would slow the start of every other command in a shell."""
    return lambda request: cast("Reply", import_module(f"bot.commands.{module}").show(request))


@dataclass(frozen=True)
class Command:
    name: str
    run: Callable[[Request], Reply]
    arguments: str
    purpose: str
    example: str = ""
    aliases: tuple[str, ...] = ()
    writes: bool = False
    personal: bool = False  # its reply is about the caller, so it is not offered for sharing
    longest: int = LONGEST  # characters
    # Whether the words have this command's form. `list streaming` has not, and is a search.
    fits: Callable[[Request], bool] = lambda _: True

    @property
    def usage(self) -> str:
        return f"{self.name} {self.arguments}".strip()


def show_help(request: Request) -> Reply:
    if reply := standing.show_topic(request):
        return reply
    topic = BY_NAME.get(request.words[0].lower()) if request.words else None
    return request.reply(
        "help", {"commands": [command.name for command in COMMANDS]}, commands=COMMANDS, topic=topic
    )


COMMANDS = (
    Command(
        "feature",
        feature.show,
        "<name | KEP | gate> [in 1.33] [on <provider | cluster>]",
        "a feature's stage and history",
        "feature in-place-resize in 1.33",
        aliases=("search", "find", "features"),
    ),
    Command(
        "release",
        release.show,
        "[1.35] [sig…]",
        "what changed stage in a release, or is planned for it",
        "release 1.35 node",
    ),
    Command(
        "notes",
        notes.show,
        "<1.34.2 | next> [sig…] [words] [full]",
        "a version's release notes, or what is merged for the next",
        "notes next storage",
        fits=notes.fits,
    ),
    Command(
        "list",
        listing.show,
        "[sig…] [alpha | beta | stable | deprecated] [in 1.35 | in 2025] [slipped]",
        "features by SIG, stage, release or year",
        "list node beta",
        fits=listing.fits,
    ),
    Command("calendar", calendar.show, "[1.37]", "a release's freezes and its day", fits=calendar.fits),
    Command(
        "report",
        report.show,
        "<sig> [2025]",
        "a SIG's year, for its annual report",
        "report storage 2025",
        fits=report.fits,
    ),
    Command("posts", posts.show, "<words>", "search the Kubernetes blog", "posts gateway api"),
    Command(
        "digest",
        _loaded_on_use("digest"),
        "[sig…] [since 2025-12-15] [essentials] [full]",
        "the latest news",
        "digest node storage",
        aliases=("news",),
    ),
    Command(
        "upgrade",
        _loaded_on_use("upgrade"),
        "<from | cluster> <to> [provider] [sig…] [full]",
        "what breaks between two versions, or for a saved cluster",
        "upgrade 1.33 1.35 node",
        aliases=("upgrades",),
    ),
    Command(
        "check",
        check.show,
        "<version | cluster> <flags, YAML or JSON>",
        "what in your files breaks on a version: gates, flags, APIs and metrics",
        "check 1.35 kubelet --pod-infra-container-image=pause",
        longest=gates.LONGEST_PASTE,
        fits=check.fits,
    ),
    Command(
        "gates",
        gates.check,
        "<version> <flags or YAML>",
        "whether a version accepts your feature gates",
        "gates 1.35 SidecarContainers=false,ImageVolume=true",
        aliases=("gate",),
        longest=gates.LONGEST_PASTE,
    ),
    Command(
        "versions",
        versions.show,
        "[eks | gke | aks | openshift] [1.33]",
        "supported versions, patches and end of life",
        "versions eks",
        aliases=("eol", "supported"),
    ),
    Command(
        "cves",
        cves.show,
        "[1.33.4 | CVE-2025-5187 | cluster]",
        "the CVEs that affect a version, or one CVE's fixes",
        "cves 1.33.2",
        aliases=("cve",),
        fits=cves.fits,
    ),
    Command(
        "cluster",
        clusters.change,
        "<add | remove> <name> [provider] [version] [here]",
        "save what you run, for answers and warnings about it",
        "cluster add prod eks 1.33.4",
        writes=True,
        fits=clusters.fits,
    ),
    Command("clusters", clusters.show, "", "your clusters' support, patches and CVEs"),
    Command(
        "subscribe",
        subscribe.add,
        "<sig… | all> [here] [instant | daily | weekly] [mon 09:00 Europe/Berlin] [essentials | everything]",
        "get digests by DM, or here",
        "subscribe node storage weekly fri 9am Europe/Berlin",
        aliases=("sub", "follow"),
        writes=True,
    ),
    Command(
        "unsubscribe",
        subscribe.remove,
        "<sig… | all> [here]",
        "stop digests",
        "unsubscribe node",
        aliases=("unsub", "unfollow"),
        writes=True,
    ),
    Command(
        "watch",
        watch.add,
        "<feature> [here]",
        "hear at once when a feature changes",
        "watch pod certificates",
        writes=True,
    ),
    Command("unwatch", watch.remove, "<feature | all> [here]", "stop watching", "unwatch 4317", writes=True),
    Command(
        "subscriptions",
        subscribe.show,
        "",
        "what you follow",
        aliases=("subs", "watches", "subscription"),
        personal=True,
    ),
    Command("sigs", sigs.show_all, "", "the SIGs that you can follow"),
    Command("sig", sigs.show, "<name>", "a SIG's mission, chairs, meetings, plans and posts", "sig node"),
    Command("status", status.show, "", "how fresh each source is", personal=True),
    Command(
        "help",
        show_help,
        "[command]",
        "this list",
        "help subscribe",
        aliases=("--help", "-h", "commands", "hi", "hello"),
    ),
)

# Scripts can count on these fields of --json, even in a refusal.
EMPTY_DATA: dict[str, dict[str, object]] = {
    "feature": {"feature": None, "candidates": []},
    "release": {"release": None, "name": None, "features": []},
    "notes": {"notes": []},
    "cves": {"cves": []},
    "cluster": {"clusters": []},
    "clusters": {"clusters": []},
    "posts": {"posts": []},
    "list": {"features": []},
    "calendar": {"events": []},
    "report": {"features": []},
    "gates": {"gates": []},
    "check": {"findings": []},
}

BY_NAME = {name: command for command in COMMANDS for name in (command.name, *command.aliases)}
