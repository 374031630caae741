from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

from pytest_playtest.core.errors import PlaythroughFailed
from pytest_playtest.core.settings import Settings
from pytest_playtest.run.playthrough import Playthrough

GAMES = Path(__file__).parent / "games"


@pytest.fixture
def play(tmp_path):
    """Runs a tiny game headless: `with play("folder/scene", adapter="folder/file.gd") as run`.

    `run` has `bot`, `game`, `folder` and `playthrough`, and after the block `summary`.
    """

    @contextmanager
    def playing(scene, adapter=None, *, rules=(), env=None, **options):
        defaults = {"root": tmp_path, "game": GAMES, "output": tmp_path / "runs"}
        settings = Settings(
            **defaults | {"display": "headless"} | options,
            adapter=GAMES / adapter if adapter else None,
            env={"PLAYTEST_SCENE": scene} | (env or {}),
        )
        playthrough = Playthrough(settings, scene, say=print, again="pytest")
        run = SimpleNamespace(playthrough=playthrough, folder=playthrough.folder)
        try:
            run.game = playthrough.launch(playthrough.new_profile())
            run.bot = playthrough.new_bot(run.game, rules)
            yield run
        except BaseException as error:
            run.summary = playthrough.finish(error)
            raise
        run.summary = playthrough.finish()
        events = (run.folder / "eventos.jsonl").read_text(encoding="utf-8")
        assert [line for line in events.split("\n") if "In playtest's hooks" in line] == []

    return playing


@pytest.fixture
def diagnose(play):
    """Plays a broken game toward a stage, and gives the summary of its failure."""

    def diagnosing(scene, adapter=None, stage="end", **options):
        with play(scene, adapter, **options) as run, pytest.raises(PlaythroughFailed) as failure:
            run.bot.reach(stage)
        assert run.summary.diagnosis == str(failure.value)
        assert not run.summary.passed
        return run.summary

    return diagnosing
