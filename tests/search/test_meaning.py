import pytest

from bot.model.catalogue import Catalogue
from bot.model.feature import Feature
from bot.model.readme import Readme
from bot.search import Index
from bot.search.meaning import meaning_of, nearness
from bot.text.words import stems


def meant(text):
    return meaning_of((stem, 1) for stem in stems(text.split()))


@pytest.mark.parametrize(
    ("text", "near", "far"),
    [
        ("disk", "volume storage", "token identity"),
        ("password", "credential secret", "topology zone"),
        ("firewall", "network traffic", "memory swap"),
    ],
)
def test_texts_on_one_thing_are_near_without_a_shared_word(text, near, far):
    assert nearness(meant(text), meant(near)) > nearness(meant(text), meant(far)) + 0.1


def test_unknown_words_are_near_nothing():
    assert nearness(meant("xqzzy"), meant("volume")) == 0


@pytest.mark.parametrize(("word", "first"), [("disk", 1), ("password", 2)])
def test_meaning_decides_between_features_that_share_the_same_words(word, first):
    purposes = ["rotat week oldest volum storag", "rotat week oldest credenti secret", *["pod node"] * 200]
    features = tuple(
        Feature(id=str(number), title=f"Plan {number}", kep=number, readme=Readme(purpose=purpose))
        for number, purpose in enumerate(purposes, 1)
    )
    assert Index(Catalogue(features=features)).described(f"rotate the oldest {word} weekly")[0].kep == first
