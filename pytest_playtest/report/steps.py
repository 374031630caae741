"""Groups a run's events into the steps that the HTML page lists.

A step is a line of a walkthrough or of the test, or else one action of the bot's. Step numbers
only rise, and have gaps where steps of a long run were dropped.
"""

from bisect import bisect_left
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from pytest_playtest.core import events
from pytest_playtest.core.effects import Changes
from pytest_playtest.core.failure import GIVING_UP, Stop
from pytest_playtest.core.skills import PASSIVE_SKILLS
from pytest_playtest.core.text import one_line
from pytest_playtest.report.bounded import EvenSample, HeadAndTail
from pytest_playtest.report.entries import FAILED_RESULTS, TimelineEntry

_FIRST_KEPT = 200
_MOST_KEPT = 1200
_MOST_FACTS = 40
_MOST_REMARKS = 6
_REMARKS = ("finding", "recovery", "healed", "difference")
_ROUTINE_PICTURES = ("stage", "stuck", "end", "periodic")
# These stops come from the test itself or from the user, so the previous step is not to blame.
_BETWEEN_STEPS = (Stop.CHECK_FAILED, Stop.SETUP_ERROR, Stop.USER_STOP)


class Time(NamedTuple):
    """A point in a run, as a frame number and in game seconds."""

    frame: int
    elapsed: float


@dataclass(eq=False)
class StepRow:
    """One step, with everything that the log says about it."""

    number: int
    title: str
    stage: str
    start: Time
    end: Time
    line: events.StepBegan | None = None
    passed: bool = True
    acts_from: int | None = None
    """The frame on which the step first did more than wait or advance dialogue."""
    actions: HeadAndTail[TimelineEntry] = field(default_factory=lambda: HeadAndTail(3, 5))
    result: events.StepFacts = field(default_factory=events.StepFacts)
    path: EvenSample[tuple[float, float, float]] = field(default_factory=lambda: EvenSample(60))
    """The time, x and y of the player, for as long as the step stayed in its first area."""
    area: str | None = None
    errors: list[events.Errored] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    before: events.Pictured | None = None
    after: events.Pictured | None = None
    attachments: list[events.Pictured] = field(default_factory=list)
    """The screenshots that the step's own checks saved."""

    @property
    def facts(self) -> events.StepFacts:
        """The step's results. For a recorded step, most of them come from a later replay."""
        facts = self.result.but(seconds=round(self.end.elapsed - self.start.elapsed, 3))
        if not (self.after and self.after.moment is not None):
            return facts
        facts = facts.but(screen=self.after.screen)
        if self.line and self.line.recorded:
            seen = _with_changes(facts, self.after.changes)
            return seen.but(said=self.after.said, values=seen.values | facts.values)
        return facts


class StepList:
    """The steps of a run. A long run keeps only its first steps, its last and the failed one."""

    def __init__(self) -> None:
        self.failed: StepRow | None = None
        self.last_passed: events.LastPassed | None = None
        self.step_pictures: dict[int, events.Pictured] = {}
        """The screenshots from a replay, keyed by their frame."""
        self._now = Time(0, 0)
        self._rows = [StepRow(1, "launch the game", "", self._now, self._now)]
        self._stage = ""
        self._is_in_a_line = self._is_acting = False
        self._began_the_stage = self._made_progress = self._recording_begins = self._rows[0]
        self._stuck_at: StepRow | None = None
        self._before_retries: tuple[int, list[StepRow]] | None = None

    @property
    def count(self) -> int:
        """The number of all steps, including those that were dropped."""
        return self._rows[-1].number

    def rows(self) -> list[StepRow]:
        """Returns the kept steps, after giving each its screenshots from a replay, if any."""
        frames = sorted(self.step_pictures)
        for row in self.replayable():
            first, last = (bisect_left(frames, it.frame) for it in (row.start, row.end))
            if row is self.failed:  # A replay stops a frame short of a crash.
                last = min(last, len(frames) - 1)
            if first < len(frames) and (first < last or frames[first] == row.start.frame):
                row.before = self.step_pictures[frames[first]]
                if first < last < len(frames):
                    row.after = self.step_pictures[frames[last]]
        return self._rows

    def replayable(self) -> list[StepRow]:
        """Returns the steps in the input recording, which leaves out those before a restart."""
        return [row for row in self._rows if row.number >= self._recording_begins.number]

    def status(self, row: StepRow) -> str:
        """Returns "passed", "failed", "missed" (failed, but play went on) or "later"."""
        if self.failed and row.number >= self.failed.number:
            return "failed" if row is self.failed else "later"
        return "passed" if row.passed else "missed"

    def add(self, event: events.Event, now: Time, decision: TimelineEntry | None) -> None:  # noqa: C901
        """Adds the next event, given its time and the latest decision."""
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
                self._stuck_at = self._first_failed_try()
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
            case events.Pictured() if event.why in _ROUTINE_PICTURES:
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
        row, is_passive = self._rows[-1], action.partition(":")[0] in PASSIVE_SKILLS
        is_done_with = row.line or row.stage != self._stage or row is self._stuck_at
        if not self._is_in_a_line and (is_done_with or not is_passive):
            row = self._open(action, start)
        if row.acts_from is None and not is_passive:
            row.acts_from = start.frame
        self._is_acting = True
        return row

    def _on_outcome(self, event: events.Acted) -> None:
        row, is_passive = self._rows[-1], event.action.partition(":")[0] in PASSIVE_SKILLS
        if not self._is_acting:
            # No decision is logged for a test's own action, or for a diagnosis's inspection.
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

    def _first_failed_try(self) -> StepRow:
        """Returns the bot's first try in this stage at what has failed since its last progress."""
        failures = [it for it in self._rows if not it.passed and it.stage == self._stage]
        latest = next((it for it in failures if it.number >= self._made_progress.number), None)
        return next((it for it in failures if latest and it.title == latest.title), self._rows[-1])

    def _on_restore(self, left_at: int) -> None:
        """Handles going back. Retries replace a line's steps, unless they all fail as well."""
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
            # The test may have caught the failure of a step, and gone on.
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
