from contextlib import closing

import pytest

from bot.store.database import open_store
from tests.world import Bot, catalogue, kep, page

KEPS = [
    kep(1, "Resizable widgets", "alpha 1.30, beta 1.33, stable 1.35", ["WidgetResize", "WidgetStatus"]),
    kep(2, "Spinning disks", "alpha 1.35, beta 1.36", ["DiskSpin"], sig="storage", stage="alpha"),
]
PAGES = [
    page("WidgetResize", "alpha 1.30 off, beta 1.33 on, stable 1.35 on locked"),
    page("WidgetStatus", "alpha 1.34 off"),
    page("DiskSpin", "alpha 1.35 off"),
]


@pytest.fixture
def new_bot(tmp_path):
    with closing(open_store(f"sqlite:///{tmp_path}/bot.db")) as store:
        yield Bot(store)


@pytest.fixture
def bot(new_bot):
    new_bot.learn(catalogue(KEPS, PAGES))
    return new_bot
