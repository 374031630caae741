"""`playtest shrink`: cuts a failed run down to the fewest steps that give the same failure."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.failure import Category, Diagnosis, Failure, Stop
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.text import Printer, counted, markdown_safe
from pytest_playtest.engine.recording import recordings_in
from pytest_playtest.model.steps import Step, Verb, Walkthrough
from pytest_playtest.report import RunRecord
from pytest_playtest.report.reader import read_events
from pytest_playtest.run.diagnoser import StuckDiagnoser
from pytest_playtest.run.folders import make_tests_folder
from pytest_playtest.run.loop import Loop
from pytest_playtest.run.playback.written_steps import WrittenSteps, progress_of
from pytest_playtest.run.side_runs import scratch_run
from pytest_playtest.walkthroughs.bot_steps import steps_in
from pytest_playtest.walkthroughs.formatter import action_of
from pytest_playtest.walkthroughs.new_files import file_of_test, keep, marker_options

T = TypeVar("T")

_PATIENCE_SECONDS = 20
_MOST_MISSES_IN_A_ROW = 3
_LAST_WAIT = Step(verb=Verb.WAIT, seconds=3)
_BLOCKED_SECONDS = 90
_MILESTONE = "the failure"


def shrink(
    folder: Path,
    run: RunRecord,
    settings: Settings,
    name: str,
    into: Path,
    say: Printer,
    options: dict[str, Any],
    *,
    force: bool,
) -> None:
    """Write NAME.walkthrough, its test, and NAME.md with numbered steps for a bug report.

    `options` are added to the run's own options in the test's marker.
    """
    diagnosis = _diagnosis_of(folder, run)
    steps = steps_in(read_events(folder))
    say(f"Playing its {counted(len(steps), 'step')} again…")
    tried: dict[str, Sequence[Step] | None] = {}

    def fails(some: Sequence[Step]) -> Sequence[Step] | None:
        if (key := repr(some)) not in tried:
            tried[key] = used = _steps_that_fail(some, settings, diagnosis, say)
            if used is not None:
                say(f"  It still fails with {counted(len(used), 'step')}.")
        return tried[key]

    if (needed := fails(steps)) is None:
        raise PlaythroughFailed(
            "Its steps do not give the same failure again. The game may have changed, or the "
            "failure may depend on exact timing: `playtest replay` plays the very same input."
        )
    fewest = fewest_of(needed, fails)
    end = _LAST_WAIT, Step(verb=Verb.MILESTONE, text=_MILESTONE)
    walkthrough = Walkthrough(steps=(*fewest, *end), old_dice=settings.old_dice)
    then = [f"bot.explore({_BLOCKED_SECONDS * 4})"] * (diagnosis.category is Category.STORY)
    options = marker_options(settings.for_the_log()) | options
    report, cause = _bug_report(fewest, diagnosis, run), _cause_of(diagnosis)
    say(report)
    make_tests_folder(into)
    file = keep(
        name, into, walkthrough, options, then=then, remark=cause, report=report, force=force
    )
    say(f"Wrote {file}, {file_of_test(file).name} and {file.stem}.md.")


def fewest_of(
    items: Sequence[T], fails: Callable[[Sequence[T]], Sequence[T] | None]
) -> Sequence[T]:
    """Remove ever smaller runs of items, until no single item can be removed.

    If the items that it is given still fail, `fails` returns those that were used, and else None.
    """
    size = max(len(items) // 2, 1)
    while True:
        before, start = len(items), 0
        while start < len(items):
            used = fails([*items[:start], *items[start + size :]])
            items, start = (items, start + size) if used is None else (used, start)
        if size == 1 and len(items) == before:
            return items
        size = max(min(size, len(items)) // 2, 1)


def _steps_that_fail(
    steps: Sequence[Step], settings: Settings, diagnosis: Diagnosis, say: Printer
) -> Sequence[Step] | None:
    """Play steps in a fresh game. If it fails as diagnosed, return the steps that were done."""
    with scratch_run(settings, say, learned=None) as run:
        run.beliefs.knows_the_way = True
        run.new_bot(run.launch(run.new_profile()))
        loop, used, misses = run.loop, list[Step](), 0
        assert loop is not None
        bot = WrittenSteps(loop, Walkthrough(steps=tuple(steps)), _PATIENCE_SECONDS)
        for step in (*steps, _LAST_WAIT):
            if loop.session.has_ended or misses >= _MOST_MISSES_IN_A_ROW:
                break
            loop.play(bot.do(progress := progress_of(loop, step)))
            passed = progress.miss is None
            misses = 0 if passed else misses + 1
            if step is not _LAST_WAIT and (passed or progress.last):
                used.append(step)
        failure = loop.session.failure
        if failure is None and diagnosis.category is Category.STORY:
            failure = _still_blocked(loop)
        return used if failure and failure.signature == diagnosis.signature else None


def _still_blocked(loop: Loop) -> Failure | None:
    """Return a failure if the story stays at its stage whatever the rules try."""
    loop.beliefs.knows_the_way, stage = False, loop.now.stage
    loop.deadline = loop.now.elapsed + _BLOCKED_SECONDS
    while loop.now.elapsed < loop.deadline and (decision := loop.by_rule()):
        if loop.now.stage != stage or loop.session.has_ended:
            return None
        loop.take(decision)
    return StuckDiagnoser(loop).failure(Stop.BLOCKED)


def _diagnosis_of(folder: Path, run: RunRecord) -> Diagnosis:
    diagnosis = run.ended.diagnosis if run.ended else None
    if diagnosis is None:
        raise SetupError(
            f"{folder} did not fail, so there is nothing to shrink. Name a failed run."
        )
    if diagnosis.category not in (Category.SCRIPT, Category.ENGINE, Category.STORY):
        raise SetupError(
            f'{folder} failed as "{diagnosis.category}", which shows nothing about the game. Name '
            "a run with a script error, a crash or a blocked story."
        )
    if run.coverage:
        raise SetupError(f"{folder} is a search. Its found/ folder has the steps to each result.")
    if any(recording.profile.exists() for recording in recordings_in(folder)):
        raise SetupError(f"{folder} began from a save. Play it again without start_at.")
    return diagnosis


def _cause_of(diagnosis: Diagnosis) -> str:
    return f"{diagnosis.kind}: {dict(diagnosis.lines).get('cause', '')}"


def _bug_report(steps: Sequence[Step], diagnosis: Diagnosis, run: RunRecord) -> str:
    lines = [f"{number}. {markdown_safe(action_of(it))}" for number, it in enumerate(steps, 1)]
    game = f"{run.launched.game}, Godot {run.launched.godot}," if run.launched else "the game"
    opening = f"Start {markdown_safe(game)} with no saves, and advance through any dialogue."
    result = f"Result: {markdown_safe(_cause_of(diagnosis))}"
    return "\n".join([opening, "", *lines, "", result, ""])
