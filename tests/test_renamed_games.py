"""The bot goes by what happens, so the tiny games pass whatever their parts are called."""

from pathlib import Path

import pytest
from renaming import renamed_copy
from test_diagnoses import FAULTS

from pytest_playtest.engine.cache import game_cache, remove

GAMES = Path(__file__).parent / "games"
# Its danger is told by a name alone, and touching it ends the game. A person would see a slime.
NEEDS_ITS_NAMES = {"kill_zone"}
HEALTHY = sorted({file.stem for file in GAMES.glob("healthy/*.gd")} - {"hero"} - NEEDS_ITS_NAMES)
SCENES = [
    *(f"healthy/{game}" for game in HEALTHY),
    *(f"faults/{game}" for game in FAULTS),
    *(f"rpg/{game}" for game in ("ambush", "battle", "far_key", "game_over")),
]


@pytest.fixture(scope="session")
def renamed(tmp_path_factory):
    game = tmp_path_factory.mktemp("renamed") / "games"
    names = renamed_copy(GAMES, game, seed=11)
    assert {"Player", "DialogueBox", "Door", "interact", "move_left", "target_scene"} <= set(names)
    assert "interact" not in (game / "project.godot").read_text()
    yield game
    remove(game_cache(game))


@pytest.mark.parametrize(
    "scene",
    [pytest.param(it, marks=[pytest.mark.long] * bool(n % 4)) for n, it in enumerate(SCENES)],
)
def test_it_is_played_to_the_end(play, renamed, scene):
    with play(scene, renamed / "kit" / "adapter.gd", game=renamed) as run:
        run.bot.reach("end")
    assert run.summary.passed


@pytest.mark.parametrize("game", ["control_not_returned", "left_paused", "wrong_mask", "trap"])
def test_a_fault_is_still_named(diagnose, renamed, game):
    adapter = renamed / "kit" / "adapter.gd"
    summary = diagnose(f"faults/{game}", adapter, game=renamed, env={"BROKEN": "1"})
    assert f"\n  fault   {FAULTS[game][0]}\n" in summary.diagnosis
