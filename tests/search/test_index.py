from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.model.catalogue import Catalogue
from bot.model.feature import Feature, Gate, Step
from bot.model.post import Mention, Post, PostKind
from bot.model.readme import Readme
from bot.model.version import Stage, Version
from bot.search import Found, Index

KEPS = "https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/"


def kep(number, title, *, folder="", terms="", names="", cites=(), **fields):
    readme = Readme(terms=tuple(terms.split()), names=tuple(names.split()), keps=cites)
    fields.setdefault("id", str(number))
    timeline = (Step(Version(1, 30), Stage.BETA),)
    url = f"{KEPS}{number}-{folder or title.lower().replace(' ', '-')}"
    return Feature(title=title, kep=number, url=url, readme=readme, timeline=timeline, **fields)


FEATURES = (
    kep(
        100,
        "Suspension of Idle Workloads",
        folder="deep-sleep",
        gates=("PodHibernation",),
        terms="freeze pod hibernate idle thaw",
        names="wakeAfterSeconds --max-frozen-pods",
    ),
    kep(
        900,
        "Pod Hibernation for Windows",
        terms="windows hibernate pod freeze",
        names="hostSleepState wakeAfterSeconds",
        cites=(100, 300),
    ),
    kep(200, "Volume Mirror Policy", terms="mirror volume policy"),
    kep(150, "Volume Mirror Policy", terms="mirror volume policy", withdrawn=True, replaced_by="200"),
    kep(160, "Telepathic Probes", terms="telepathic probe", withdrawn=True),
    kep(300, "StatefulSet Rebalancing", terms="statefulset rebalance stateful"),
    kep(400, "Audit Compression with Zstd", terms="audit compression"),
    kep(401, "Audit Compression with Brotli", terms="audit compression"),
    kep(400, "Namesake", folder="namesake", id="400-namesake"),
    *(
        kep(500 + at, f"Network {topic}", terms="network")
        for at, topic in enumerate(["Tap", "Map", "Lag", "Fog", "Hub", "Arc"])
    ),
    Feature(id="VolumeMirror", title="VolumeMirror", gates=("VolumeMirror",)),
)
CATALOGUE = Catalogue(
    features=FEATURES,
    gates=(
        Gate("PodHibernation", features=("100", "900"), aliases=("PodHibernationGate",)),
        Gate("VolumeMirror", features=("VolumeMirror",)),
    ),
    posts=(
        Post("a", "", "Kubernetes v1.30: Napping Containers Graduate to Beta", keps=(100,)),
        Post(
            "b",
            "",
            "v1.30",
            kind=PostKind.ANNOUNCEMENT,
            mentions=(Mention("Shuffle replicas", 300, None), Mention("Deep sleep", 777, Stage.BETA)),
        ),
        Post("c", "", "Cricket, Crumpets and Careers: an Interview", keps=(100,)),
    ),
)


@pytest.fixture(scope="module")
def index():
    return Index(CATALOGUE)


def ids(found):
    return found.winner and found.winner.id, [feature.id for feature in found.candidates]


@pytest.mark.parametrize(
    "query",
    [
        "100",
        "KEP-100",
        "kep 0100",
        "#100",
        "is KEP–100 GA yet?",
        "is 100 stable in 1.33",
        "100-deep-sleep",
        "https://github.com/kubernetes/enhancements/issues/100#issuecomment-900",
        "kep.k8s.io/100",
        f"{KEPS}100-deep-sleep/README.md#summary",
        f"{KEPS}100-since-renamed",
        "PODHIBERNATION",
        "podhibernationgate",
        "--feature-gates=PodHibernation=true",
    ],
)
def test_references(index, query):
    assert index.find(query).winner.id == "100"


@pytest.mark.parametrize("feature", FEATURES, ids=lambda feature: feature.id)
def test_an_id_finds_its_feature(index, feature):
    assert index.find(feature.id).winner is feature


@pytest.mark.parametrize(
    ("query", "meant"),
    [
        pytest.param("idle workload suspension", "100", id="title"),
        pytest.param("deep sleep", "100", id="folder"),
        pytest.param("pod hibernation", "100", id="gate, and the parent before its follow-up"),
        pytest.param("windows hibernation", "900", id="the follow-up by its own word"),
        pytest.param("freezing pods", "100", id="README terms"),
        pytest.param("wakeAfterSeconds", "100", id="API field"),
        pytest.param("--max-frozen-pods", "100", id="flag"),
        pytest.param("napping containers", "100", id="post"),
        pytest.param("shuffle replicas", "300", id="announcement"),
        pytest.param("VMP", "200", id="acronym"),
        pytest.param("pod hibrenation", "100", id="typo"),
        pytest.param("deep slep", "100", id="typo in a short word"),
        pytest.param("wakeAfterSceonds", "100", id="typo in an API field"),
        pytest.param("wakeAftreSeconds", "100", id="typo in the small word of an API field"),
        pytest.param("VolumeiMrror", "VolumeMirror", id="typo that moves a gate's capital"),
        pytest.param("deep sleep suport", "100", id="typo in a word that says nothing"),
        pytest.param("wakeafterseconds", "100", id="API field without its capitals"),
        pytest.param("when did deep sleep land?", "100", id="question of date"),
        pytest.param("is deep sleep production-ready?", "100", id="question of maturity"),
        pytest.param("deep sleep history", "100", id="question of history"),
        pytest.param("deep sleep status", "100", id="a last word that only asks"),
        pytest.param("deepsleep", "100", id="run together"),
        pytest.param("mirrorpolicies", "200", id="run together, in the plural"),
        pytest.param("how does using deep sleep work?", "100", id="commonplace words"),
        pytest.param("idle work loads", "100", id="split"),
        pytest.param("sts rebalancing", "300", id="alias"),
        pytest.param("What’s the status of deep sleep in v1.33?", "100", id="question"),
        pytest.param("ＤＥＥＰ sle\u200bep", "100", id="pasted"),
        pytest.param("https://kubernetes.io/docs/concepts/deep-sleep/#how", "100", id="page"),
        pytest.param("volume mirror policy", "200", id="live before withdrawn"),
        pytest.param("telepathic probes", "160", id="withdrawn, with no rival"),
        pytest.param("volume mirror", "200", id="a KEP before a bare gate"),
        pytest.param("is VolumeMirror GA?", "VolumeMirror", id="the bare gate by its name"),
    ],
)
def test_phrasings(index, query, meant):
    assert ids(index.find(query))[0] == meant


def test_a_near_tie_is_a_short_list(index):
    assert ids(index.find("audit compression")) == (None, ["400", "401"])


def test_a_whole_topic_is_a_short_list(index):
    winner, listed = ids(index.find("network"))
    assert winner is None
    assert len(listed) == 5


def test_a_number_that_only_an_announcement_uses_gets_a_suggestion(index):
    assert ids(index.find("KEP-777")) == (None, ["100"])


def test_accents_in_an_announced_title_keep_the_suggestion():
    mention = Mention("Pöd hibérnation", 778, Stage.BETA)
    post = Post("d", "", "v1.31", kind=PostKind.ANNOUNCEMENT, mentions=(mention,))
    assert ids(Index(replace(CATALOGUE, posts=(post,))).find("KEP-778")) == (None, ["100"])


def test_related_needs_more_than_a_link(index):
    assert ids(index.find("900")) == ("900", ["100"])


def test_a_withdrawn_kep_points_to_its_successor(index):
    assert ids(index.find("150")) == ("150", ["200"])


@pytest.mark.parametrize(
    "query",
    [
        "",
        "the",
        "is it GA yet",
        "pizza",
        "volume discount",
        "cricket interview",
        "1.33",
        "KEP-99999",
        "9" * 5000,
        "https://github.com/kubernetes/kubernetes/issues/100",
        '" OR * NEAR(',
    ],
    ids=lambda query: query[:20],
)
def test_nonsense_gets_nothing(index, query):
    assert index.find(query) == Found()


def test_an_empty_catalogue_finds_nothing():
    assert Index(Catalogue()).find("pod hibernation") == Found()


@given(
    st.lists(st.text() | st.sampled_from(["pod", "kep", "#", "100", "%ff", "VMP", "keps/a/1-"])).map(" ".join)
)
def test_any_text_is_a_query(index, query):
    found = index.find(query)
    assert found.winner not in found.candidates
    assert len(set(found.candidates)) == len(found.candidates) <= (3 if found.winner else 5)


def test_threads_get_the_same_answers(index):
    queries = [feature.title for feature in FEATURES] * 5
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(Index(CATALOGUE).find, queries)) == [index.find(query) for query in queries]
