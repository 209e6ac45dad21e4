from bot import snapshot
from bot.search import Index


def test_preparing_an_index_changes_no_answer():
    catalogue = snapshot.catalogue()
    lazy, prepared = Index(catalogue), Index(catalogue)
    prepared.prepare()
    queries = [" ".join(feature.title.split()[:3]) for feature in catalogue.features[::12]]
    assert [prepared.find(query) for query in queries] == [lazy.find(query) for query in queries]
