import pytest

from tests.kubernetes.binaries import INSTALLED

# Only `make test-kubernetes` names the versions.
collect_ignore_glob = [] if INSTALLED else ["test_*.py"]


@pytest.fixture(scope="module", params=INSTALLED, ids=lambda binaries: binaries.name)
def binaries(request):
    return request.param
