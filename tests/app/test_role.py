from contextlib import closing

import pytest

from bot.app.role import TRUSTED_SECONDS, Role
from bot.store.database import open_store


@pytest.fixture
def replicas(tmp_path):
    now = [0]
    with closing(open_store(f"sqlite:///{tmp_path}/db")) as store:
        yield *(Role("poll", store.lock("poll"), lambda: now[0]) for _ in range(2)), now


def test_one_holds_it_and_the_other_takes_over(replicas):
    first, second, now = replicas
    assert [first.renew(), second.renew(), first.renew()] == [True, False, False]
    assert (first.held, second.held) == (True, False)
    first.resign(60)
    assert not first.renew() and not first.held
    assert second.renew()
    second.resign(60)
    now[0] = 60
    assert first.renew()


def test_a_role_that_the_database_has_not_confirmed_lapses(replicas):
    role, _, now = replicas
    role.renew()
    now[0] = TRUSTED_SECONDS
    assert not role.held
    assert role.renew() and role.held
