import json
from pathlib import Path

import pytest

from pytest_playtest.core.decisions import Action
from pytest_playtest.core.events import Noted
from pytest_playtest.engine import running_game
from pytest_playtest.report.reader import read_events

ADAPTER = "stand_ins/adapter.gd"
LOADING_GAME = Path(__file__).parent / "loading_game"


def notes(run):
    logged = read_events(run.folder)
    return [it.text for it in logged if isinstance(it, Noted) and it.topic == "stand_in"]


def seen(run):
    return json.loads(run.game.observation.facts["seen"])


def wait(run, seconds):
    run.game.do(Action(skill="wait", options={"seconds": seconds}))


@pytest.mark.parametrize(
    ("game", "noted"),
    [
        ("sound", "Sounds finish"),
        ("notifier", "On-screen notifiers"),
        ("drawn", "frame_post_draw"),
        ("wall_clock", "clocks follow game time"),
    ],
)
@pytest.mark.smoke
def test_a_wait_on_the_engine_ends_and_is_logged_once(play, game, noted):
    with play(f"stand_ins/{game}", ADAPTER) as run:
        run.bot.reach("done")
    assert run.summary.passed
    assert len([text for text in notes(run) if noted in text]) == 1


def test_without_stand_ins_a_wait_on_the_wall_clock_is_no_stall(play):
    with play("stand_ins/wall_clock", ADAPTER, stand_ins=False) as run:
        run.bot.reach("done")
    assert run.summary.passed


def test_a_dialog_is_as_large_headless_as_on_a_screen(play):
    with play("stand_ins/dialog", ADAPTER, display="headless") as run:
        run.bot.reach("done")
        assert seen(run)["size"] == [300, 200]


def test_a_threaded_load_takes_no_frames_of_its_own_and_is_logged_once(play):
    with play("loading", ADAPTER, game=LOADING_GAME) as run:
        run.bot.reach("done")
        assert seen(run)["loaded"] == "Level"
        assert seen(run)["polls"] <= 2
    assert run.summary.passed
    assert len([text for text in notes(run) if "threaded load" in text]) == 1


def test_sounds_end_after_their_length_in_game_time(play):
    with play("stand_ins/sounds", ADAPTER) as run:
        run.bot.reach("done")
        heard = seen(run)
    assert (heard.pop("playing"), heard.pop("position")) == (True, 0.25)
    (start,) = heard.pop("start")
    frames = {name: [frame - start + 1 for frame in ends] for name, ends in heard.items()}
    assert frames == {
        **{name: [30] for name in ("plain", "2d", "3d", "random")},
        **{name: [15] for name in ("offset", "high")},
        **{name: [35] for name in ("held", "disabled")},
        "restarted": [40],
        "overlapped": [30, 40],
    }


def test_an_mp3_keeps_its_position_and_ends_on_time(play):
    with play("stand_ins/music", ADAPTER) as run:
        wait(run, 61)
        heard = seen(run)
    assert heard["positions"] == pytest.approx([50, 50 * 2 - heard["length"]], abs=0.02)
    assert heard["end"][0] - heard["start"][0] + 1 == pytest.approx(heard["length"] * 60, abs=1)


def screen(play, **options):
    with play("stand_ins/screen", ADAPTER, **options) as run:
        wait(run, 1)
        return seen(run), notes(run)


def test_notifiers_enablers_and_random_numbers_follow_frames_and_seed(play):
    first, _ = screen(play)
    (start,) = first["start"]
    for kind in ("2d", "3d"):
        assert (first[f"{kind} entered"], first[f"{kind} exited"]) == ([start + 5], [start + 10])
    assert first["hud entered"] == [start]
    assert "hidden entered" not in first
    assert first["enabled"] == first["on_screen"] == [[False] * 2, [True] * 2, [False] * 2]
    assert (first["draws"], first["chosen_seed"]) == (15, 42)
    other, _ = screen(play, seed=2)
    assert not set(first["numbers"]) & set(other["numbers"])


def test_the_game_is_the_same_whether_or_not_frames_are_drawn(play, monkeypatch):
    headless, _ = screen(play)
    assert screen(play, display="virtual")[0] == headless

    def launch_watched(*arguments, hooks, **options):
        return launch(*arguments, hooks=hooks | {"watched": True}, **options)

    launch = running_game.launch
    monkeypatch.setattr(running_game, "launch", launch_watched)
    assert screen(play, display="virtual", pace="real")[0] == headless


def test_they_can_be_switched_off(play):
    happened, logged = screen(play, stand_ins=False)
    assert happened["draws"] == 0
    assert "2d entered" not in happened
    assert logged == []
