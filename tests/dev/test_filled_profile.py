"""A run that is given a save loads it, and starts no new game in its place."""

from pathlib import Path
from types import SimpleNamespace

import pytest
from desk import CAMP, events_in

from pytest_playtest.core.errors import PlaythroughFailed
from pytest_playtest.core.settings import Settings
from pytest_playtest.engine.project.project import Project
from pytest_playtest.run.checkpoints.store import Checkpoint, State
from pytest_playtest.run.playthrough import Playthrough

KEPT = Path(__file__).parents[1] / "kept_runs" / "format_1_test_window"
(SAVE_AT_THE_FIRE,) = KEPT.glob("perfil/**/diary.save")


@pytest.fixture
def from_a_save(tmp_path):
    """Plays on a filled profile. Gives the diagnosis, if any, and the buttons that were pressed."""

    def playing(twist="", *, file="diary.save", resumes=None, explores=False, **options):
        places = {"root": tmp_path, "game": CAMP, "output": tmp_path / "runs"}
        places["adapter"] = CAMP / "playthroughs" / "adapter.gd"
        options |= {"display": "headless", "env": {"TWIST": twist}, "fail_fast": not explores}
        run = Playthrough(Settings(**places, **options), "filled", say=print)
        profile, run.resumes = run.new_profile(), resumes
        (profile.user_dir(Project.open(CAMP)) / file).write_bytes(SAVE_AT_THE_FIRE.read_bytes())
        try:
            bot = run.new_bot(run.launch(profile))
            bot.explore(20) if explores else bot.reach("home")
        except PlaythroughFailed:
            assert run.verdict.diagnosis
        finally:
            summary = run.finish()
        made = (
            event["choice"].partition("choose:")[2] for event in events_in(run.folder, "decision")
        )
        return SimpleNamespace(diagnosis=summary.diagnosis, pressed=set(made) - {""})

    return playing


@pytest.mark.parametrize(
    ("options", "button"),
    [
        ({}, "Continue"),
        ({"choices": ("New game",)}, "New game"),
        ({"file": "settings.cfg"}, "New game"),
    ],
)
def test_a_save_is_loaded_unless_the_test_chooses_a_new_game(from_a_save, options, button):
    run = from_a_save(**options)
    assert (run.diagnosis, run.pressed) == (None, {button})


@pytest.mark.parametrize(
    ("twist", "options", "cause"),
    [
        ("dead_continue", {}, "nothing on screen changed"),
        ("refuses_save", {"choices": ("Continue", "New game")}, "the game did not begin"),
        ("overlooks_save", {}, '"Continue" is disabled'),
    ],
)
def test_a_save_that_does_not_load_gives_way_to_no_new_game(from_a_save, twist, options, cause):
    run = from_a_save(twist, **options)
    assert "save does not load" in run.diagnosis
    assert cause in run.diagnosis
    assert "New game" not in run.pressed


def test_exploring_blames_a_dead_continue_that_the_test_chose(from_a_save):
    run = from_a_save("dead_continue", explores=True, choices=("Continue",))
    assert run.diagnosis.startswith("story blocked")
    assert run.pressed == {"Continue"}


def test_the_test_windows_continue_ends_where_the_save_does_not_load(from_a_save):
    checkpoint = Checkpoint(by_the_bot=True, saved=State(stage="fire", told={"stage": "fire"}))
    run = from_a_save("dead_continue", resumes=checkpoint)
    assert 'the save made at "fire" was not loaded' in run.diagnosis
    assert run.pressed == {"Continue"}


def test_what_loading_asked_for_in_vain_is_named_when_the_story_stops_later(from_a_save):
    run = from_a_save("lost_bundle", choices=("Continue",))
    assert 'stopped at "lake"' in run.diagnosis
    assert "user://bundle.tres" in run.diagnosis
