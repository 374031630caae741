"""Machines with no Xvfb, and games that ask for what cannot be given."""

import sys

import pytest

from pytest_playtest.core.errors import SetupError
from pytest_playtest.engine import display


@pytest.mark.parametrize("system", ["win32", "darwin", "linux"])
def test_auto_opens_no_window_on_a_desktop(tmp_path, monkeypatch, system):
    with monkeypatch.context() as machine:
        machine.setenv("PATH", str(tmp_path))
        machine.setenv("DISPLAY", ":unused")
        machine.setattr(sys, "platform", system)
        with display.open_display("auto") as chosen:
            assert chosen.arguments == ["--headless"]


def test_a_main_loop_of_the_games_own_is_a_set_up_error(play, tmp_path):
    settings = '[application]\nrun/main_scene="res://a.tscn"\nrun/main_loop_type="Own"\n'
    (tmp_path / "project.godot").write_text(settings)
    refused = pytest.raises(SetupError, match=r"main loop of its own, Own.*autoload")
    with refused, play("any", game=tmp_path):
        pass
