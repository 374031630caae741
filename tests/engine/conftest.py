import pytest

from pytest_playtest.engine.install.finder import find_engine


@pytest.fixture(scope="session")
def godot():
    """The real engine, found before any test moves the cache."""
    return find_engine(None, install=True, say=print)


@pytest.fixture(autouse=True)
def own_cache(godot, tmp_path, monkeypatch):
    folder = tmp_path / "cachê dir"
    monkeypatch.setenv("PLAYTEST_CACHE", str(folder))
    return folder
