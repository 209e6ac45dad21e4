"""Small made-up facts, in a shorthand: "alpha 1.30 off, beta 1.31 on, stable 1.33 on locked"."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime

from bot.catalogue.feature_lines import with_lines
from bot.catalogue.features import reconcile_features
from bot.catalogue.gates import reconcile_gates
from bot.catalogue.releases import reconcile_releases
from bot.conversation.core import ChatCore
from bot.message.plain import plain
from bot.message.templates import Templates
from bot.model.catalogue import Catalogue
from bot.model.codec import encode
from bot.model.exchange import Outcome, SendResult
from bot.model.facts import (
    Facts,
    GateList,
    GatePage,
    GateSpec,
    Group,
    Kep,
    KepGate,
    ListedGate,
    Milestone,
    Patch,
    Release,
)
from bot.model.post import Mention, Post, PostKind
from bot.model.subscription import Destination
from bot.model.version import Stage, Version

v = Version.parse

NOW = datetime(2026, 1, 7, 12, tzinfo=UTC)  # a Wednesday
GROUPS = tuple(
    Group(name.lower().replace(" ", "-"), name)
    for name in (
        "API Machinery",
        "Apps",
        "Auth",
        "Cluster Lifecycle",
        "Network",
        "Node",
        "Security",
        "Storage",
    )
)


def specs(text):
    found = []
    for part in text.split(","):
        stage, span, default, *locked = part.split()
        since, _, until = span.partition("-")
        found.append(GateSpec(v(since), Stage(stage), default == "on", bool(locked), v(until)))
    return tuple(found)


def page(name, text, removed=False):
    return GatePage(name, specs(text), removed)


def gate_list(release, **gates):
    return GateList(v(release), tuple(ListedGate(name, specs(text)) for name, text in gates.items()))


def kep(number, title, milestones="", gates=(), sig="node", status="implementable", stage="last", **more):
    """`stage` is that of the last milestone, unless it is given."""
    pairs = [part.split() for part in milestones.split(",") if part]
    targets = tuple(Milestone(Stage(name), v(version)) for name, version in pairs)
    stage = (targets[-1].stage if targets else None) if stage == "last" else Stage(stage)
    more.setdefault("latest_milestone", next((t.version for t in targets if t.stage is stage), None))
    named = tuple(KepGate(name, ("kubelet",)) for name in gates)
    folder = f"sig-{sig}/{number}-{title.lower().replace(' ', '-')}"
    return Kep(
        folder, number, title, sig, status=status, stage=stage, milestones=targets, gates=named, **more
    )


def post(title, day="2026-01-05", **more):
    slug = title.lower().replace(" ", "-")
    published = datetime.fromisoformat(day).replace(tzinfo=UTC)
    return Post(slug, f"https://blog.example/{slug}/", title, published, **more)


def announcement(release, day="2025-12-17", kind=PostKind.ANNOUNCEMENT, **stages):
    mentions = tuple(
        Mention("", number, Stage(stage)) for stage, numbers in stages.items() for number in numbers
    )
    return post(
        f"Kubernetes v{release} {kind}", day, kind=kind, release=v(release), name="Oak", mentions=mentions
    )


def catalogue(keps=(), pages=(), lists=(), posts=(), latest="1.35", patches=(), **more):
    """What `build` makes, from posts whose attribution is given."""
    scheduled = [
        Release(
            Version(1, minor),
            date(2025, 12, 17) if minor == 35 else None,
            patches=tuple(Patch(v(patch)) for patch in patches if v(patch).minor == minor),
        )
        for minor in range(20, v(latest).minor + 1)
    ]
    posts = sorted(posts, key=lambda post: post.published, reverse=True)
    releases = reconcile_releases(scheduled, posts, more.get("changelogs", ()))
    facts = Facts(keps=tuple(keps), gate_pages=tuple(pages), gate_lists=tuple(lists))
    features, gates = reconcile_features(
        facts, reconcile_gates(pages, lists, releases), posts, releases[-1].version
    )
    keys = frozenset(post.key for post in posts)
    listed = tuple(found.release for found in lists)
    return with_lines(Catalogue(features, gates, releases, GROUPS, tuple(posts), keys, listed, **more), keps)


def told(steps):
    """Steps in the shorthand, with the state of any that has not shipped."""

    def words(step):
        default = {True: "on", False: "off", None: ""}[step.default]
        state = "" if step.state == "shipped" else step.state
        return " ".join(filter(None, (step.stage, str(step.version), default, "locked" * step.locked, state)))

    return ", ".join(map(words, steps))


@dataclass
class Person:
    user: Destination = Destination("slack", "T1", "U1", direct=True)
    place: Destination | None = None
    overheard: bool = False
    zone: str | None = None
    admin: bool = True
    outcome: Outcome = Outcome(SendResult.SENT)
    thread: str = ""
    problem: str = ""
    is_outsider: bool = False
    announced: list = field(default_factory=list)

    def time_zone(self):
        return self.zone

    def delivery_problem(self):
        return self.problem

    def may_manage(self):
        return self.admin

    def announce(self, message):
        self.announced.append(plain(message))
        return self.outcome


class Bot:
    """The real core on a real database."""

    def __init__(self, store, known=None):
        self.store, self.now = store, NOW
        self.core = ChatCore(store, Templates(), lambda: self.now)
        if known:
            self.learn(known)

    def learn(self, known, changes=(), statuses=()):
        sources = self.store.sources
        sources.commit(
            self.now,
            statuses=statuses,
            states={},
            payloads={},
            catalogue=encode(known),
            changes=changes,
            based_on=sources.catalogue_stamp(),
        )

    def ask(self, text, person=None):
        return self.core.answer(text, person or Person())

    def say(self, text, person=None):
        return plain(self.ask(text, person).message, links=False)
