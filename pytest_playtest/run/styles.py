"""Tells a fault of order or timing from any other, by playing the same story in other ways."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pytest_playtest.core.failure import Category, Failure
from pytest_playtest.core.observation import FPS
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.text import clock
from pytest_playtest.diagnosis.history import History
from pytest_playtest.run.loop import Loop

Rerun = Callable[[dict[str, Any]], Loop | None]
"""Plays with some settings changed. Gives the loop of that run, if it passed."""

_OTHER_SEEDS = 3
_LONGEST_ORDER = 8
# A run that takes twice as long as the direct one, and this much more, is stuck too.
_SLACK_SECONDS = 30


def cross_check(failure: Failure, settings: Settings, history: History, rerun: Rerun) -> Failure:
    """The failure, renamed and explained if the direct style gets through."""
    style, seed = settings.style, settings.seed
    if style == "direct":
        return failure
    passing = rerun({"style": "direct"})
    if passing is None:
        kind, lines = failure.kind, [("styles", "the direct style fails too")]
    elif style == "wanderer":
        kind, lines = "order dependence", _orders(history.order, passing.history.order)
    else:
        others = [(seed + step) % 2**31 for step in range(1, _OTHER_SEEDS + 1)]
        limit = passing.memory.headway.story_at * 2 + _SLACK_SECONDS
        failing = [seed, *(n for n in others if rerun({"seed": n, "duration": limit}) is None)]
        kind, lines = "timing", _mashing(history, failing, [seed, *others])
    if passing is None:
        return failure.adding(*lines)
    facts = tuple(line for line in failure.lines if line[0] not in ("unsure", "cure"))
    return replace(failure, category=Category.STORY, kind=kind, lines=facts).adding(*lines)


def _orders(failing: list[str], passing: list[str]) -> list[tuple[str, str]]:
    shared = 0
    while shared < min(len(failing), len(passing)) and failing[shared] == passing[shared]:
        shared += 1

    def words(order: list[str]) -> str:
        shown = order[shared : shared + _LONGEST_ORDER]
        return ", ".join(["..."] * bool(shared) + shown + ["..."] * (order[-1:] != shown[-1:]))

    return [("fails", words(failing)), ("passes", words(passing))]


def _mashing(history: History, failing: list[int], tried: list[int]) -> list[tuple[str, str]]:
    lines = []
    if history.mashes:
        mash = history.mashes[-1]
        frames = mash.outcome.found.frames
        words = f'"{mash.outcome.found.mashed}" at {mash.action.label}'
        numbers = ", ".join(map(str, frames))
        lines.append(("mashed", f"{words} on frames {numbers} ({clock(frames[0] / FPS)})"))
    seeds = f"{', '.join(map(str, failing))} fail, of {', '.join(map(str, tried))}"
    return [*lines, ("seeds", f"{seeds}; the direct style passes")]
