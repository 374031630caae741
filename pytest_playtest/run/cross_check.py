"""Tells a fault of saving, order or timing from any other, by playing again in other ways."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from pytest_playtest.agent.memory.memory import Memory
from pytest_playtest.core.errors import PlaythroughFailed
from pytest_playtest.core.failure import Category, Failure
from pytest_playtest.core.observation import FPS
from pytest_playtest.core.steps import Attempt
from pytest_playtest.core.text import clock
from pytest_playtest.run.checkpoints.saving import Saves
from pytest_playtest.run.playthrough import Playthrough
from pytest_playtest.run.side_runs import scratch_run

_OTHER_SEEDS = 3
_LONGEST_ORDER = 8
# A run that takes twice as long as the direct one, and this much more, is stuck too.
_SLACK_SECONDS = 30


def cross_check(run: Playthrough, stage: str, failure: Failure, saves: Saves | None) -> Failure:
    """The failure, renamed and explained if a new game or the direct style gets to the stage."""
    assert run.loop is not None
    start_at, style, seed = run.settings.start_at, run.settings.style, run.settings.seed
    facts = tuple(line for line in failure.lines if line[0] not in ("unsure", "cure"))
    if start_at and saves and _rerun(run, stage, start_at=""):
        opening = f'the story goes on from a new game, but not from "{start_at}" loaded. '
        blocked = (("then" if name == "cause" else name, text) for name, text in facts)
        return saves.mismatch(opening + "Loading does not restore", *blocked)
    if style == "direct":
        return failure
    history, passing = run.loop.memory.history, _rerun(run, stage, style="direct")
    if passing is None:
        return failure.adding(("styles", "the direct style fails too"))
    if style == "wanderer":
        kind, lines = "order dependence", _orders(history.order, passing.history.order)
    else:
        others = [(seed + step) % 2**31 for step in range(1, _OTHER_SEEDS + 1)]
        limit = passing.progress.story_at * 2 + _SLACK_SECONDS
        failing = [seed, *(n for n in others if not _rerun(run, stage, seed=n, duration=limit))]
        kind, lines = "timing", _mashing(history.last_mash, failing, [seed, *others])
    return replace(failure, category=Category.STORY, kind=kind, lines=facts).adding(*lines)


def _rerun(run: Playthrough, stage: str, **changes: Any) -> Memory | None:
    """Play to the stage again with other settings. Gives that run's memory, if it passed."""
    same = {"start_at": run.settings.start_at, "walkthrough": run.settings.walkthrough}
    with scratch_run(run.settings, run.say, **same | changes) as other:
        other.rules, other.on_pulse = run.rules, run.on_pulse
        with suppress(PlaythroughFailed):
            other.new_bot(other.launch(other.new_profile()), run.rules).reach(stage)
        return other.loop.memory if other.finish().passed and other.loop else None


def _orders(failing: list[str], passing: list[str]) -> list[tuple[str, str]]:
    shared = 0
    while shared < min(len(failing), len(passing)) and failing[shared] == passing[shared]:
        shared += 1

    def words(order: list[str]) -> str:
        shown = order[shared : shared + _LONGEST_ORDER]
        return ", ".join(["..."] * bool(shared) + shown + ["..."] * (order[-1:] != shown[-1:]))

    return [("fails", words(failing)), ("passes", words(passing))]


def _mashing(mash: Attempt | None, failing: list[int], tried: list[int]) -> list[tuple[str, str]]:
    lines = []
    if mash:
        frames = mash.outcome.found.frames
        words = f'"{mash.outcome.found.mashed}" at {mash.action.label}'
        numbers = ", ".join(map(str, frames))
        lines.append(("mashed", f"{words} on frames {numbers} ({clock(frames[0] / FPS)})"))
    seeds = f"{', '.join(map(str, failing))} fail, of {', '.join(map(str, tried))}"
    return [*lines, ("seeds", f"{seeds}; the direct style passes")]
