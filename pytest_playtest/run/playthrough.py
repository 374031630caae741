"""One run of a game, from making its folder to writing its reports."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from datetime import UTC, datetime
from functools import cache
from importlib import import_module
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from pytest_playtest.agent.beliefs.beliefs import Beliefs
from pytest_playtest.core import events
from pytest_playtest.core.environment import refuse_our_secrets
from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.failure import Failure
from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.imports import importing
from pytest_playtest.core.log import EventLog
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.summary import Summary
from pytest_playtest.core.text import Printer
from pytest_playtest.engine.profile import Profile
from pytest_playtest.engine.project.project import Project
from pytest_playtest.engine.session import Session, StoppedByPerson
from pytest_playtest.model.steps import Verb, Walkthrough
from pytest_playtest.report import RunRecord, write_reports
from pytest_playtest.report.writer import prepare_reports
from pytest_playtest.run.checkpoints.given_saves import SaveNotes, add_saves, copy_in, started_over
from pytest_playtest.run.checkpoints.store import Checkpoint, State, contains_a_save
from pytest_playtest.run.folders import new_run_folder
from pytest_playtest.run.own_files import note_own_files
from pytest_playtest.run.panel import PanelStatus
from pytest_playtest.run.setup_faults import add_frame_rate
from pytest_playtest.run.story_checks import StoryChecks
from pytest_playtest.run.verdict import CrossCheck, Verdict

if TYPE_CHECKING:
    from pytest_playtest.agent.chooser import Rule
    from pytest_playtest.run.bot import Bot
    from pytest_playtest.run.calls import Call
    from pytest_playtest.run.checkpoints.saving import Saves
    from pytest_playtest.run.game import Game
    from pytest_playtest.run.loop import Loop
    from pytest_playtest.run.scripted_steps import ScriptedSteps

PROFILE_FOLDER = "perfil"

_REPORT_EVERY_SECONDS = 30


@cache
@importing()
def _prepare_while_the_engine_starts(*, needs_rules: bool) -> None:
    """Build and import what the run needs next, since the engine takes longer to start."""
    for model in (*Frozen.__subclasses__(), *events.KINDS.values()):
        model.model_rebuild()
    import_module("pytest_playtest.run.game")
    import_module("pytest_playtest.run.bot")
    if needs_rules:
        import_module("pytest_playtest.run.decider")
    prepare_reports()


class Playthrough:
    """One run, as a test, a command or the TEST window starts it. Always end it with `finish`.

    The bot's modules are imported late, so that the engine can start in the meantime.
    """

    def __init__(self, settings: Settings, name: str, *, say: Printer, again: str = "") -> None:
        refuse_our_secrets(settings)  # This must happen before the settings are logged.
        started = datetime.now(UTC)
        self.settings = settings
        self.folder = new_run_folder(settings.output, name, started)
        self.log = EventLog(self.folder)
        self.record = RunRecord()
        self.verdict = Verdict(settings, self.log, again, self._is_loading, self._unmet_choices)
        self.verdict.add_conditions = self._add_conditions
        self.calls: list[Call] = []
        """The calls that the test has made to `bot` and `game` so far."""
        self.beliefs = Beliefs()
        self.say = say
        self.again = again
        self.on_pulse: Callable[[float, str], None] = lambda _elapsed, _stage: None
        self.hooks: dict[str, Any] = {}
        """Extra configuration for the hooks of the next launch."""
        self.rules: Sequence[Rule] = ()
        """The game's own rules. Those that are set at the launch also play to a checkpoint."""
        self.resumes: Checkpoint | None = None
        """The save in the profile, which the bot loads before it plays."""
        self.is_a_test = False
        """Whether the run is a test, and so is expected to check something about the game."""
        self.session: Session | None = None
        self.loop: Loop | None = None
        self.is_a_new_game = True
        self.walkthrough: Walkthrough | None = None
        self.cross_check: CrossCheck | None = self._cross_check
        """Replays a failure in other ways to explain it. It is None in a side run."""
        self.write_learned_steps: Callable[[], None] = lambda: None
        """Saves healed steps and plans after the game has ended. The bot sets it."""
        self.scripted: ScriptedSteps | None = None
        """The bot sets this. Read it through `steps`, which creates the bot if needed."""
        self._bot: Bot | None = None
        self._saves: Saves | None = None
        self._checks: StoryChecks | None = None
        self._has_a_save = False
        self._save_notes = SaveNotes()
        self._finished = False
        self._reported = time.monotonic()
        self.log.listen(self._keep_record)
        opening = events.Started(
            run_id=self.folder.name,
            name=name,
            started=started.isoformat(timespec="seconds"),
            version=version("pytest-playtest"),
            seed=settings.seed,
            mode=settings.mode,
            budget_usd=settings.budget,
            settings=settings.for_the_log(),
        )
        self.log.write(opening)

    @property
    def wall_seconds(self) -> float:
        """The real time since the game was launched."""
        return round(self.session.wall_seconds, 3) if self.session else 0

    @property
    def steps(self) -> ScriptedSteps:
        """The player of single walkthrough lines, which works even if the test has no `bot`."""
        __tracebackhide__ = True
        self.new_bot(None, self.rules)
        assert self.scripted is not None
        return self.scripted

    def new_profile(self) -> Profile:
        """Create the run's profile, which is empty unless the option `saves` is set."""
        __tracebackhide__ = True
        profile = Profile(self.folder / PROFILE_FOLDER)
        profile.path.mkdir(exist_ok=True)
        if saves := self.settings.saves:
            self._save_notes = copy_in(saves, profile.user_dir(Project.open(self.settings.game)))
        return profile

    def launch(self, profile: Profile) -> Game:
        """Start the game, from a checkpoint if one is asked for, and wait for its first frame."""
        __tracebackhide__ = True
        settings = self.settings
        if settings.saves and profile.path != (self.folder / PROFILE_FOLDER).resolve():
            raise SetupError(
                "With `saves`, the `profile` fixture must return the one it was given."
            )
        if settings.helpers:
            from pytest_playtest.assist.access import check_keys

            check_keys(settings)
        if settings.start_at and self.resumes is None:
            from pytest_playtest.run.side_runs import take_checkpoint

            take_checkpoint(self, profile)
        self.is_a_new_game = not any(path.is_file() for path in profile.path.rglob("*"))
        self._has_a_save = contains_a_save(profile.path)
        if settings.walkthrough:
            from pytest_playtest.walkthroughs import files

            self.walkthrough = files.load(settings.walkthrough)
            self.verdict.milestones = self.walkthrough.milestones
            # Milestones are passed wherever the game is, so they do not show whether a save loaded.
            passed = {*self._save_notes.passed} - {*self.walkthrough.milestones}
            self._save_notes = self._save_notes.but(passed=tuple(passed))
            is_recorded = all(
                it.recorded or it.verb is Verb.MILESTONE for it in self.walkthrough.steps
            )
            is_watched = settings.display == "window"
            self.hooks["defers_bot"] = is_recorded and not (self.resumes or is_watched)
        session = Session(settings, profile, self.log, self.beliefs, say=self.say, hooks=self.hooks)
        self.session = self.verdict.session = session
        session.on_pulse = self._pulse
        if settings.display == "window":
            self.log.listen(PanelStatus(session, settings).follow)
        _prepare_while_the_engine_starts(needs_rules=not self.hooks.get("defers_bot"))
        from pytest_playtest.run.game import Game

        session.start()
        return Game(self, session)

    def new_bot(self, _game: Game | None, rules: Sequence[Rule] = ()) -> Bot:
        """Return the launched game's bot. `rules` are tried before the built-in rules."""
        __tracebackhide__ = True
        from pytest_playtest.run.bot import Bot
        from pytest_playtest.run.loop import Loop

        if self.session is None:
            raise SetupError("An override of the `game` fixture must return the plugin's own game.")
        if self._bot:
            return self._bot
        self.rules = rules
        self.loop = Loop(self.session, self.beliefs, self.settings, self.log, rules)
        if self.resumes:
            self._load(self.resumes)
        self._checks = StoryChecks(self.session.story, self.loop.now, self.log)
        self._bot = Bot(self, self.loop, self._checks)
        return self._bot

    def check_story(self, loop: Loop, *, roaming: bool = False) -> Failure | None:
        """Return a skipped stage or a broken invariant in this run's game, or in a branch of it."""
        assert self._checks is not None
        # A loaded save, a person or exploring may rightly skip stages.
        may_skip = roaming or not self.is_a_new_game or (self.session and self.session.handovers)
        skipped = None if may_skip else self._checks.skipped_stage(loop.session.stages)
        return skipped or self._checks.broken_invariant(loop.now)

    def save(self, profile: Profile, seconds: float, start: State | None = None) -> Checkpoint:
        """Have the bot save the game, within about this many game seconds."""
        return self._saving().save(profile.path, start or State(), seconds)

    def summary_so_far(self) -> Summary:
        """Return the summary that the run would have if it ended now."""
        stop, passed = self.verdict.stop.value, self.verdict.diagnosis is None
        return self.record.summary().but(stop=stop, passed=passed, wall_seconds=self.wall_seconds)

    def finish(self, error: BaseException | None = None) -> Summary:
        """End the game and write the reports. `error` is what the test raised, if anything."""
        if not self._finished:
            self._finished = True
            try:
                self._end_game(error)
                if self.settings.strict and error is None:
                    self.verdict.be_strict(self.record.summary())
            except BaseException as interruption:
                self.verdict.fail_with(interruption)
                raise
            finally:
                self._close()
        return self.record.summary()

    def abandon(self) -> None:
        """End the game at once, and write no reports."""
        self._finished = True
        if self.session:
            self.session.close()
        self.log.close()

    def _saving(self) -> Saves:
        from pytest_playtest.run.checkpoints.saving import Saves

        if self.loop is None:
            raise SetupError("There is no bot to save the game yet.")
        self.loop.look_closely()
        self._saves = self._saves or Saves(self.loop)
        return self._saves

    def _load(self, checkpoint: Checkpoint) -> None:
        __tracebackhide__ = True
        if failure := self._saving().load(checkpoint):
            # A person who pressed Continue would rather play on from whatever was loaded.
            if self.settings.start_at or not self._saving().lost.certain:
                raise PlaythroughFailed(self.verdict.fail(failure).text)
            self.log.note("finding", f"With Continue, {failure.lines[0][1]}")

    def _is_loading(self) -> bool:
        if self.loop and (self._has_a_save or self.resumes):
            return self.loop.memory.loading.is_due
        return self._has_a_save

    def _add_conditions(self, failure: Failure, session: Session) -> Failure:
        if self.settings.saves:
            failure = add_saves(failure, self.settings.saves, self._save_notes, session)
        failure = add_frame_rate(failure, self.settings.fps, session.launched.project)
        if not (self.settings.export and self.cross_check):
            return failure
        from pytest_playtest.run.cross_check import compare_with_unexported

        return compare_with_unexported(self, failure)

    def _cross_check(self, stage: str, failure: Failure) -> Failure:
        from pytest_playtest.run.cross_check import cross_check

        return cross_check(self, stage, failure, self._saves)

    def _unmet_choices(self) -> list[str]:
        # `cover` makes its choices in separate runs, so this run's memory lacks them.
        loop = self.loop
        if not (self.settings.choices and loop and loop.session.trace) or self.record.coverage:
            return []
        earlier, choices = self.resumes.choices if self.resumes else (), loop.memory.choices
        return [
            f'The test chooses "{entry}", which {remark}.'
            for entry, remark in choices.remarks.items()
            if entry in choices.taken or entry not in earlier
        ]

    def _end_game(self, error: BaseException | None) -> None:
        if self.session is None:
            self.verdict.fail_with(error)
            return
        with closing(self.session) as session:
            if error is None:
                self.verdict.note_going_on()
            self.verdict.take_failure(session)
            if error is None and self._checks and self.is_a_test:
                self.verdict.conclude(session, self._checks)
            if error is None and (failure := started_over(self._save_notes, session)):
                self.verdict.fail(failure)
            if session.stopped:
                self.verdict.fail_with(StoppedByPerson())
            self.verdict.fail_with(error)
            if isinstance(error, Exception | None):
                session.finish()
                self.verdict.take_failure(session)
            self.write_learned_steps()
        if self.settings.blind_replay and self.verdict.diagnosis is None:
            self._check_by_blind_replay()

    def _check_by_blind_replay(self) -> None:
        from pytest_playtest.run.replay.blind_replay import Finding, check_by_blind_replay

        result = check_by_blind_replay(self.folder, self.settings, self.say)
        self.log.note("replay", result.text)
        if result.failure:
            self.verdict.fail(result.failure)
        elif result.finding is Finding.UNREPEATABLE:
            self.log.note("finding", result.text)

    def _close(self) -> None:
        ending = events.Ended(
            stop=self.verdict.stop,
            passed=self.verdict.diagnosis is None,
            gameplay_seconds=self.session.observation.gameplay_seconds if self.session else 0,
            wall_seconds=self.wall_seconds,
            diagnosis=self.verdict.diagnosis,
        )
        try:
            # These findings never fail a strict run, since `choices` may be set for a whole suite.
            for text in self._unmet_choices() if ending.passed else ():
                self.log.note("finding", text)
            self.log.write(ending)
            write_reports(self.record, self.folder, final=True)
        except SetupError as error:
            self.say(str(error))
        finally:
            self.log.close()
        note_own_files(self.folder)

    def _keep_record(self, event: events.Event) -> None:
        self.record.add(event)
        if isinstance(event, events.Acted):
            self._write_reports_if_due()

    def _pulse(self, elapsed: float, stage: str) -> None:
        self._write_reports_if_due()
        self.on_pulse(elapsed, stage)

    def _write_reports_if_due(self) -> None:
        if time.monotonic() - self._reported >= _REPORT_EVERY_SECONDS:
            write_reports(self.record, self.folder, final=False)
            self._reported = time.monotonic()
