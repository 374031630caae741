from sample_runs import Run

from pytest_playtest.core import events
from pytest_playtest.core.failure import ScriptError
from pytest_playtest.report import Comparison


def played(folder, seconds, *extra):
    run = Run(folder)
    for stage, spent in seconds.items():
        run.stage(stage).act("use:Door", spent)
    return run.write(*extra).end().record


def error(message, line=1, allowed=False):
    return events.Errored(
        error=ScriptError(message=message, file="res://a.gd", line=line), allowed=allowed
    )


def test_a_lost_stage_fails_and_a_gained_one_does_not(tmp_path):
    short = played(tmp_path / "a", {"gate": 5})
    long = played(tmp_path / "b", {"gate": 500, "mill\x1b[2J": 5})
    lost, gained = Comparison(long, short), Comparison(short, long)
    assert lost.failed
    assert "stages lost:\n  mill\\x1b[2J" in lost.text
    assert (gained.failed, gained.gained, gained.slower) == (False, ("mill\\x1b[2J",), ())


def test_only_a_much_slower_stage_is_shown(tmp_path):
    before = played(tmp_path / "a", {"title": 1, "gate": 100, "mill": 20, "farm": 0})
    after = played(tmp_path / "b", {"title": 4, "gate": 130, "mill": 45, "farm": 0})
    result = Comparison(before, after)
    assert (result.slower, result.failed) == (("mill: 20.0 s -> 45.0 s",), False)


def test_an_error_that_only_moved_is_not_new(tmp_path):
    before = played(tmp_path / "a", {}, error("freed <Node#123>", line=4))
    moved = played(tmp_path / "b", {}, error("freed <Node#987>", line=9), error("x", allowed=True))
    assert not Comparison(before, moved).changed
    result = Comparison(before, played(tmp_path / "c", {}, error("null instance")))
    assert (result.new_errors, result.failed) == (("res://a.gd:1: null instance",), True)


def test_a_stuck_point_is_new_by_signal_stage_and_area(tmp_path):
    def stuck(signal, x):
        return events.Stuck(signal=signal, reason="a wall", area="yard", position=(x, 0))

    before = played(tmp_path / "a", {"gate": 5}, stuck("loop", 1))
    after = played(tmp_path / "b", {"gate": 5}, stuck("loop", 2), *[stuck("no way", 2)] * 2)
    result = Comparison(before, after)
    assert (result.new_stuck_points, result.failed) == (("00:05 at gate: no way: a wall",), False)
