import pytest

from bot.model.upgrade import ApiRemoval
from bot.model.version import Version
from bot.sources.api_removals import GUIDE, parse_api_removals
from tests.shared import BEFORE_1_37, needs_shared

TEXT = """## Removals

### v1.50

#### Toys {#toys-v150}

The **toys.k8s.io/v1beta1** and **old/v2alpha1** API versions of Ball,
and TinDrum will no longer be served in v1.50.

* Migrate to **toys.k8s.io/v1**, or to **toys.k8s.io/v1beta2**.

### v1.48

#### Kite

Kite in the **sky/v1beta1** API version is no longer served.

Migrate to [Balloons](/docs/balloons/).

## Advice
"""


@pytest.mark.parametrize("data", [TEXT.encode(), TEXT.replace("\n", "\r\n").encode("utf-16")])
def test_reads_kinds_and_replacements(data):
    toys = ("toys.k8s.io/v1beta1", "old/v2alpha1")
    assert parse_api_removals(data) == [
        ApiRemoval(Version(1, 50), toys, ("Ball", "TinDrum"), "toys.k8s.io/v1", GUIDE + "#toys-v150"),
        ApiRemoval(Version(1, 48), ("sky/v1beta1",), ("Kite",), "Balloons", GUIDE),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [(" ", "empty"), ("<h1>502</h1>", "not the deprecation guide"), (TEXT[:-40], "cut short")],
)
def test_names_what_is_wrong(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_api_removals(text.encode())


@needs_shared
def test_reads_every_entry_of_the_real_guide():
    data = next(BEFORE_1_37.glob("*/*/website/**/using-api/deprecation-guide.md")).read_bytes()
    removals = parse_api_removals(data)
    assert len(removals) == data.count(b"\n#### ")
    assert all(removal.kinds and removal.replacement for removal in removals)
