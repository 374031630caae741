"""A run as a list of steps: the lines of its walkthrough or script, and else the bot's actions."""

from bisect import bisect_left
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from pytest_playtest.core import events
from pytest_playtest.core.effects import Changes
from pytest_playtest.core.failure import GIVING_UP, Stop
from pytest_playtest.core.text import one_line
from pytest_playtest.report.bounded import Ends, Thinned
from pytest_playtest.report.rows import FAILED_RESULTS, Moment

_FIRST_KEPT = 200
_MOST_KEPT = 1200
_MOST_FACTS = 40
_MOST_REMARKS = 6
# These only wait, page or look, so they count as part of the step before them.
_PASSIVE = ("wait", "advance", "survey", "probe", "identify", "inspect")
_REMARKS = ("finding", "recovery", "healed", "difference")
_OF_THE_RUN = ("stage", "stuck", "end", "periodic")
# With these the test itself fails the run, which is no fault of the step before.
_BETWEEN_STEPS = (Stop.CHECK_FAILED, Stop.SETUP_ERROR, Stop.USER_STOP)


class Time(NamedTuple):
    """A point of the run."""

    frame: int
    elapsed: float


@dataclass(eq=False)
class StepRow:
    """One step, with all that the log tells of it."""

    number: int
    title: str
    stage: str
    start: Time
    end: Time
    line: events.StepBegan | None = None
    passed: bool = True
    acts_from: int | None = None
    """The frame on which it first did more than to wait or to page."""
    actions: Ends[Moment] = field(default_factory=lambda: Ends(3, 5))
    result: events.StepFacts = field(default_factory=events.StepFacts)
    path: Thinned[tuple[float, float, float]] = field(default_factory=lambda: Thinned(60))
    """As in a `route` event, as far as it stayed in its first area."""
    area: str | None = None
    errors: list[events.Errored] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    before: events.Pictured | None = None
    after: events.Pictured | None = None
    attachments: list[events.Pictured] = field(default_factory=list)
    """The screenshots that a check of its own left."""

    @property
    def facts(self) -> events.StepFacts:
        """What came of it. A recorded step is played unobserved, so a replay tells more."""
        facts = self.result.but(seconds=round(self.end.elapsed - self.start.elapsed, 3))
        if not (self.after and self.after.moment is not None):
            return facts
        facts = facts.but(screen=self.after.screen)
        if self.line and self.line.recorded:
            seen = _with_changes(facts, self.after.changes)
            return seen.but(said=self.after.said, values=seen.values | facts.values)
        return facts


class StepList:
    """Folds events into steps. Of a long run it keeps the first, the last and the failed one."""

    def __init__(self) -> None:
        self.failed: StepRow | None = None
        self.last_passed: events.LastPassed | None = None
        self.step_pictures: dict[int, events.Pictured] = {}
        """Those from a replay, by the frame that each is of."""
        self._now = Time(0, 0)
        self._rows = [StepRow(1, "launch the game", "", self._now, self._now)]
        self._stage = ""
        self._is_in_a_line = self._is_acting = False
        self._began_the_stage = self._made_progress = self._recording_begins = self._rows[0]
        self._stuck_at: StepRow | None = None
        self._before_retries: tuple[int, list[StepRow]] | None = None

    @property
    def count(self) -> int:
        """Of all steps, whether or not they are kept."""
        return self._rows[-1].number

    def rows(self) -> list[StepRow]:
        """Those that are kept, each with its pictures from a replay if it has any."""
        moments = sorted(self.step_pictures)
        for row in self.replayable():
            first, last = (bisect_left(moments, it.frame) for it in (row.start, row.end))
            if row is self.failed:  # A replay stops a frame short of a crash.
                last = min(last, len(moments) - 1)
            if first < len(moments) and (first < last or moments[first] == row.start.frame):
                row.before = self.step_pictures[moments[first]]
                if first < last < len(moments):
                    row.after = self.step_pictures[moments[last]]
        return self._rows

    def replayable(self) -> list[StepRow]:
        """Those that the recording holds, which is not all if the bot went back."""
        return [row for row in self._rows if row.number >= self._recording_begins.number]

    def status(self, row: StepRow) -> str:
        """One of "passed", "failed", "missed" if play went on, and "later" after the failure."""
        if self.failed and row.number >= self.failed.number:
            return "failed" if row is self.failed else "later"
        return "passed" if row.passed else "missed"

    def add(self, event: events.Event, now: Time, decision: Moment | None) -> None:  # noqa: C901
        """Take the next event, with its time and the latest decision."""
        row, earlier, self._now = self._rows[-1], self._now, now
        match event:
            case events.StepBegan():
                self._open(event.title).line = event
                self._is_in_a_line = True
            case events.StepEnded():
                row.passed, row.end = event.passed, now
                self._is_in_a_line, self._before_retries = False, None
            case events.Decided() if decision:
                self._on_decision(event.choice, now).actions.add(decision)
            case events.Acted():
                self._on_outcome(event)
            case events.Observed(observation=seen) if row.end.frame == now.frame:
                texts = (seen.text, *(option.label for option in seen.options))
                screen = tuple(map(one_line, islice(filter(None, texts), _MOST_FACTS)))
                where = {"area": seen.area, "position": seen.position or ()}
                row.result = row.result.but(screen=screen, paused=seen.paused, **where)
            case events.Walked() if self._is_acting and row.area in (None, event.area):
                row.area = event.area
                for point in event.points:
                    row.path.add(point)
            case events.StageEntered():
                self._stage, self._stuck_at = event.stage, None
                self._began_the_stage = self._made_progress = row
            case events.Progressed():
                self._made_progress = row
            case events.Stuck() if self._stuck_at is None:
                self._stuck_at = self._first_miss()
            case events.Wanted() | events.Noted(topic="recovery"):
                self._stuck_at = None
            case events.Restored():
                self._on_restore(earlier.frame)
            case events.Covered():
                self._open("search the story's branches")
            case events.Handled():
                row = self._open("a person plays", self._rows[-1].end)
                row.end, row.result = now, _with_changes(row.result, event.changes)
            case events.Ended():
                self._on_end(event)
        self._attach(event, self._rows[-1])

    def _attach(self, event: events.Event, row: StepRow) -> None:
        match event:
            case events.Pictured(moment=int(moment)):
                self.step_pictures[moment] = event
            case events.Pictured(why="stage"):
                self._began_the_stage.after = event
            case events.Pictured(why="stuck") if self._stuck_at and not self._stuck_at.after:
                self._stuck_at.after = event
            case events.Pictured() if event.why in _OF_THE_RUN:
                row.after = event
            case events.Pictured():
                row.attachments = [*row.attachments, event][-_MOST_REMARKS:]
            case events.Errored():
                row.errors = [*row.errors, event][:_MOST_REMARKS]
            case events.Noted() if event.topic in _REMARKS or event.is_error:
                label = "engine error" if event.is_error else event.topic
                row.remarks = [*row.remarks, f"{label}: {one_line(event.text)}"][:_MOST_REMARKS]
            case events.LastPassed():
                self.last_passed = event

    def _open(self, title: str, start: Time | None = None) -> StepRow:
        start = start or self._now
        self._rows.append(
            row := StepRow(self.count + 1, one_line(title), self._stage, start, start)
        )
        if len(self._rows) > _MOST_KEPT:
            del self._rows[_FIRST_KEPT + (self._rows[_FIRST_KEPT] is self._stuck_at)]
        return row

    def _on_decision(self, action: str, start: Time) -> StepRow:
        row, is_passive = self._rows[-1], action.partition(":")[0] in _PASSIVE
        is_done_with = row.line or row.stage != self._stage or row is self._stuck_at
        if not self._is_in_a_line and (is_done_with or not is_passive):
            row = self._open(action, start)
        if row.acts_from is None and not is_passive:
            row.acts_from = start.frame
        self._is_acting = True
        return row

    def _on_outcome(self, event: events.Acted) -> None:
        row, is_passive = self._rows[-1], event.action.partition(":")[0] in _PASSIVE
        if not self._is_acting:
            # No decision is logged for a test's own action, nor for the looks of a diagnosis.
            if is_passive:
                return
            row = self._on_decision(event.action, row.end)
        self._is_acting, row.end = False, self._now
        if not (row.line or is_passive):
            row.passed = event.result not in FAILED_RESULTS
        said = (*row.result.said, *map(one_line, event.said))[:_MOST_FACTS]
        row.result = _with_changes(row.result.but(said=said), event.changes)
        played = event.evidence.get("played")
        if row.line and row.line.recorded and isinstance(played, dict):
            others = played.get("differences")
            if isinstance(others, dict):
                row.result = row.result.but(values=row.line.recorded.values | others)

    def _first_miss(self) -> StepRow:
        """The bot's first try in this stage at what it has failed to do since its last progress."""
        misses = [it for it in self._rows if not it.passed and it.stage == self._stage]
        latest = next((it for it in misses if it.number >= self._made_progress.number), None)
        return next((it for it in misses if latest and it.title == latest.title), self._rows[-1])

    def _on_restore(self, left_at: int) -> None:
        """Inside a line, the last steps are tried again. If that fails, the first miss stands."""
        if not self._is_in_a_line:
            self._recording_begins = self._open("go back, and take another way to here")
            self._stuck_at = None
            return
        missed_at, rows = self._before_retries = self._before_retries or (left_at, self._rows)
        is_given_up = self._now.frame == missed_at
        self._rows = [row for row in rows if is_given_up or row.end.frame <= self._now.frame]
        self._rows = self._rows or rows[:1]

    def _on_end(self, event: events.Ended) -> None:
        last = self._rows[-1]
        if self._is_acting:
            last.end = self._now
        if event.diagnosis is None:
            return
        if event.stop in GIVING_UP:
            # The test may have caught the miss, and gone on.
            missed = [it for it in self._rows if it.line and not (it.passed or self._is_in_a_line)]
            self.failed = self._stuck_at or [last, *missed][-1]
        elif event.stop in _BETWEEN_STEPS and not (self._is_in_a_line or self._is_acting):
            has_missed = last.line and not last.passed and event.stop == Stop.SETUP_ERROR
            self.failed = last if has_missed else self._open(event.diagnosis.kind)
        else:
            erring = (row for row in self._rows if any(not it.allowed for it in row.errors))
            self.failed = next(erring, last)


def _with_changes(facts: events.StepFacts, changes: Changes) -> events.StepFacts:
    before: dict[str, Any] = {name: pair[0] for name, pair in changes.items()} | facts.before
    values = facts.values | {name: pair[1] for name, pair in changes.items()}
    kept = dict(islice(values.items(), _MOST_FACTS))
    return facts.but(values=kept, before={name: before[name] for name in kept if name in before})
