"""Makes a walkthrough and its test of what was watched, and says whether they hold."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pytest_playtest.core.errors import PlaythroughFailed
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.text import counted, one_line
from pytest_playtest.engine.cache import Say
from pytest_playtest.walkthroughs import files
from pytest_playtest.walkthroughs.cutting.draft import Draft
from pytest_playtest.walkthroughs.keeping import files_for, is_ours, write_test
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
) -> Recorded:
    """`options` are for the test's marker; with None, no test is written.

    The first draft is on disk before it is played back.
    """
    file, test = files_for(name, folder)
    draft = Draft(watched.beats, watched.tape, to_the_end=watched.to_the_end)
    if not any(entry.ways[0][-1].verb is not Verb.WAIT or entry.effects for entry in draft.entries):
        raise PlaythroughFailed(
            "Nothing that was done changed the story, so there is nothing to test. Play on until "
            "something happens, and mark that with F7."
        )
    writes_the_test = options is not None and (not test.exists() or is_ours(test))
    options = options or {}
    files.save(file, Walkthrough(steps=tuple(draft.steps()), language=watched.language))
    say("Playing it back…")
    seed = settings.seed
    outcome = Rehearsal(draft, watched.language, settings, say).run(_USUAL_SEED + (seed == 1))
    files.save(file, outcome.walkthrough)
    walkthrough = files.load(file)
    trouble = "" if outcome.holds else _play(settings, file, walkthrough, say, adapter=None)
    if outcome.holds and settings.adapter and _play(settings, file, walkthrough, say):
        say("It does not hold with the adapter, so its test is played without one.")
        options = options | {"adapter": "none"}
    if not outcome.holds_on_another_seed and seed != _USUAL_SEED:
        options = options | {"seed": seed}
    if writes_the_test:
        write_test(test, file, walkthrough, options)
    _tell(walkthrough, say)
    say(f"Wrote {file}" + (f" and {test}" if writes_the_test else f". {test} is left as it is"))
    if not trouble:
        seeds = "on another seed too" if outcome.holds_on_another_seed else f"on seed {seed} only"
        say(f"It holds, {seeds}.")
    return Recorded(file, test, trouble)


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
