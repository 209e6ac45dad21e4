import pytest

from bot.model.version import Version
from bot.sources.prose.announcement import read_claims
from bot.sources.prose.document import read_markdown
from bot.sources.prose.outline import outline

CREDIT = "This work was done as part of [KEP #7001](https://kep.k8s.io/7001) led by SIG Node and SIG Apps."


def claims(*paragraphs):
    return read_claims(outline(read_markdown("\n\n".join(paragraphs))), Version(1, 40))


def stages(*paragraphs):
    return [(claim.keps[0] if claim.keps else claim.title, claim.stage) for claim in claims(*paragraphs)]


def test_a_section_gives_its_title_kep_stage_and_sigs():
    (claim,) = claims("## Spotlight on key updates", "### Beta: Warm starts", CREDIT)
    assert (claim.title, claim.keps, claim.stage) == ("Warm starts", (7001,), "beta")
    assert claim.groups == ("sig node", "sig apps")


@pytest.mark.parametrize(
    ("headings", "stage"),
    [
        (["## Features graduating to Stable", "### Warm starts"], "stable"),
        (["## Features graduating to Stable", "### Removal of cold starts"], "stable"),
        (["## Features graduating to Stable"], "stable"),
        (["## New features in Beta", "### DRA features in beta", "#### Warm starts"], "beta"),
        (["## New features in Beta", "## Other notable changes", "### Warm starts"], None),
        (["## 进入 Alpha 阶段的功能", "### 热启动"], "alpha"),
        (["## Warm starts move from alpha to beta"], "beta"),
        (["## Deprecations and removals", "### Deprecation of the stable Starts API"], "deprecated"),
        (["## Deprecations and removals", "### Removal of deprecated starts"], "removed"),
        (["## Deprecations and removals", "### Future removal of cold starts"], None),
        (["## Deprecations and removals", "### Cold starts to be removed in v1.42"], None),
        (["## Deprecations and removals", "### Steadier restarts"], None),
    ],
)
def test_headings_give_the_stage(headings, stage):
    assert stages(*headings, CREDIT) == [(7001, stage)]


@pytest.mark.parametrize(
    ("prose", "stage"),
    [
        ("It was alpha in v1.38, and is targeting beta in v1.40.", "beta"),
        ("In Kubernetes v1.40, this feature graduates to stable.", "stable"),
        ("It is likely to reach beta and be on by default in v1.40.", "beta"),
        ("It graduated to stable in v1.39.", None),
        ("It is targeting graduation to stable in v1.41.", None),
        ("It will not reach beta in v1.40.", None),
        ("We hope that it graduates to GA in a future release.", None),
        ("It keeps your workloads stable.", None),
    ],
)
def test_prose_gives_a_stage_only_for_this_release(prose, stage):
    assert stages("## Warm starts", prose, CREDIT) == [(7001, stage)]


@pytest.mark.parametrize(
    "paragraphs",
    [
        ["It needs KEP-12.", CREDIT],
        [f"It needs [hot starts](https://kep.k8s.io/12). {CREDIT}"],
        ["KEP-7001 builds on KEP-12."],
        ["It needs KEP-12.", "You can find more in KEP-7001."],
        ["You can find more in KEP-7001.", "See also KEP-12."],
    ],
)
def test_a_passing_mention_is_not_a_graduation(paragraphs):
    assert stages("## Stable features", "### Warm starts", *paragraphs) == [(7001, "stable")]


def test_a_medley_gives_no_stages():
    prose = "KEP-1 is now stable.", "KEP-2 is ready to try.", "KEP-3 has begun."
    assert stages("## Storage news", *prose) == [(1, None), (2, None), (3, None)]


def test_lists_give_features_with_or_without_a_number():
    found = stages(
        "### Graduations to stable",
        "- [Warm starts](https://kep.k8s.io/7001)\n- Hot starts\n- Tepid starts (beta)",
        "### Deprecations and removals",
        "Removals:",
        "- Cold starts",
        "Deprecations:",
        "- Cool starts",
        "## Release team",
        "- SIG Docs, for their help",
    )
    assert found == [
        (7001, "stable"),
        ("Hot starts", "stable"),
        ("Tepid starts (beta)", "beta"),
        ("Cold starts", "removed"),
        ("Cool starts", "deprecated"),
    ]


def test_the_deprecation_policy_is_no_feature():
    assert claims("## The API removal and deprecation process", "- Beta APIs last three releases.") == ()


def test_a_section_among_the_removals_counts_whatever_its_heading():
    found = stages(
        "## Deprecations and removals",
        "### Cold Pods can no longer nap",
        "They fail to start.",
        "### Release notes and required actions",
        "Read them.",
    )
    assert found == [("Cold Pods can no longer nap", None)]


def test_a_long_item_counts_if_it_says_that_something_is_removed():
    advice = "Move your manifests to the newer version before you upgrade. " * 3
    found = stages("## API removal", f"- The naps/v1beta1 API has been removed. {advice}", f"- {advice}")
    assert found == [("The naps/v1beta1 API has been removed", "removed")]


@pytest.mark.parametrize(
    ("prose", "release"),
    [
        ("Hum warns from now on, with full removal planned for v1.48.", Version(1, 48)),
        ("By v1.44, Hum is off by default. By v1.47, support for Hum would be removed.", Version(1, 47)),
        ("Its forerunner was to be removed in v1.12. Hum will go later.", None),
    ],
)
def test_a_deprecation_gives_the_release_that_is_to_remove_it(prose, release):
    [claim] = claims("## Deprecations and removals", "### Deprecation of Hum", prose)
    assert claim.removal_in == release


def test_a_required_action_under_good_news_is_kept_whole():
    action = "Restores will be refused. Upgrade the snapshotter first."
    (claim,) = claims("## Stable: Warm starts", f"> Action required before upgrading. {action}", CREDIT)
    assert (claim.stage, claim.breaking, claim.caution) == ("stable", True, action)
