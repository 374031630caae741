"""Which steps a log gives, and which of them failed."""

from sample_runs import BLOCKED, Run, written

from pytest_playtest.core import events
from pytest_playtest.core.failure import ScriptError
from pytest_playtest.report import read_run
from pytest_playtest.run.last_pass import add_last_pass

STUCK = events.Stuck(signal="loop", reason="again")


def listed(run):
    steps = run.record.steps
    return [(row.title, steps.status(row)) for row in steps.rows()[1:]]


def test_the_bots_first_miss_is_the_failure_and_not_its_wandering(tmp_path):
    run = Run(tmp_path).stage("gate").act("use:Guide", 1).act("advance", 1, said=("Go on.",))
    run.act("use:Door", 1, "no_effect").write(events.Progressed(what="a new line"))
    run.act("use:Sign", 1).write(events.Progressed(what="a new line"))
    run.act("use:Door", 1, "no_effect").write(STUCK).act("use:Well", 600, "unreachable")
    run.write(STUCK, events.Acted(action="inspect:Door", result="done"))
    assert listed(run.end("blocked_step", BLOCKED)) == [
        ("use:Guide", "passed"),
        ("use:Door", "failed"),
        *((title, "later") for title in ("use:Sign", "use:Door", "use:Well")),
    ]
    assert run.record.steps.rows()[1].facts.said == ("Go on.",)


def test_an_error_fails_its_step_and_an_assertion_fails_none_that_came_before(tmp_path):
    erring = Run(tmp_path / "a").line("use Bell", 1)
    erring.write(events.Errored(error=ScriptError(message="null"))).line("wait", 1)
    assert listed(erring.end("godot_script_error", BLOCKED))[0] == ("use Bell", "failed")
    asserting = Run(tmp_path / "b").line("use Bell", 1).end("check_failed", BLOCKED)
    assert listed(asserting) == [("use Bell", "passed"), (BLOCKED.kind, "failed")]


def test_steps_that_were_tried_again_are_listed_as_the_recording_has_them(tmp_path):
    def retried(name):
        run = Run(tmp_path / name).line("a", 1).line("b", 1).line("c", 60, passed=None)
        return run.restore(1).line("b", 3, passed=None).line("c", 2, passed=None)

    passed = retried("passed").write(events.StepEnded(passed=True)).end()
    assert [row.end.elapsed for row in passed.record.steps.rows()] == [0, 1, 4, 6]
    failed = retried("failed").restore(62).write(events.StepEnded(passed=False))
    assert listed(failed.end("blocked_step", BLOCKED))[-1] == ("c", "failed")
    assert [row.end.elapsed for row in failed.record.steps.rows()] == [0, 1, 2, 62]


def test_the_game_time_is_that_of_the_verdict_in_every_report(tmp_path):
    run = Run(tmp_path).stage("title").act("choose:Play", 738.9).wait(1.5)
    run.write(events.Ended(stop="duration", passed=True, gameplay_seconds=0, wall_seconds=1))
    files = written(run.record, tmp_path)
    assert run.record.summary().game_seconds == 738.9
    assert b"- Game time: 12:18" in files["relatorio.md"]
    assert b"<dt>Game time</dt><dd>12:18</dd>" in files["relatorio.html"]


def test_a_red_run_takes_the_same_turn_of_its_step_from_the_last_green_run(tmp_path):
    green = Run(tmp_path / "1").line("use Bell", 1).line("use Bell", 2).line("use Door", 3)
    green.stage("farm").picture("stage").end()
    Run(tmp_path / "2", name="another test").line("use Bell", 9).line("use Bell", 9).end()
    red = Run(tmp_path / "3").line("use Bell", 1).line("use Bell", 60, passed=False)
    add_last_pass(red.folder, red.end("blocked_step", BLOCKED).record, [tmp_path])
    earlier = read_run(red.folder).steps.last_passed
    assert (earlier.facts.seconds, earlier.steps_later) == (2, 1)
    assert (red.folder / earlier.file).read_bytes() == next(green.folder.glob("*.jpg")).read_bytes()
    assert "When it last passed, 1 step later" in (red.folder / "relatorio.html").read_text("utf-8")
