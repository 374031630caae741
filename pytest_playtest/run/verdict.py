"""Keeps the outcome of a run, and builds the diagnosis that is shown when it fails."""

import difflib
from collections.abc import Callable

from pytest_playtest.core import events
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.failure import GIVING_UP, Category, Diagnosis, Failure, Stop
from pytest_playtest.core.log import EventLog
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.shell import quoted
from pytest_playtest.core.summary import Summary
from pytest_playtest.core.text import clock, listed, place, without_digits
from pytest_playtest.engine.session import Session, StoppedByPerson
from pytest_playtest.run.setup_faults import add_checkout_faults, add_machine_faults
from pytest_playtest.run.story_checks import StoryChecks

CrossCheck = Callable[[str, Failure], Failure]
"""Refines the failure of a blocked story, by playing to the same stage with other settings."""

_SERIOUS = (Category.SCRIPT, Category.ENGINE, Category.STRICT)
_TYPO_SIMILARITY = 0.75
_LONGEST_WARNING = 200
_MOST_NAMED = 3
_LONGEST_MESSAGE = 1000
_NEVER_PLAYED = "The test never let the bot play: call bot.reach, bot.until or bot.explore."
_CAUGHT_NOTHING = "The test caught a failure that shows nothing about the game: the bot was stuck."


class Verdict:
    """The outcome of a run so far.

    The first failure is final, unless the test catches it and a more serious one follows.
    """

    def __init__(
        self,
        settings: Settings,
        log: EventLog,
        again: str,
        is_loading: Callable[[], bool],
        unmet_choices: Callable[[], list[str]],
    ) -> None:
        self.stop = Stop.STAGE_REACHED
        self.diagnosis: Diagnosis | None = None
        self.wanted = ""
        self.milestones: list[str] = []
        """The milestones of the run's walkthrough."""
        self.session: Session | None = None
        self.add_conditions: Callable[[Failure, Session], Failure] = lambda failure, _: failure
        """Adds what is unusual about the run, such as its frame rate."""
        self._is_loading = is_loading
        """Returns whether the game is loading a save."""
        self._unmet_choices = unmet_choices
        """Returns a sentence for each of the test's `choices` that was not taken as written."""
        self._loading_errors: dict[str, None] = {}
        self._wants_a_stage = self._was_caught = False
        self._settings = settings
        self._log = log
        self._again = again
        self._picture = ""
        self._at_stuck_point = False
        self._last_action = self._last_choice = self._warning = ""
        log.listen(self._on_event)

    def want(self, wanted: str, *, is_stage: bool) -> None:
        """Notes what the test asks for next."""
        self.note_going_on()
        self.wanted = wanted
        self._wants_a_stage = is_stage

    def note_going_on(self) -> None:
        """Notes that the test has caught any failure so far, and goes on."""
        self._was_caught = self.diagnosis is not None

    def check_stage(self, stage: str) -> None:
        """Raises SetupError for a misspelt stage. Other unknown stages may just be unlisted."""
        known = [*self.milestones, *self._known_stages()]
        close = difflib.get_close_matches(stage.lower(), known, n=1, cutoff=_TYPO_SIMILARITY)
        if close and self.session and not (self.session.failure or self._is_named(stage, known)):
            lister = "The walkthrough has" if self.milestones else "The adapter lists"
            raise SetupError(
                f'There is no stage "{stage}". Did you mean "{close[0]}"? {lister}: '
                f"{', '.join(dict.fromkeys(known))}."
            )

    def succeed(self, stop: Stop) -> None:
        """Notes that the test got what it asked for, unless the run has already failed."""
        if self.diagnosis is None:
            self.stop = stop

    def fail(self, failure: Failure, cross_check: CrossCheck | None = None) -> Diagnosis:
        """Makes a failure the run's diagnosis, and returns the diagnosis that now applies."""
        is_more_serious = self.stop in GIVING_UP and failure.category in _SERIOUS
        if self.diagnosis and not (self._was_caught and is_more_serious):
            return self.diagnosis
        headline = self._headline()
        if self.session:
            failure = add_checkout_faults(failure, self.session.launched)
        is_short_of_a_stage = self._wants_a_stage and failure.stop is Stop.BLOCKED
        if cross_check and is_short_of_a_stage and not self._settings.fail_fast:
            failure = cross_check(self.wanted, failure)
        failure = self._doubt_an_unknown_stage(failure)
        if self.session:
            failure = add_machine_faults(failure, self.session.launched)
            failure = self.add_conditions(failure, self.session)
        label = "maybe" if failure.category is Category.STUCK else "fault"
        diagnosis = Diagnosis(
            category=failure.category,
            kind=failure.kind,
            headline=headline,
            lines=((label, failure.kind), *failure.lines, *self._closing_lines(failure)),
            signature=failure.signature,
        )
        return self.adopt(failure.stop, diagnosis)

    def fail_with(self, error: BaseException | None) -> None:
        """Fails the run with the exception that the test raised, if there is one."""
        if error is None:
            return
        words = ("cause", str(error)[:_LONGEST_MESSAGE] or type(error).__name__)
        if isinstance(error, KeyboardInterrupt | SystemExit):
            cause = ("cause", "the run was interrupted, by Ctrl-C or a signal")
            failure = Failure.of(Stop.USER_STOP, Category.INTERRUPTED, "interrupted", cause)
        elif isinstance(error, StoppedByPerson):
            cause = ("cause", "the person watching stopped the run")
            failure = Failure.of(Stop.USER_STOP, Category.INTERRUPTED, "ended by hand", cause)
        elif isinstance(error, SetupError):
            failure = Failure.of(Stop.SETUP_ERROR, Category.SETUP, "set-up", words)
        else:
            kind, subject = "the test's own check", words[1].partition("\n")[0]
            failure = Failure.of(Stop.CHECK_FAILED, Category.STORY, kind, words, subject=subject)
        self.fail(failure)

    def take_failure(self, session: Session) -> None:
        """Fails the run with the game's own failure, unless the game merely quit."""
        if session.failure and not session.failure.is_a_clean_quit:
            self.fail(session.failure)

    def conclude(self, session: Session, checks: StoryChecks) -> None:
        """Checks the invariants after a test that raised nothing. Warns if it proved nothing."""
        diagnosis = self.diagnosis
        if not (self.wanted or session.trace):
            self._log.note("finding", _NEVER_PLAYED)
        elif diagnosis and diagnosis.category is Category.STUCK:
            self._log.note("finding", _CAUGHT_NOTHING)
        is_sound = diagnosis is None and not session.failure
        if is_sound and (failure := checks.broken_invariant(session.observation)):
            self.fail(failure)

    def be_strict(self, summary: Summary) -> None:
        """Fails the run for findings, recoveries and errors that are otherwise only reported."""
        by_kind = {
            "finding": summary.findings,
            "recovery": summary.recoveries,
            "healed step": summary.healed,
            "difference": summary.differences,
            "engine error": summary.engine_errors,
        }
        found = [(kind, text) for kind, texts in by_kind.items() for text in texts]
        if not found:
            return
        cause = listed([f"{kind}: {text}" for kind, text in found], 5)
        cure = "fix it, or play without --playtest-strict"
        cure += "; --playtest-allow-errors lets an engine error pass" * bool(summary.engine_errors)
        cure += "; --playtest-heal writes healed steps back" * bool(summary.healed)
        kind, subject = found[0]
        lines = (("cause", cause), ("cure", cure))
        self.fail(Failure.of(Stop.CHECK_FAILED, Category.STRICT, kind, *lines, subject=subject))

    def adopt(self, stop: Stop, diagnosis: Diagnosis) -> Diagnosis:
        """Fails the run with a finished diagnosis, such as that of a run which it depended on."""
        self.stop, self.diagnosis = stop, diagnosis
        return diagnosis

    def _known_stages(self) -> list[str]:
        story = self.session.story if self.session else None
        return list(dict.fromkeys((*story.stages, *story.endings))) if story else []

    def _doubt_an_unknown_stage(self, failure: Failure) -> Failure:
        """Takes the blame off the game if the wanted stage is not named anywhere."""
        if not (self._wants_a_stage and failure.category in (Category.STORY, Category.STUCK)):
            return failure
        wanted, known = self.wanted, self._known_stages()
        others = known or (self.session.stages if self.session else [])
        if wanted in self.milestones or self._is_named(wanted, others):
            return failure
        if failure.category is Category.STORY:
            failure = failure.with_doubt("neither the game nor the adapter names the wanted stage")
        source = "the adapter lists" if known else "seen"
        text = f'check that "{wanted}" is a stage; {source}: {", ".join(others)}'
        return failure.adding(("stages", text))

    def _is_named(self, stage: str, stages: list[str]) -> bool:
        """Returns whether `stages` has the stage, digits aside, or the adapter or game names it."""
        adapter = self._settings.adapter
        if without_digits(stage) in map(without_digits, stages):
            return True
        if adapter and adapter.is_file() and f'"{stage}"'.encode() in adapter.read_bytes():
            return True
        return self.session is not None and self.session.launched.copy.mentions(stage)

    def _headline(self) -> str:
        wanted = f'wanted "{self.wanted}", ' if self._wants_a_stage else f"wanted {self.wanted}, "
        words = (wanted if self.wanted else "") + "stopped "
        if self.session is None or not self.session.stages:
            return f"{words}before the game's first stage, seed {self._settings.seed}"
        stage, stages = self.session.stage, self.session.story.stages or self.milestones
        words += f'at "{stage}"'
        if stage in stages:
            words += f" ({stages.index(stage) + 1} of {len(stages)})"
        seen = self.session.stages
        passed = [it for it in self._known_stages() if it in seen] or seen
        if stage in passed[:-1]:
            words += f', back from "{passed[-1]}",'
        return f"{words} after {clock(self._log.elapsed)} of game time, seed {self._settings.seed}"

    def _closing_lines(self, failure: Failure) -> list[tuple[str, str]]:
        """Returns the closing lines of a diagnosis: clues, where to look and how to repeat it."""
        errors = list(self._loading_errors)[:_MOST_NAMED]
        lines = [("loading", text) for text in errors]
        is_new = not self._warning.startswith(tuple(errors))
        if self._warning and is_new and failure.stop is Stop.BLOCKED:
            lines.append(("engine", self._warning))
        if self.session:
            lines += [("file", text) for text in self.session.missing_files[-_MOST_NAMED:]]
        if failure.category is Category.STUCK:
            lines += [("choices", text) for text in self._unmet_choices()[:_MOST_NAMED]]
        if self.session and (now := self.session.observation).scene:
            area = f", area {now.area}" if now.area != now.scene else ""
            position = f", at {place(now.position)}" if now.position else ""
            is_stale = failure.stop in (Stop.HANG, Stop.CRASH)
            lines.append(("scene", f"{now.scene}{area}{'' if is_stale else position}"))
        if self._last_action and failure.stop not in GIVING_UP:
            lines.append(("input", self._last_action))
        if self._picture:
            lines.append(("see", str(self._log.folder / self._picture)))
        if self._again:
            seed = f"--playtest-seed {self._settings.seed}"
            lines.append(("again", f"{self._again} {seed} --playtest-display window"))
        if self.session and self.session.stages:
            lines.append(("replay", f"playtest replay {quoted(str(self._log.folder))} --watch"))
        return lines

    def _on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Acted):
            self._last_action = f"{event.action} at {clock(event.elapsed)}"
        elif isinstance(event, events.Noted) and event.topic == "warning":
            text = event.text[:_LONGEST_WARNING]
            if self._last_choice:
                self._warning = f"{text}, during {self._last_choice}"
            # An error while a save is loading may block the story many stages later.
            if event.is_error and self._is_loading():
                self._loading_errors[text] = None
        elif isinstance(event, events.Decided):
            self._last_choice = event.choice
        elif isinstance(event, events.StageEntered):
            self._at_stuck_point, self._warning = False, ""
        # A stuck bot wanders off, so the screenshot of the stuck point is kept over later ones.
        elif isinstance(event, events.Pictured) and (
            event.why == "stuck" or not self._at_stuck_point
        ):
            self._picture = event.file
            self._at_stuck_point = event.why == "stuck"
