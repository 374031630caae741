"""Saves a session's lines as a walkthrough and a test, and runs that test."""

import itertools
from pathlib import Path
from typing import Any

from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.user_files import write_files
from pytest_playtest.model.steps import Step, Verb, Walkthrough
from pytest_playtest.run.folders import make_tests_folder
from pytest_playtest.walkthroughs import files
from pytest_playtest.walkthroughs.new_files import file_of_test, keep
from pytest_playtest.workflows.running_a_test import run_test
from pytest_playtest.workflows.session import journal
from pytest_playtest.workflows.session.open_game import OpenGame
from pytest_playtest.workflows.session.view import View


def save(game: OpenGame, name: str, folder: Path, options: dict[str, Any], *, force: bool) -> str:
    """Write and run the test, and return the message to print.

    If the test fails, any files that it replaced are restored, and PlaythroughFailed is raised.
    """
    file, whole = folder / f"{name}{files.SUFFIX}", game.player.walkthrough
    if file in whole.included:
        raise SetupError(f"The session includes {file}, so it needs another name.")
    _require_a_last_check(game)
    lines = journal.relative_to(folder, game.lines)
    if whole.steps[-1].verb is not Verb.MILESTONE:
        lines = lines.but(steps=(*lines.steps, Step(verb=Verb.MILESTONE, text=_last_name(game))))
    # A last milestone that is inside an included file must be added to the test explicitly.
    ends_with_milestone = lines.steps[-1].verb is Verb.MILESTONE
    then = [] if ends_with_milestone else [f"bot.reach({whole.milestones[-1]!r})"]
    paths = (file, files.clips_of(file), file_of_test(file))
    old = {it: it.read_bytes() if it.exists() else None for it in paths}
    make_tests_folder(folder)
    kept = keep(name, folder, lines, options, then=then, force=force)
    trouble, last = "It was interrupted.", None
    try:
        trouble, last = run_test(file_of_test(kept), game.settings)
    finally:
        if is_restored := bool(trouble and any(old.values())):
            write_files(old, force=True)
    wrote = f"Wrote {kept} and {file_of_test(kept)}"
    if trouble:
        wrote = "Nothing was replaced." if is_restored else wrote
        raise PlaythroughFailed(f"{wrote}\nThe test does not pass.\n{trouble}")
    state = last and (last.frame, last.position, last.scene)
    differs = f"\nBut it ends at {state}, and the session at {game.state} (frame, place, scene)."
    return f"{wrote}\nThe test passes." + differs * (state != game.state)


def _require_a_last_check(game: OpenGame) -> None:
    """Raise unless a final check was false before the last input, and so proves that input."""
    before, steps = game.player.before_the_last_input, _last_steps(game.player.walkthrough)
    if any(before.would_fail(check) for step in steps for check in step.checks):
        return
    new = View.of(game.session, has_things=False).checks_since(before)
    cure = "".join(f"\n  wait => {it}" for it in new)
    cure = (
        f"Add one with `do`, such as:{cure}"
        if new
        else "Nothing new shows. Play on, or undo idle input."
    )
    raise SetupError(f"The test must end with a check that was false before its last input. {cure}")


def _last_steps(walkthrough: Walkthrough) -> list[Step]:
    """Return the last step that gives input, and the waits after it."""
    steps = [it for it in walkthrough.steps if it.verb is not Verb.MILESTONE]
    return steps[max((n for n, it in enumerate(steps) if it.verb is not Verb.WAIT), default=0) :]


def _last_name(game: OpenGame) -> str:
    """Name the last milestone, avoiding adapter stages that the test would then have to reach."""
    story = game.session.story
    taken = {*story.stages, *story.endings} - {*game.session.stages} | {*game.player.passed}
    names = itertools.chain(["end"], (f"end_{number}" for number in itertools.count(2)))
    return next(it for it in names if it not in taken)
