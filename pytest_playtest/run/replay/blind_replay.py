"""Blind replay: checks that a run's input alone, with no adapter, leads to the same game.

A difference is blamed on the adapter only if all replays without the adapter agree, and all replays
with it agree on something else. Random numbers and clocks seldom cause that.
"""

from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from pytest_playtest.core.failure import Category, Failure, Stop
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.text import Printer
from pytest_playtest.engine.recording import Recording, recordings_in
from pytest_playtest.run.folders import scratch_folder
from pytest_playtest.run.replay.differences import (
    LAST_STAGE,
    LENGTH,
    Difference,
    Timeline,
    differences,
)
from pytest_playtest.run.replay.nondeterminism import find_risks, likely_sources, notices_speed
from pytest_playtest.run.replay.replayer import ReplayOptions, run_replay

_BLIND_REPLAYS = 3
_ADAPTER_REPLAYS = 2
_MOST_NAMED = 3


class Finding(StrEnum):
    """What blind replay showed."""

    FAIR = "fair"
    UNFAIR = "unfair play"
    UNREPEATABLE = "does not repeat"


@dataclass(frozen=True)
class BlindReplayResult:
    """The result of blind replay, with its evidence as labelled lines."""

    finding: Finding
    headline: str
    lines: tuple[tuple[str, str], ...] = ()
    arrived: bool = True
    """Whether the blind replay ended at the run's last stage, with no sign of unfair play."""

    @property
    def text(self) -> str:
        """The result on one line, for the log."""
        details = (f"; {label}: {', '.join(text.splitlines())}" for label, text in self.lines)
        return f"Blind replay: {self.headline}{''.join(details)}."

    @property
    def failure(self) -> Failure | None:
        """The failure that this result gives the run, if any."""
        if self.arrived:
            return None
        cause = ("cause", f"blind replay failed: {self.headline}")
        return Failure.of(Stop.CHECK_FAILED, Category.SETUP, self.finding.value, cause, *self.lines)


_FAIR = BlindReplayResult(Finding.FAIR, "the input alone leads to the same stage and state")
_FAIR_BUT_FOR_THE_STAGE = BlindReplayResult(
    Finding.FAIR,
    "the input alone leads to the same state. The stage was not compared, as the adapter works it "
    "out from what it remembers",
)


def check_by_blind_replay(folder: Path, settings: Settings, say: Printer) -> BlindReplayResult:
    """Blind-replay each launch of a run that ended normally, and return the worst result."""
    __tracebackhide__ = True
    if settings.display == "window":
        settings = settings.but(display="auto")
    with scratch_folder() as scratch:
        results = [_Checker(it, settings, scratch, say).judge() for it in recordings_in(folder)]
    return max(results, key=lambda it: (not it.arrived, it.finding != Finding.FAIR))


class _Checker:
    """The blind replays of one launch's recording."""

    def __init__(self, run: Recording, settings: Settings, scratch: Path, say: Printer) -> None:
        self._run, self._settings, self._scratch, self._say = run, settings, scratch, say
        self._risks = find_risks(settings)
        self._options = ReplayOptions(thorough=True, reads_clock=notices_speed(self._risks))

    def judge(self) -> BlindReplayResult:
        blind = [self._replay(blind=True)]
        found = differences(self._run, blind[0], stages=False)
        arrived, fair = not {LAST_STAGE, LENGTH} & {it.name for it in found}, _FAIR
        # An adapter that keeps its own state reports another last stage without changing the game.
        if any(it.name == LAST_STAGE for it in found) and self._adapter_has_state(blind[0]):
            found, fair = [it for it in found if it.name != LAST_STAGE], _FAIR_BUT_FOR_THE_STAGE
        steady = found
        while steady and len(blind) < _BLIND_REPLAYS:
            blind.append(self._replay(blind=True))
            steady = _shared(steady, differences(self._run, blind[-1], stages=False))
        if self._settings.adapter and steady:
            if done := self._done_by_adapter(blind, steady):
                return _unfair(done, "the adapter changes the game", self._settings.adapter)
            shallow = [it for it in steady if not (it.deep or self._may_be_timing(it))]
            if shallow and self._repeats_exactly(blind):
                culprit = "something other than input changed the game: a skill, or the adapter"
                return _unfair(shallow, culprit, self._settings.adapter)
        significant = [it for it in found if not self._may_be_timing(it)]
        return self._unrepeatable(significant[0], arrived=arrived) if significant else fair

    def _replay(self, *, blind: bool, keeps_pace: bool = False) -> Recording:
        options = replace(self._options, blind=blind, keeps_pace=keeps_pace)
        return run_replay(self._run, self._settings, options, self._scratch, self._say).recording

    def _repeats_exactly(self, blind: list[Recording]) -> bool:
        """Return whether the replays agree on everything, even one that is as slow as the run."""
        if any(self._differ(blind[0], other) for other in blind[1:]):
            return False
        if not self._options.reads_clock:
            return True
        return not self._differ(blind[0], self._replay(blind=True, keeps_pace=True))

    def _differ(self, one: Recording, other: Recording) -> bool:
        return bool(differences(one, other, stages=False, reads_clock=self._options.reads_clock))

    def _may_be_timing(self, difference: Difference) -> bool:
        return self._options.reads_clock and difference.may_be_timing

    def _adapter_has_state(self, blind: Recording) -> bool:
        ends = [Timeline(recording).end for recording in (self._run, blind)]
        return len({end.memory for end in ends if end}) > 1

    def _done_by_adapter(
        self, blind: list[Recording], steady: list[Difference]
    ) -> list[Difference]:
        """Return those of the `steady` differences that merely calling the adapter causes."""
        done: list[Difference] | None = None
        for _ in range(_ADAPTER_REPLAYS):
            with_adapter = self._replay(blind=False)
            for recording in blind:
                found = differences(with_adapter, recording, stages=False)
                done = found if done is None else _shared(done, found)
            if not done:
                return []
        names = {it.name for it in done or ()}
        return [it for it in steady if it.name in names]

    def _unrepeatable(self, first: Difference, *, arrived: bool) -> BlindReplayResult:
        lines = [("differs", first.describe()), ("source", likely_sources(self._risks, first.name))]
        if arrived:
            headline = "the same stage was reached, but the game does not repeat exactly"
        else:
            headline = "the game does not repeat, so nothing can be proved"
            cure = "keep that source out of the story, or turn blind replay off"
            lines.append(("cure", cure))
        return BlindReplayResult(Finding.UNREPEATABLE, headline, tuple(lines), arrived)


def _shared(ones: list[Difference], others: list[Difference]) -> list[Difference]:
    also = set(others)
    return [it for it in ones if it in also]


def _unfair(found: list[Difference], headline: str, adapter: Path) -> BlindReplayResult:
    differs = "\n".join(it.describe(second="the blind replay") for it in found[:_MOST_NAMED])
    cure = f"make {adapter} only read the game, and its skills only press keys"
    lines = ("differs", differs), ("cure", cure)
    return BlindReplayResult(Finding.UNFAIR, headline, lines, arrived=False)
