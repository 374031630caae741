"""Accumulates a run's events into the data that the reports need, in bounded memory."""

from pytest_playtest.core import events
from pytest_playtest.core.coverage import Coverage
from pytest_playtest.core.failure import ScriptError, Stop
from pytest_playtest.core.summary import Summary
from pytest_playtest.core.text import clamped, clock, counted, one_line
from pytest_playtest.report import entries
from pytest_playtest.report.areas import Areas
from pytest_playtest.report.bounded import OTHERS, BoundedDict, EvenSample, HeadAndTail
from pytest_playtest.report.entries import Span, Stage, TimelineEntry, describe_changes
from pytest_playtest.report.steps import StepList, Time

RUNNING = "running"
"""The `stop` of a run whose log has no closing line."""
STALL_SECONDS = 30
_MOST_STALLS = 20
_MOST_ERRORS = 200
_MOST_STUCK_KINDS = 2000
_MOST_STAGES = 10_000
# The game runs on briefly after the verdict but logs none of these, so the last one ends play.
_PLAY_EVENTS = (events.Acted, events.Observed, events.Handled, events.Errored)


class RunRecord:
    """The totals and lists of a run so far. Add events in order, and read it at any time."""

    def __init__(self) -> None:
        self.started = events.Started(
            run_id="", name="", started="", version="", seed=0, mode="", budget_usd=0
        )
        self.launched: events.Launched | None = None
        self.ended: events.Ended | None = None
        self.coverage: Coverage | None = None
        self.elapsed = 0.0
        self.frames = 0
        self.wanted = ""
        self.stage = Stage("")
        """The current stage."""
        self.stages = BoundedDict(_MOST_STAGES, lambda name: Stage(name, "", self.elapsed))
        self.actions = BoundedDict(2000, entries.ActionTotals)
        self.timeline = HeadAndTail[TimelineEntry](100, 300)
        self.stuck = HeadAndTail[tuple[int, events.Stuck]](50, 50)
        """The stuck points, each with its number."""
        self.stuck_kinds: dict[tuple[str, str, str], events.Stuck] = {}
        """The first stuck point of each signal, stage and area."""
        self.steps = StepList()
        self.pictures: EvenSample[tuple[events.Pictured, str]] = EvenSample(200)
        """The run's screenshots, each with its stage. Those of single steps are in `steps`."""
        self.errors: list[events.Errored] = []
        self.allowed_errors: list[events.Errored] = []
        self.notes = BoundedDict(20, lambda _topic: BoundedDict(100, entries.NoteTotals))
        self.levels = BoundedDict(8, entries.LevelTotals)
        self.escalations = HeadAndTail[events.Escalated](25, 25)
        self.manual = HeadAndTail[Span](25, 25)
        self.areas = Areas()
        self.damaged_lines = 0
        self._stalls: list[Span] = []
        self._last_progress = (0.0, "the launch")
        self._decision: TimelineEntry | None = None
        self._decided_in: Stage | None = None
        self._engine_errors = BoundedDict(100, lambda _: None)
        self._gameplay_seconds = self._played_until = 0.0
        self._digest = ""

    def add(self, event: events.Event) -> None:  # noqa: C901 (One flat case for each kind.)
        """Adds the next event."""
        now = max(self.elapsed, clamped(event.elapsed))
        self.stage.seconds += now - self.elapsed
        self.elapsed, self.frames = now, max(self.frames, event.frame)
        if isinstance(event, _PLAY_EVENTS):
            self._played_until = now
        match event:
            case events.Observed(observation=seen):
                self._gameplay_seconds = seen.gameplay_seconds
                self._digest = seen.digest or self._digest
                self.areas.add_observation(seen)
                if seen.stage == self.stage.name and not self.stage.chapter:
                    self.stage.chapter = one_line(seen.chapter)
            case events.Decided():
                self.levels[event.level].decisions += 1
                what, why = one_line(event.choice), one_line(event.rationale)
                self._decision = TimelineEntry(now, what, why, event.level)
                self._decided_in = self.stage
                self.timeline.add(self._decision)
            case events.Acted():
                self._on_outcome(event)
            case events.Walked():
                self.areas.add_route(event)
            case events.Progressed():
                self.stage.progress += 1
                self._on_progress(one_line(event.what))
            case events.StageEntered():
                self._on_stage(event)
            case events.Pictured(moment=None):
                self.pictures.add((event, self.stage.name))
            case events.Stuck():
                self._on_stuck(event)
            case events.Errored(error=error):
                kept = self.allowed_errors if event.allowed else self.errors
                if len(kept) < _MOST_ERRORS:
                    kept.append(event)
                label = "allowed script error" if event.allowed else "script error"
                self._add_to_timeline(f"{label}: {where(error)}", error.message)
            case events.Noted():
                note = self.notes[event.topic][one_line(event.text, 1000)]
                note.first = note.first if note.count else now
                note.count += 1
                if event.is_error:
                    self._engine_errors[one_line(event.text, 1000)]
            case events.Called():
                self._on_call(event)
            case events.Escalated():
                self.escalations.add(event)
            case events.Handled():
                since = min(max(event.since, 0), now)
                self.manual.add(Span(since, now, describe_changes(event.changes)))
                self._add_to_timeline("a person handed back the controls")
            case events.Restored():
                self._add_to_timeline(f"went back to {clock(event.elapsed)}, by a fresh start")
                self.elapsed, self.frames = clamped(event.elapsed), event.frame
            case events.Covered():
                self.coverage = event.coverage
                self._add_to_timeline(f"searched {counted(event.coverage.states, 'state')}")
            case events.Started():
                self.started = event
            case events.Launched():
                self.launched = event
            case events.Wanted():
                self.wanted = one_line(event.wanted)
                self._add_to_timeline(f"wanted: {self.wanted}")
            case events.Ended():
                self.ended = event
                self._add_to_timeline(f"end: {event.stop}")
        self.steps.add(event, Time(self.frames, self.elapsed), self._decision)

    def summary(self) -> Summary:
        """Returns the content of resumo.json. Until the run has ended, `stop` is "running"."""
        started, ended, levels = self.started, self.ended, self.levels.values()
        diagnosis = ended.diagnosis if ended else None
        stop = ended.stop if ended else RUNNING
        endings = (self.launched.endings or self.story[-1:]) if self.launched else ()
        return Summary(
            stop=stop,
            mode=started.mode,
            decisions=sum(totals.decisions for totals in levels),
            estimated_usd=round(sum(totals.usd for totals in levels), 9),
            budget_usd=started.budget_usd,
            gameplay_seconds=round(ended.gameplay_seconds if ended else self._gameplay_seconds, 3),
            implemented_story_completed=stop == Stop.STORY_COMPLETED
            or any(ending in self.stages for ending in endings),
            format=started.format,
            seed=started.seed,
            frames=self.frames,
            wall_seconds=round(ended.wall_seconds, 3) if ended else 0,
            api_calls=sum(totals.calls for totals in levels),
            stages=tuple(name for name in self.stages if name != OTHERS),
            script_errors=tuple(errored.error for errored in self.errors),
            diagnosis=diagnosis.text if diagnosis else None,
            run_id=started.run_id,
            game_seconds=round(self.game_seconds, 3),
            passed=bool(ended and ended.passed),
            category=diagnosis.category.value if diagnosis else None,
            assisted=bool(self.manual.count)
            or any(totals.decisions for totals in levels if totals.level != "deterministic"),
            findings=tuple(self.notes.get("finding", ())),
            recoveries=tuple(self.notes.get("recovery", ())),
            differences=tuple(self.notes.get("difference", ())),
            healed=tuple(self.notes.get("healed", ())),
            engine_errors=tuple(self._engine_errors),
            areas=tuple(name for name in self.areas if name not in ("", OTHERS)),
            distance=round(self.areas.distance, 1),
            digest=self._digest,
            signature=(diagnosis.signature or None) if diagnosis else None,
        )

    @property
    def game_seconds(self) -> float:
        """The game time from the launch to the verdict, including any search of the story."""
        searched = clamped(self.coverage.game_seconds) if self.coverage else 0
        return (self.elapsed if self._decided_in else self._played_until) + searched

    @property
    def story(self) -> tuple[str, ...]:
        """The stages that every player passes, if the adapter lists them."""
        return self.launched.stages if self.launched else ()

    def stalls(self) -> list[Span]:
        """Returns the longest spans without progress in time order, including a current one."""
        since, progress = self._last_progress
        spans = [*self._stalls, Span(since, self.elapsed, progress)]
        spans = sorted(spans, key=lambda span: -span.seconds)[:_MOST_STALLS]
        return sorted((s for s in spans if s.seconds >= STALL_SECONDS), key=lambda s: s.start)

    def _on_outcome(self, event: events.Acted) -> None:
        self.areas.add_outcome(event)
        action = one_line(event.action)
        # An action that ends a stage belongs to that stage, not to the one that it opened.
        stage, entry = self._decided_in or self.stage, self._decision
        if not (self._decided_in and entry):
            entry = TimelineEntry(self.elapsed, action)
            self.timeline.add(entry)
        self._decided_in = None
        said = f'"{one_line(" / ".join(event.said), 160)}"' if event.said else ""
        details = (one_line(event.detail), said, describe_changes(event.changes))
        entry.result, entry.detail = one_line(event.result), "; ".join(filter(None, details))

        totals = self.actions[action]
        totals.count += 1
        played = event.evidence.get("played")
        totals.failed += entry.failed or (isinstance(played, dict) and "miss" in played)
        totals.seconds += clamped(event.seconds)
        stage.actions += 1
        stage.last_result = self.elapsed
        if stage.first_result is None:
            stage.first_result = self.elapsed
        if event.slowest_frame_wall_ms > stage.slowest_frame_wall_ms:
            stage.slowest_frame_wall_ms = clamped(event.slowest_frame_wall_ms)
            stage.slowest_action = action

    def _on_stage(self, event: events.StageEntered) -> None:
        if event.stage and event.stage not in self.stages:
            self._on_progress(f"stage {one_line(event.stage)}")
        self.stage = self.stages[event.stage] if event.stage else Stage("")
        self.stage.chapter = self.stage.chapter or one_line(event.chapter)
        self._add_to_timeline(f"stage: {event.stage}")

    def _on_stuck(self, event: events.Stuck) -> None:
        stuck = event.but(elapsed=self.elapsed, stage=event.stage or self.stage.name)
        self.stuck.add((self.stuck.count + 1, stuck))
        self.stage.stuck += 1
        if len(self.stuck_kinds) < _MOST_STUCK_KINDS:
            self.stuck_kinds.setdefault((stuck.signal, stuck.stage, stuck.area), stuck)
        self._add_to_timeline(f"stuck point {self.stuck.count}: {stuck.signal}", stuck.reason)

    def _on_call(self, event: events.Called) -> None:
        totals = self.levels[event.level]
        totals.calls += 1
        totals.usd += clamped(event.usd)
        totals.tokens += int(clamped(event.input_tokens or 0) + clamped(event.output_tokens or 0))
        totals.model = one_line(event.model)
        if event.error is not None:
            totals.failed_calls += 1
            totals.last_error = one_line(event.error)

    def _add_to_timeline(self, what: str, why: str = "") -> None:
        self.timeline.add(TimelineEntry(self.elapsed, one_line(what), one_line(why)))

    def _on_progress(self, what: str) -> None:
        if self.elapsed - self._last_progress[0] >= STALL_SECONDS:
            self._stalls = self.stalls()
        self._last_progress = (self.elapsed, what)


def where(error: ScriptError) -> str:
    """Returns a script error's file and line."""
    return f"{error.file}:{error.line}" if error.file else "an unknown script"
