"""Makes a walkthrough and its test of what was watched, and says whether they hold."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pytest_playtest.core.errors import PlaythroughFailed
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.text import counted, one_line
from pytest_playtest.engine.cache import Say
from pytest_playtest.run.new_folder import make_tests_folder
from pytest_playtest.run.replay.playback import scratch_folder
from pytest_playtest.walkthroughs import files
from pytest_playtest.walkthroughs.cutting.draft import Draft
from pytest_playtest.walkthroughs.keeping import file_of_test, keep
from pytest_playtest.walkthroughs.steps import Step, Verb, Walkthrough
from pytest_playtest.workflows.recording.rehearsal import Rehearsal
from pytest_playtest.workflows.recording.watching import Watched
from pytest_playtest.workflows.scratch import scratch_run

_USUAL_SEED = 1


@dataclass
class Recorded:
    """The files that were written."""

    walkthrough: Path
    test: Path
    trouble: str
    """The diagnosis of its playback, if it does not hold."""


def record(
    watched: Watched,
    settings: Settings,
    name: str,
    folder: Path,
    say: Say,
    options: dict[str, Any] | None,
    *,
    force: bool = False,
) -> Recorded:
    """`options` are for the test; with None, no test is written.

    Nothing is written until it has been played back. `force` replaces files only if it holds.
    """
    draft = Draft(watched.beats, watched.tape, to_the_end=watched.to_the_end)
    if not any(entry.ways[0][-1].verb is not Verb.WAIT or entry.effects for entry in draft.entries):
        raise PlaythroughFailed(
            "Nothing that was done changed the story, so there is nothing to test. Play on until "
            "something happens, and mark that with F7."
        )
    needed: dict[str, Any] = {}
    say("Playing it back…")
    seed = settings.seed
    outcome = Rehearsal(draft, watched.language, settings, say).run(_USUAL_SEED + (seed == 1))
    outcome.walkthrough = outcome.walkthrough.model_copy(update={"old_dice": settings.old_dice})
    with scratch_folder() as scratch:
        file = scratch / f"{name}{files.SUFFIX}"
        files.save(file, outcome.walkthrough)
        walkthrough = files.load(file)
        trouble = "" if outcome.holds else _play(settings, file, walkthrough, say, adapter=None)
        if outcome.holds and settings.adapter and _play(settings, file, walkthrough, say):
            say("It does not hold with the adapter, so its test is played without one.")
            needed["adapter"] = "none"
    if not outcome.holds_on_another_seed and seed != _USUAL_SEED:
        needed["seed"] = seed
    make_tests_folder(folder)
    options = None if options is None else options | needed
    kept = keep(name, folder, outcome.walkthrough, options, force=force and not trouble)
    test, trouble = file_of_test(kept), trouble.replace(file.name, kept.name)
    _tell(walkthrough, say)
    if kept.stem != name:
        say(f'The name "{name}" is in use, so this one is "{kept.stem}".')
    say(f"Wrote {kept}" + f" and {test}" * (options is not None))
    if not trouble:
        seeds = "on another seed too" if outcome.holds_on_another_seed else f"on seed {seed} only"
        say(f"It holds, {seeds}.")
    return Recorded(kept, test, trouble)


def _play(
    settings: Settings, file: Path, walkthrough: Walkthrough, say: Say, **changes: Any
) -> str:
    """As its test would. Returns the diagnosis, if there is one."""
    with scratch_run(settings, say, walkthrough=file, **changes) as run:
        with suppress(PlaythroughFailed):
            bot = run.new_bot(run.launch(run.new_profile()))
            for milestone in walkthrough.milestones:
                bot.reach(milestone)
        diagnosis = run.verdict.diagnosis
    if diagnosis is None:
        return ""
    lines = tuple(line for line in diagnosis.lines if line[0] not in ("see", "replay"))
    return diagnosis.model_copy(update={"lines": lines}).text


def _tell(walkthrough: Walkthrough, say: Say) -> None:
    steps = [step for step in walkthrough.steps if step.verb is not Verb.MILESTONE]
    clips = sum(step.clip is not None for step in steps)
    raw = f", {clips} of them raw input," * bool(clips)
    say(f"{counted(len(steps), 'step')}{raw} to: {one_line(', '.join(walkthrough.milestones))}")
    unchecked: list[str] = []
    since: list[Step] = []
    for step in walkthrough.steps:
        if step.verb is Verb.MILESTONE and since and not any(it.effects for it in since):
            unchecked.append(step.text)
        since = [] if step.verb is Verb.MILESTONE else [*since, step]
    if unchecked:
        say(
            f"Nothing was seen to change at: {one_line(', '.join(unchecked))}. There, only the "
            "steps are checked."
        )
