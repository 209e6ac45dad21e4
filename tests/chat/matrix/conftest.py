import pytest

from tests.chat.matrix.person import Person
from tests.chat.matrix.proxy import Proxy
from tests.chat.matrix.served import Bot
from tests.synapse import Synapse


@pytest.fixture(scope="session")
def synapse(tmp_path_factory):
    with Synapse(tmp_path_factory.mktemp("synapse")) as server:
        yield server


@pytest.fixture(scope="session")
def shared_bot(synapse, tmp_path_factory):
    with Bot(synapse, tmp_path_factory.mktemp("bot")) as bot:
        yield bot


@pytest.fixture
def bot(shared_bot):
    """One process serves most tests, each with its own people and rooms. A test may stop it."""
    before = len(shared_bot.start().wait_ready().log)
    yield shared_bot
    print(log := shared_bot.log[before:])
    assert "Traceback" not in log


@pytest.fixture
def proxy(synapse):
    with Proxy(synapse.port) as proxy:
        yield proxy


@pytest.fixture
def people(synapse):
    """Makes a new person, or another device of `same_as`."""
    made = []

    def make(*, same_as=None, name="person", **options):
        made.append(Person(synapse, same_as.id if same_as else synapse.new_user(name), **options))
        return made[-1]

    yield make
    for person in made:
        person.close()


@pytest.fixture
def ada(people):
    return people()


@pytest.fixture
def ben(people):
    return people()
