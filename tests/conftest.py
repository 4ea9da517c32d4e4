import gc

import pytest

from tests.oracle.rehearsals import shared_rehearsals

_ALLOCATIONS_PER_COLLECTION = 100_000


def pytest_collection_finish():
    """The garbage collector need not keep walking the compiler and the tests themselves."""
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)


@pytest.fixture(autouse=True, scope="session")
def private_ledger(tmp_path_factory):
    """The commands remember what they write, and should not do so in the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True, scope="session")
def rehearsals():
    with shared_rehearsals():
        yield
