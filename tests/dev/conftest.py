import os

import pytest
from desk import CAMP

from pytest_playtest.engine.cache import cache_folder
from pytest_playtest.engine.display import open_display


@pytest.fixture(scope="session")
def screen():
    with open_display("virtual") as display:
        yield display.environment


@pytest.fixture
def desktop(screen, monkeypatch, tmp_path):
    """Makes the private screen the desktop, with no keys. Gives the player's own data folder."""
    monkeypatch.setenv("PLAYTEST_CACHE", str(cache_folder()))
    for name in [name for name in os.environ if name.startswith(("OPENAI_", "TYPESAFE_"))]:
        monkeypatch.delenv(name)
    homes = {f"XDG_{kind}_HOME": str(tmp_path / "home" / kind) for kind in ("DATA", "CONFIG")}
    for name, value in (screen | homes).items():
        if value is None:
            monkeypatch.delenv(name, raising=False)
        else:
            monkeypatch.setenv(name, value)
    return tmp_path / "home" / "DATA" / "godot" / "app_userdata" / "Camp"


@pytest.fixture
def camp(play):
    """Like `play`, for the game in tests/games/dev."""

    def playing(twist="", adapter=CAMP / "playthroughs" / "adapter.gd", **options):
        return play("camp", adapter, game=CAMP, env={"TWIST": twist}, **options)

    return playing
