from bot import snapshot
from bot.search import Found, Index
from bot.search.lines import WordLists

LISTS = [("resize", "pod", "resized"), (), ("presize", "resizer", "resize"), ("pod",)]


def test_a_scan_and_an_index_give_the_same_places():
    scanned, indexed = WordLists(LISTS), WordLists(LISTS)
    indexed.index()
    for lists in (scanned, indexed):
        assert sorted(lists.ranks(["resize", "resized"])) == [(0, 0), (0, 2), (2, 2)]
        assert sorted(lists.ranks(["pod"])) == [(0, 1), (3, 0)]
        assert list(lists.ranks(["size"])) == list(lists.ranks([])) == []


def test_preparing_an_index_changes_no_answer():
    catalogue = snapshot.catalogue()
    lazy, prepared = Index(catalogue), Index(catalogue)
    prepared.prepare()
    # Words from the READMEs, since only their look-up differs. A title is found without it.
    queries = [" ".join(feature.readme.terms[2:6]) for feature in catalogue.features[::40]]
    answers = [lazy.find(query) for query in queries]
    assert sum(answer != Found() for answer in answers) >= 10
    assert [prepared.find(query) for query in queries] == answers
