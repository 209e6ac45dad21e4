from dataclasses import replace

import pytest

from bot.catalogue.attribution import attribute
from bot.model.facts import Group, Kep, KepGate, Milestone, Subproject
from bot.model.version import Stage, Version
from bot.sources.anyfile import read_any


def kep(number, title, sig, gate="", **minors):
    milestones = tuple(Milestone(Stage(stage), Version(1, minor)) for stage, minor in minors.items())
    gates = (KepGate(gate),) if gate else ()
    return Kep(f"sig-{sig}/{number}", number, title, sig, milestones=milestones, gates=gates)


KEPS = [
    kep(7001, "Warm Pod starts", "node", "WarmStarts", beta=38, stable=40),
    kep(7002, "Warm Pod starts for Jobs", "apps", "WarmStarts", alpha=40),
    kep(7003, "Elastic volume quotas", "storage", "StretchyQuota", beta=40),
    kep(7004, "Remove the abacus driver", "storage", beta=40, stable=43),
]
GROUPS = [
    *(Group(label, label) for label in ("node", "apps", "storage", "api-machinery", "network")),
    Group("scheduling", "Scheduling", subprojects=(Subproject("tick-tock", ("kubernetes-sigs/tick-tock",)),)),
    Group("batch", "Batch", "wg", stakeholders=("apps", "scheduling")),
    Group("steering", "Steering", "committee"),
]


def read(title, *paragraphs, keps=KEPS, groups=GROUPS):
    text = "\n\n".join([f"# {title}", *paragraphs])
    return attribute(read_any(text.encode(), "post.md"), keps, groups)[0]


def announce(*paragraphs, **known):
    return read("Kubernetes v1.40: Fig", "This release consists of 9 enhancements.", *paragraphs, **known)


def features(*paragraphs):
    return [(mention.kep, mention.stage) for mention in announce(*paragraphs).mentions]


def test_a_finished_removal_is_not_called_stable():
    listed = ["## Graduations to stable", "- KEP-7004 Remove the abacus driver"]
    removal = ["## Removals", "### Removal of the abacus driver", "It is fully removed. See KEP-7004."]
    assert features(*listed, *removal) == [(7004, "removed")]


def test_a_removed_gate_gives_its_sig_but_does_not_remove_its_kep():
    (mention,) = announce("## Removals", "- Removal of the StretchyQuota feature gate").mentions
    assert (mention.kep, mention.sigs) == (None, ("storage",))


def test_a_feature_named_twice_is_one_mention_with_its_owner_first():
    post = announce(
        "### Stable: Pods that start warm",
        "This work was done as part of KEP #7001 led by SIG API Machinery Leads.",
        "### Graduations to stable",
        "- Warm Pod starts",
    )
    assert [(found.title, found.kep) for found in post.mentions] == [("Pods that start warm", 7001)]
    assert (post.keps, post.sigs) == ((7001,), ("node", "api-machinery"))


@pytest.mark.parametrize(
    ("paragraphs", "found"),
    [
        (["## Stable features", "- Starting Pods warm"], (7001, "stable")),
        (["## Alpha features", "- Jobs that start warm"], (7002, "alpha")),
        (["## Beta features", "### More room", "Set the `StretchyQuota` feature gate."], (7003, "beta")),
        (["## Stable features", "- Pod teleportation"], (None, "stable")),
        (["## Beta features", "- [KEP-7001 Elastic volume quotas](https://kep.k8s.io/7003)"], (7003, "beta")),
        (["## Beta features", "- [KEP-7003 Elastic volume quotas](https://kep.k8s.io/7001)"], (7003, "beta")),
        (["## Beta features", "- KEP-700 Elastic volume quotas"], (7003, "beta")),
        (["## Beta features", "- KEP-7003 弹性配额", "### KEP-700 弹性配额详解"], (7003, "beta")),
        (["## Beta features", "- KEP-9999 Newer than all that we know"], (9999, "beta")),
    ],
)
def test_titles_and_faulty_numbers_are_resolved(paragraphs, found):
    assert features(*paragraphs) == [found]


@pytest.mark.parametrize(
    ("heading", "prose", "found"),
    [
        ("Cold starts are deprecated", "See KEP-7001.", (7001, None)),
        ("Removal of the WarmStarts feature gate", "It is no longer needed.", (None, "removed")),
        ("Removal of the abacus driver", "It is off by default.", (7004, "deprecated")),
        ("Removal of the abacus driver", "It is permanently off.", (7004, "removed")),
    ],
)
def test_only_what_really_goes_is_retired(heading, prose, found):
    assert features("## Deprecations and removals", f"### {heading}", prose) == [found]


def test_a_working_group_stands_for_its_sigs_only_when_nothing_else_is_known():
    def sigs(number):
        return announce("### Beta: New", f"This work was done as part of KEP #{number} led by WG Batch.").sigs

    assert sigs(9999) == ("apps", "scheduling")
    assert sigs(7003) == ("storage",)


def test_features_that_share_a_heading_go_by_their_own_titles():
    post = announce("### Assorted features in beta", "This work was done as part of KEPs #7003 and #7004.")
    assert [found.title for found in post.mentions] == ["Elastic volume quotas", "Remove the abacus driver"]


@pytest.mark.parametrize(
    ("title", "body", "keps"),
    [
        ("Kubernetes v1.40: Elastic quotas reach beta", "See KEP-7003. Jobs have KEP-7002.", (7003,)),
        ("Kubernetes v1.40: Quotas stretch (beta)", "Set the `StretchyQuota` feature gate.", (7003,)),
        ("Kubernetes v1.40: Warm starts go GA", "The `WarmStarts` feature gate is locked.", (7001,)),
        ("Kubernetes v1.40: Warm Pod starts go GA", "Try them, and later KEP-7002.", (7001,)),
        ("Spotlight on SIG Storage", "We are proud of KEP-7003 and KEP-7004.", ()),
    ],
)
def test_a_post_is_about_fewer_keps_than_it_names(title, body, keps):
    post = read(title, body)
    assert post.keps[:1] == keps
    assert not {7003, 7004} & (set(post.keps) - set(keps))
    assert post.mentions == ()


@pytest.mark.parametrize(
    ("title", "body", "sigs"),
    [
        ("Kubernetes v1.40: Elastic quotas reach beta", "See KEP-7003.", ("storage",)),
        ("Spotlight on SIG Apps", "We work with SIG Node and SIG Storage.", ("apps",)),
        ("A long story", "Join us in #sig-network on Slack.\n\nSIG Network meets weekly.", ("network",)),
        ("Introducing Tick Tock", "It is new.", ("scheduling",)),
        ("Debugging kube-proxy", "It is hard.", ("network",)),
        ("Seven common pitfalls", "One of them is forgetting a volume.", ()),
        ("Steering Committee news", "Thanks to SIG Unheard-Of.", ()),
    ],
)
def test_an_ordinary_post_gets_its_sig_or_none(title, body, sigs):
    assert read(title, body).sigs == sigs


def test_the_keps_stand_in_for_an_unread_list_of_sigs():
    assert read("Spotlight on SIG Storage", groups=()).sigs == ("storage",)


def test_a_replaced_kep_gives_up_a_shared_number():
    twin = replace(KEPS[2], sig="apps", status="replaced")
    assert announce("## Beta features", "- KEP-7003", keps=[*KEPS, twin]).sigs == ("storage",)


def test_terms_are_the_commonest_telling_words():
    post = read("Quotas", "The quota and the quotas of the volume: quota, quotas, volume. Once.")
    assert post.terms == ("quota", "volume")
