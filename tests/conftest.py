import pytest


@pytest.fixture(autouse=True, scope="session")
def private_ledger(tmp_path_factory):
    """The commands remember what they write, and should not do so in the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield
