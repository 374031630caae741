"""A small game, and a real run of it that ends in a script error."""

import copy
import shutil
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest

from pytest_playtest.cli import recording
from pytest_playtest.core.errors import PlaythroughFailed
from pytest_playtest.core.settings import Settings
from pytest_playtest.run.playthrough import Playthrough
from pytest_playtest.workflows import shrinking
from pytest_playtest.workflows.recording import recorder

GAMES = Path(__file__).parents[1] / "games"


@pytest.fixture(scope="package")
def runs(tmp_path_factory):
    """The folders of a run that passed, and of one that met a script error."""
    folder, made = tmp_path_factory.mktemp("runs"), {}
    for name, fault in {"green": "none", "red": "error_at_end"}.items():
        places = {"root": folder, "output": folder / name, "game": GAMES}
        env = {"PLAYTEST_SCENE": "plugin/tale", "TALE_FAULT": fault}
        settings = Settings(
            **places, adapter=GAMES / "plugin/adapter.gd", display="headless", env=env
        )
        run = Playthrough(settings, name, say=print)
        with suppress(PlaythroughFailed):
            run.new_bot(run.launch(run.new_profile())).reach("end")
        assert run.finish().passed == (name == "green")
        made[name] = run.folder
    return SimpleNamespace(**made)


@pytest.fixture(scope="package")
def _first_results():
    return {}


@pytest.fixture
def plays(_first_results, monkeypatch):
    """Lists the plays of `record` and `shrink`. The engine does each once, and that is reused."""
    played = []

    def remember(owner, name, key=lambda *_: ""):
        function = getattr(owner, name)

        def remembered(*arguments, **options):
            played.append(name)
            if (which := (name, key(*arguments))) not in _first_results:
                _first_results[which] = function(*arguments, **options)
            return copy.copy(_first_results[which])

        monkeypatch.setattr(owner, name, remembered)

    remember(recording, "watch_a_run")
    remember(recorder, "play_as_its_test")
    remember(shrinking, "_steps_that_fail", lambda steps, *_: repr(steps))
    return played


@pytest.fixture
def copy_of_run(runs, tmp_path):
    return Path(shutil.copytree(runs.green, tmp_path / "runs" / "green"))
