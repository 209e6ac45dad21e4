from dataclasses import replace
from datetime import date

import pytest

from bot.catalogue.descriptions import describe
from bot.catalogue.feature_lines import with_lines
from bot.model.manual import ManualSection
from bot.model.post import Mention, PostKind
from bot.model.version import Stage
from bot.sources.keps import parse_kep
from bot.sources.manual import read_manual
from bot.sources.source import File
from tests.shared import needs_shared, real_catalogue
from tests.world import announcement, catalogue, gate_list, kep, page, post, told, v

DOES = "Allows the kubelet to put idle Pods to sleep so that a node can hold more of them."


def feature(proposal, **facts):
    return catalogue([proposal], **facts).feature_by_id[str(proposal.number)]


def release_post(release, kind=PostKind.ANNOUNCEMENT, title="Sleeping Pods", **told):
    mention = Mention(title, 1, Stage.BETA, **told)
    return post(f"v{release} {kind}", kind=kind, release=v(release), mentions=(mention,))


@pytest.mark.parametrize(("stages", "summary"), [("alpha 1.34 off", DOES), ("deprecated 1.34 off", "")])
def test_a_gate_page_speaks_for_a_kep_unless_it_brings_the_old_way_back(stages, summary):
    pages = [replace(page("PodSleep", stages), description=DOES)]
    assert feature(kep(1, "Pod sleep", gates=["PodSleep"]), pages=pages).summary == summary


@pytest.mark.parametrize(
    ("title", "heading", "shown"),
    [
        ("Apply", "Server-side Apply graduates to GA", "Server-side Apply"),
        ("DRA Apply", "Server-side apply", "DRA: Server-side apply"),
        ("Apply on Windows", "Server-side Apply", "Apply on Windows"),
        ("Add support for light naps", "Alarm policy in the Doze file", "Light naps"),
        ("Server Side Apply", "ServerSideApply", "Server Side Apply"),
    ],
)
def test_a_features_name_is_the_one_that_its_sources_agree_on(title, heading, shown):
    found = feature(
        kep(1, title, gates=["ServerSideApply"]),
        pages=[page("ServerSideApply", "alpha 1.30 off")],
        posts=[release_post("1.35", title=heading, summary=DOES)],
    )
    assert (found.name, found.title) == (shown, title)


@pytest.mark.parametrize(
    ("release", "text", "expected"),
    [
        ("1.36", "Pods may fail.", [("1.36", True)]),
        ("1.35", "Pods may fail.", []),
        ("1.36", "Since v1.34, Pods may fail.", [("1.34", False)]),
    ],
)
def test_a_previews_caution_is_a_plan_unless_it_dates_itself(release, text, expected):
    found = feature(kep(1, "Doze"), posts=[release_post(release, PostKind.PREVIEW, caution=text)])
    assert [(str(caution.version), caution.planned) for caution in found.cautions] == expected


def test_the_manual_is_the_section_that_bears_the_features_name():
    mark = '{{< feature-state feature_gate_name="PodSleep" >}}'
    text = f"---\ntitle: Pods\n---\n\n## Other fields\n{mark}\n## Pod sleep {{#doze}}\n{mark}\n"
    sections = list(read_manual(File("concepts/pods/_index.md", text.encode())))
    known = catalogue([kep(1, "Pod sleep", gates=["PodSleep"])], [page("PodSleep", "alpha 1.34 off")])
    (found,) = describe(known.features, known.gates, [], sections, v("1.35"))
    assert found.manual == "https://kubernetes.io/docs/concepts/pods/#doze"


def test_authors_are_handles_that_ping_nobody():
    text = b'title: Doze\nstatus: implementable\nauthors: ["@ann", "bo-c", "@jane.doe", "TBD", "Cy D (@cy)"]'
    assert feature(parse_kep("sig-node/1-doze", text)).authors == ("ann", "bo-c", "cy")


def test_a_plan_for_a_stage_that_is_reached_is_about_the_gate_that_lags():
    found = feature(
        kep(1, "Doze", "beta 1.33, stable 1.35", ["Doze", "DeepDoze"]),
        pages=[page("Doze", "beta 1.33 on, stable 1.35 on"), page("DeepDoze", "beta 1.34 off")],
        posts=[announcement("1.36", kind=PostKind.PREVIEW, stable=[1])],
    )
    assert [(str(plan.version), plan.gate) for plan in found.plans] == [("1.36", "DeepDoze")]


@pytest.mark.parametrize(
    ("created", "expected"),
    [(date(2025, 9, 1), "alpha 1.36 planned"), (date(2024, 9, 1), "alpha 1.32 off")],
)
def test_a_gate_that_is_older_than_its_kep_is_not_its_alpha(created, expected):
    found = feature(
        kep(1, "Doze", "alpha 1.36", ["Doze"], created=created),
        lists=[gate_list("1.35", Doze="alpha 1.32 off")],
        posts=[announcement("1.32", day="2024-12-11")],
    )
    assert told(found.timeline) == expected


@needs_shared
def test_real_features_have_their_plans_and_consequences():
    features = real_catalogue().feature_by_id
    assert [(str(plan.version), plan.gate) for plan in features["1710"].plans] == [("1.37", "SELinuxMount")]
    assert "fail to start" in features["1710"].caution_at().text
    assert "fail to initialize" in features["5573"].caution_at(v("1.35")).text
    assert features["5554"].current is None and features["5554"].gate_predates
    assert features["4781"].retires.startswith("the opt-out from") and "kuberc file" in features["3104"].name
    assert "preserved" in features["4781"].summary


def test_the_manual_can_say_what_a_feature_does():
    does = "Pod sleep lets you put idle Pods to rest, so that a cluster can hold twice as many workloads."
    text = f'---\ntitle: Pod sleep\n---\n{{{{< feature-state feature_gate_name="PodSleep" >}}}}\n\n{does}\n'
    sections = list(read_manual(File("concepts/sleep.md", text.encode())))
    known = catalogue([kep(1, "Pod sleep", gates=["PodSleep"])], [page("PodSleep", "alpha 1.34 off")])
    known = replace(known, records=known.records.replacing(ManualSection, sections))
    assert with_lines(known, []).features[0].line == does


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Kubernetes v1.35: Idle Pod Sleep Graduates to Beta", "Idle Pod Sleep"),
        ("Kubernetes v1.35: A Better Way to Let Idle Pods Sleep", "Sleep states for idle Pods"),
    ],
)
def test_a_post_names_its_feature_when_its_title_gives_a_stage(title, name):
    known = catalogue([kep(1, "Sleep states for idle Pods")])
    own = replace(release_post("1.35"), kind=PostKind.POST, title=title, mentions=(), keps=(1,))
    assert describe(known.features, known.gates, [own], [], v("1.35"))[0].name == name


@needs_shared
def test_what_a_feature_ends_along_its_way_is_an_item_of_its_own_with_its_advice():
    posts = (one for one in real_catalogue().posts if one.kind is PostKind.ANNOUNCEMENT)
    mentions = next(one for one in posts if one.release == v("1.34")).mentions
    [item] = (one for one in mentions if "containerd" in one.title)
    assert item.breaking and "2.0" in item.caution


def test_a_keps_next_best_sentence_stands_in_for_one_that_repeats_the_name():
    spare = "Lets you put idle Pods to rest, so that a cluster can hold twice as many workloads."
    proposal = kep(1, "Sleeping Pods", "alpha 1.35")
    proposal = replace(proposal, summary="Adds support for sleeping Pods.", runners_up=((spare, 1.0),))
    assert catalogue([proposal]).features[0].line == spare
