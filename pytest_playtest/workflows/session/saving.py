"""Makes a walkthrough and its test of a session's lines, and runs that test."""

import itertools
from pathlib import Path
from typing import Any

from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.user_files import write_files
from pytest_playtest.model.steps import Step, Verb, Walkthrough
from pytest_playtest.run.folders import make_tests_folder
from pytest_playtest.walkthroughs import files
from pytest_playtest.walkthroughs.keeping import file_of_test, keep
from pytest_playtest.workflows.running_a_test import run_test
from pytest_playtest.workflows.session import journal
from pytest_playtest.workflows.session.open_game import OpenGame
from pytest_playtest.workflows.session.view import View


def save(game: OpenGame, name: str, folder: Path, options: dict[str, Any], *, force: bool) -> str:
    """Returns what there is to say. With `force`, the old files come back unless the test passes.

    Raises:
        PlaythroughFailed: If the test does not pass.
    """
    file, whole = folder / f"{name}{files.SUFFIX}", game.player.walkthrough
    if file in whole.included:
        raise SetupError(f"The session includes {file}, so it needs another name.")
    _require_a_last_check(game)
    lines = journal.seen_from(folder, game.lines)
    if whole.steps[-1].verb is not Verb.MILESTONE:
        lines = lines.but(steps=(*lines.steps, Step(verb=Verb.MILESTONE, text=_last_name(game))))
    # The test reaches the lines' own milestones, which must include the last.
    has_its_own = lines.steps[-1].verb is Verb.MILESTONE
    then = [] if has_its_own else [f"bot.reach({whole.milestones[-1]!r})"]
    paths = (file, files.clips_of(file), file_of_test(file))
    old = {it: it.read_bytes() if it.exists() else None for it in paths}
    make_tests_folder(folder)
    kept = keep(name, folder, lines, options, then=then, force=force)
    trouble, last = "It was interrupted.", None
    try:
        trouble, last = run_test(file_of_test(kept), game.settings)
    finally:
        if is_taken_back := bool(trouble and any(old.values())):
            write_files(old, force=True)
    wrote = f"Wrote {kept} and {file_of_test(kept)}"
    if trouble:
        wrote = "Nothing was replaced." if is_taken_back else wrote
        raise PlaythroughFailed(f"{wrote}\nThe test does not pass.\n{trouble}")
    state = last and (last.frame, last.position, last.scene)
    differs = f"\nBut it ends at {state}, and the session at {game.state} (frame, place, scene)."
    return f"{wrote}\nThe test passes." + differs * (state != game.state)


def _require_a_last_check(game: OpenGame) -> None:
    """One that held before the last input would pass though the ending never played."""
    before, steps = game.player.before_the_last_input, _last_steps(game.player.walkthrough)
    if any(before.would_fail(check) for step in steps for check in step.checks):
        return
    new = View.of(game.session, has_things=False).checks_since(before)
    cure = "".join(f"\n  wait => {it}" for it in new)
    cure = f"Do one such as:{cure}" if new else "Nothing new shows. Play on, or undo idle input."
    raise SetupError(
        f"The test must end with a check that did not hold before its last input. {cure}"
    )


def _last_steps(walkthrough: Walkthrough) -> list[Step]:
    """The last step that gives input, and the waits after it."""
    steps = [it for it in walkthrough.steps if it.verb is not Verb.MILESTONE]
    return steps[max((n for n, it in enumerate(steps) if it.verb is not Verb.WAIT), default=0) :]


def _last_name(game: OpenGame) -> str:
    """An adapter's stage of the same name would have to be reached too."""
    story = game.session.story
    taken = {*story.stages, *story.endings} - {*game.session.stages} | {*game.player.passed}
    names = itertools.chain(["end"], (f"end_{number}" for number in itertools.count(2)))
    return next(it for it in names if it not in taken)
