"""Playing at other frame rates than 60."""

import pytest
from click.testing import CliRunner

from pytest_playtest.cli import main

LANTERN = "conditions/lantern", "kit/adapter.gd"


@pytest.mark.parametrize("fps", [24, 144])
def test_a_healthy_game_keeps_time_passes_and_replays(play, fps):
    with play(*LANTERN, fps=fps, strict=True) as run:
        game = run.game
        game.step("hold jump for 1 s\nwait 1 s")
        assert game.value("lantern.held") == pytest.approx(1, abs=1.5 / fps)
        assert game.value("lantern.seconds") == pytest.approx(game.observation.elapsed, abs=0.06)
        assert game.observation.elapsed == pytest.approx(2, abs=0.2)
        assert game.value("lantern.chime") == pytest.approx(0.5, abs=1.5 / fps)
        # The engine itself moves its deltas by up to half a physics step.
        assert game.value("lantern.drift") < 1 / fps + 0.01
        game.step("hold jump for 1 frame\nwait 1 frame\n" * 5)
        assert game.value("lantern.jumps") == 6
        run.bot.reach("end")
    assert run.summary.passed
    assert run.summary.stages == ("start", "spark", "drifting", "end")
    replay = CliRunner().invoke(main, ["replay", str(run.folder), "--display=headless"])
    assert replay.exit_code == 0, replay.output


def test_a_cutscene_that_never_ends_at_a_high_rate_fails_there_and_says_so(play, diagnose):
    broken = {"env": {"BROKEN": "1"}, "fail_fast": True, "duration": 12}
    failed = diagnose(*LANTERN, fps=144, **broken)
    assert failed.stages[-1] == "drifting"
    assert "144 frames a second" in failed.diagnosis
    with play(*LANTERN, **broken) as run:
        run.bot.reach("end")
