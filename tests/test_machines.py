"""Machines with no Xvfb, and games that ask for what cannot be given."""

import sys

import pytest

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.failure import Category, Stop
from pytest_playtest.engine import display
from pytest_playtest.engine.project.private_copy import PlayableCopy


@pytest.mark.parametrize("system", ["win32", "darwin", "linux"])
def test_auto_opens_no_window_on_a_desktop(tmp_path, monkeypatch, system):
    with monkeypatch.context() as machine:
        machine.setenv("PATH", str(tmp_path))
        machine.setenv("DISPLAY", ":unused")
        machine.setattr(sys, "platform", system)
        with display.open_display("auto") as chosen:
            assert (chosen.arguments, chosen.lacks_pointer) == (["--headless"], False)


def test_a_game_that_captures_the_mouse_is_announced_and_not_blamed(diagnose, monkeypatch, capsys):
    def no_screen():
        raise display.DisplayError("None here.")

    monkeypatch.setattr(display, "_virtual_screen", no_screen)
    # The tiny games are one project, so a script that had the word would be in all of them.
    monkeypatch.setattr(PlayableCopy, "mentions", lambda _, *words: "MOUSE_MODE_CAPTURED" in words)
    fault = {"TALE_FAULT": "dead_button"}
    summary = diagnose("plugin/tale", "plugin/adapter.gd", env=fault, display="auto")
    assert "captures the mouse" in capsys.readouterr().out
    assert (summary.stop, summary.category) == (Stop.BLOCKED, Category.STUCK)
    assert "unsure  the game captures the mouse" in summary.diagnosis


def test_a_main_loop_of_the_games_own_is_a_set_up_error(play, tmp_path):
    settings = '[application]\nrun/main_scene="res://a.tscn"\nrun/main_loop_type="Own"\n'
    (tmp_path / "project.godot").write_text(settings)
    refused = pytest.raises(SetupError, match=r"main loop of its own, Own.*autoload")
    with refused, play("any", game=tmp_path):
        pass
