"""Tells a fault of order or timing from any other, by playing the same story in other ways."""

from collections.abc import Callable
from typing import Any

from pytest_playtest.godot.launch import FPS
from pytest_playtest.godot.mishaps import Mishap
from pytest_playtest.policy.memory import Memory
from pytest_playtest.report.text import clock

Rerun = Callable[[dict[str, Any]], Memory | None]
"""Plays with some settings changed. Gives what the bot remembers of that run, if it passed."""

_OTHER_SEEDS = 3
_LONGEST_ORDER = 8
# A run that takes twice as long as the direct one, and this much more, is stuck too.
_SLACK_SECONDS = 30


def cross_check(mishap: Mishap, memory: Memory, rerun: Rerun) -> Mishap:
    """The mishap, renamed and explained if the direct style gets through."""
    style, seed = memory.settings.style, memory.settings.seed
    if style == "direct":
        return mishap
    passing = rerun({"style": "direct"})
    if passing is None:
        kind, lines = mishap.kind, [("styles", "the direct style fails too")]
    elif style == "wanderer":
        kind, lines = "order dependence", _orders(memory.order, passing.order)
    else:
        others = [(seed + step) % 2**31 for step in range(1, _OTHER_SEEDS + 1)]
        limit = passing.story_at * 2 + _SLACK_SECONDS
        failing = [seed, *(n for n in others if rerun({"seed": n, "duration": limit}) is None)]
        kind, lines = "timing", _mashing(memory, failing, [seed, *others])
    return Mishap(mishap.stop, mishap.category, kind, *mishap.lines, *lines)


def _orders(failing: list[str], passing: list[str]) -> list[tuple[str, str]]:
    shared = 0
    while shared < min(len(failing), len(passing)) and failing[shared] == passing[shared]:
        shared += 1

    def words(order: list[str]) -> str:
        shown = order[shared : shared + _LONGEST_ORDER]
        return ", ".join(["..."] * bool(shared) + shown + ["..."] * (order[-1:] != shown[-1:]))

    return [("fails", words(failing)), ("passes", words(passing))]


def _mashing(memory: Memory, failing: list[int], tried: list[int]) -> list[tuple[str, str]]:
    lines = []
    if memory.mashes:
        mash = memory.mashes[-1]
        frames = mash.outcome.evidence["frames"]
        words = f'"{mash.outcome.evidence["mashed"]}" at {mash.decision.action.label}'
        numbers = ", ".join(map(str, frames))
        lines.append(("mashed", f"{words} on frames {numbers} ({clock(frames[0] / FPS)})"))
    seeds = f"{', '.join(map(str, failing))} fail, of {', '.join(map(str, tried))}"
    return [*lines, ("seeds", f"{seeds}; the direct style passes")]
