"""The stand-ins that a game's rewritten calls go to: dice, clocks, the pointer and the screen."""

import json
import re
from pathlib import Path

import pytest

from pytest_playtest.core.decisions import Action
from pytest_playtest.core.errors import PlaythroughFailed
from pytest_playtest.core.failure import Category, Stop
from pytest_playtest.engine import display

ADAPTER = "stand_ins/adapter.gd"
GAMES = Path(__file__).parent / "games"


@pytest.fixture
def seen_in(play):
    def playing(game, inputs=(), **options):
        with play(f"calls/{game}", ADAPTER, **options) as run:
            run.game.do(Action(skill="clip", options={"inputs": list(inputs), "seconds": 2.5}))
            assert run.game.observation.stage == "done"
            seen = json.loads(run.game.observation.facts["seen"])
        assert run.summary.passed, run.summary.diagnosis
        return seen

    return playing


@pytest.mark.smoke
def test_every_draw_follows_from_the_seed(seen_in):
    sources = {file: file.read_bytes() for file in (GAMES / "calls").iterdir()}
    first, other = seen_in("luck"), seen_in("luck", seed=2)
    assert len({*first.values()}) == 8
    assert seen_in("luck", display="virtual") == first
    assert not {*first.values()} & {*other.values()}
    assert sources == {file: file.read_bytes() for file in sources}


def test_stand_ins_off_leaves_the_engines_dice(seen_in):
    first, second = (seen_in("luck", stand_ins=False) for _ in range(2))
    assert first["local"] != second["local"]


def test_a_games_own_seed_is_respected_until_it_randomizes(seen_in):
    first, other = seen_in("own_seed"), seen_in("own_seed", seed=2)
    assert first["frame by frame"] == first["at once"] == other["frame by frame"]
    assert first["after randomize"] != other["after randomize"]


def test_the_clocks_follow_game_time_and_waiting_takes_none(seen_in):
    # Twenty real minutes within a frame would be a hang.
    first = seen_in("clocks")
    assert seen_in("clocks", pace="real") == first
    assert first | {"usec": 0} == {
        "date": "2030-06-12",
        "hour": 12,
        "two seconds": 2000,
        "minutes": 20,
        "usec": 0,
        "fps": 60,
    }


def mouse(frame, kind, **fields):
    place = {"position": [100.5, 200.25], "global_position": [100.5, 200.25]}
    return {"frame": frame, "input": {"kind": f"InputEventMouse{kind}", **place, **fields}}


@pytest.mark.parametrize("screen", ["headless", "weston", "xvfb"])
def test_the_pointer_is_polled_and_captured_on_every_display(seen_in, monkeypatch, screen):
    choose = display._choose
    monkeypatch.setattr(display, "_choose", lambda a, _, c: choose(a, screen == "xvfb", c))
    # The tiny games are one project, and another of them has the real pointer moved.
    monkeypatch.setattr("pytest_playtest.engine.launch.NEEDS_X11", ("nowhere_to_be_found",))
    inputs = [
        mouse(5, "Motion"),
        mouse(10, "Button", button_index=1, pressed=True),
        mouse(20, "Motion", relative=[30, 0]),
    ]
    assert seen_in("pointer", inputs, display="headless" if screen == "headless" else "auto") == {
        "viewport": "(100.5, 200.25)",
        "global": "(780.5, 20.25)",
        "local": "(80.5, 20.25)",
        "turned": 30,
        "warped": "(5.0, 6.0)",
    }


@pytest.mark.parametrize(("screen", "corner"), [("headless", "000000"), ("virtual", "ff0000")])
def test_a_thumbnail_is_taken_on_every_display(seen_in, screen, corner):
    expected = {"size": "(640, 360)", "corner": corner, "other": 640}
    assert seen_in("thumbnail", display=screen) == expected


@pytest.mark.parametrize(("call", "line"), [("on null", 11), ("on another type", 14)])
def test_an_error_in_a_rewritten_call_keeps_its_file_and_line(diagnose, call, line):
    summary = diagnose("calls/faulty", ADAPTER, "done", env={"CALL": call})
    assert summary.stop == Stop.SCRIPT_ERROR
    assert re.search(rf"cause +res://calls/faulty.gd:{line}: .*_mouse_position", summary.diagnosis)


@pytest.mark.parametrize(
    ("game", "options", "cause", "cure"),
    [
        ("faulty", {"env": {"CALL": "rendering device"}}, "RenderingDevice", "display window"),
        ("thumbnail", {"stand_ins": False}, "reads its own screen", "turn stand-ins on"),
    ],
)
def test_what_a_display_cannot_do_is_a_set_up_error(diagnose, game, options, cause, cure):
    summary = diagnose(f"calls/{game}", ADAPTER, "done", **options)
    assert (summary.stop, summary.category) == (Stop.SETUP_ERROR, Category.SETUP)
    assert re.search(
        f"cause .*{cause}.*\n  error +res://calls/.*\n  cure .*{cure}", summary.diagnosis
    )


def test_without_stand_ins_a_captured_mouse_is_announced_and_not_blamed(play, capsys):
    options = {"env": {"TALE_FAULT": "dead_button"}, "stand_ins": False, "fail_fast": True}
    with (
        play("plugin/tale", "plugin/adapter.gd", **options) as run,
        pytest.raises(PlaythroughFailed),
    ):
        run.bot.reach("end")
    assert "captures the mouse" in capsys.readouterr().out
    assert (run.summary.stop, run.summary.category) == (Stop.BLOCKED, Category.STUCK)
    assert "unsure  the game captures the mouse" in run.summary.diagnosis
