"""One run, from making its folder to writing its reports."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from pytest_playtest.agent.beliefs.beliefs import Beliefs
from pytest_playtest.core import events
from pytest_playtest.core.environment import refuse_our_secrets
from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.failure import Failure
from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.log import EventLog
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.summary import Summary
from pytest_playtest.engine.cache import Say
from pytest_playtest.engine.profile import Profile
from pytest_playtest.engine.project.project import Project
from pytest_playtest.engine.session import Session, StoppedByPerson
from pytest_playtest.model.steps import Verb, Walkthrough
from pytest_playtest.report import RunRecord, write_reports
from pytest_playtest.report.writer import prepare_reports
from pytest_playtest.run.bot import Bot
from pytest_playtest.run.calls import Call
from pytest_playtest.run.checkpoints.given_saves import SaveNotes, add_saves, copy_in, started_over
from pytest_playtest.run.checkpoints.state import State
from pytest_playtest.run.checkpoints.store import Checkpoint, holds_a_save
from pytest_playtest.run.folders import new_run_folder
from pytest_playtest.run.frame_rate import add_frame_rate
from pytest_playtest.run.game import Game
from pytest_playtest.run.loop import Loop
from pytest_playtest.run.own_files import note_own_files
from pytest_playtest.run.panel import PanelStatus
from pytest_playtest.run.scripted_steps import ScriptedSteps
from pytest_playtest.run.story_checks import StoryChecks
from pytest_playtest.run.verdict import CrossCheck, Verdict
from pytest_playtest.walkthroughs import files

if TYPE_CHECKING:
    from pytest_playtest.agent.chooser import Rule
    from pytest_playtest.run.checkpoints.saving import Saves

PROFILE_FOLDER = "perfil"

_REPORT_EVERY_SECONDS = 30


@cache
def _prepare_while_the_engine_starts() -> None:
    for model in (*Frozen.__subclasses__(), *events.KINDS.values()):
        model.model_rebuild()
    prepare_reports()


class Playthrough:
    """What a test, a command or the TEST window starts. Call `finish` however it ends.

    What only some runs need is imported late, so that a recorded test starts quickly.
    """

    def __init__(self, settings: Settings, name: str, *, say: Say, again: str = "") -> None:
        refuse_our_secrets(settings)  # Before the settings are logged.
        started = datetime.now(UTC)
        self.settings = settings
        self.folder = new_run_folder(settings.output, name, started)
        self.log = EventLog(self.folder)
        self.record = RunRecord()
        self.verdict = Verdict(settings, self.log, again, self._is_loading, self._unmet_choices)
        self.verdict.add_conditions = self._add_conditions
        self.calls: list[Call] = []
        """Those by which the test has played so far."""
        self.beliefs = Beliefs()
        self.say = say
        self.again = again
        self.on_pulse: Callable[[float, str], None] = lambda _elapsed, _stage: None
        self.hooks: dict[str, Any] = {}
        """More config for the hooks of the next launch."""
        self.rules: Sequence[Rule] = ()
        """The game's own. A checkpoint is played for with those that are set at the launch."""
        self.resumes: Checkpoint | None = None
        """The save in the profile, which the bot loads before it plays."""
        self.is_a_test = False
        """Whether it is expected to show something about the game."""
        self.session: Session | None = None
        self.loop: Loop | None = None
        self.is_a_new_game = True
        self.walkthrough: Walkthrough | None = None
        self.cross_check: CrossCheck | None = self._cross_check
        """None for a run that itself serves another."""
        self.write_what_was_learnt: Callable[[], None] = lambda: None
        """The bot sets it. It is called once the game has ended."""
        self.scripted: ScriptedSteps | None = None
        """The bot sets it. Ask for `steps`."""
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
        """Since the game's launch."""
        return round(self.session.wall_seconds, 3) if self.session else 0

    @property
    def steps(self) -> ScriptedSteps:
        """Plays single lines in the launched game. A test need not have asked for the bot."""
        __tracebackhide__ = True
        self.new_bot(None, self.rules)
        assert self.scripted is not None
        return self.scripted

    def new_profile(self) -> Profile:
        """The run's own profile, which is empty but for the option `saves`."""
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
        self._has_a_save = holds_a_save(profile.path)
        if settings.walkthrough:
            self.walkthrough = files.load(settings.walkthrough)
            self.verdict.milestones = self.walkthrough.milestones
            # A milestone is passed wherever the game is, so it tells nothing of the loading.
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
        _prepare_while_the_engine_starts()
        session.start()
        return Game(self, session)

    def new_bot(self, _game: Game | None, rules: Sequence["Rule"] = ()) -> Bot:
        """The bot for the game that was launched, with a game's own rules before the usual ones."""
        __tracebackhide__ = True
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

    def save(self, profile: Profile, seconds: float, start: State | None = None) -> Checkpoint:
        """Have the bot save the game, within about so many game seconds."""
        return self._saving().save(profile.path, start or State(), seconds)

    def summary_so_far(self) -> Summary:
        """As if the run ended now."""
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

    def _saving(self) -> "Saves":
        from pytest_playtest.run.checkpoints.saving import Saves

        if self.loop is None:
            raise SetupError("There is no bot to save the game yet.")
        self.loop.look_closely()
        self._saves = self._saves or Saves(self.loop)
        return self._saves

    def _load(self, checkpoint: Checkpoint) -> None:
        __tracebackhide__ = True
        if failure := self._saving().load(checkpoint):
            # With Continue, a person would rather play on from whatever was loaded.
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
        failure = add_frame_rate(failure, self.settings.fps, session.live.project)
        if not (self.settings.export and self.cross_check):
            return failure
        from pytest_playtest.run.unexported import compare_with_unexported

        return compare_with_unexported(self, failure)

    def _cross_check(self, stage: str, failure: Failure) -> Failure:
        from pytest_playtest.run.cross_check import cross_check

        return cross_check(self, stage, failure, self._saves)

    def _unmet_choices(self) -> list[str]:
        # `cover` makes its choices in plays of its own.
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
            self.write_what_was_learnt()
        if self.settings.blind_replay and self.verdict.diagnosis is None:
            self._prove_fair()

    def _prove_fair(self) -> None:
        from pytest_playtest.run.replay.fairness import Finding, prove_fair

        proof = prove_fair(self.folder, self.settings, self.say)
        self.log.note("replay", proof.text)
        if proof.failure:
            self.verdict.fail(proof.failure)
        elif proof.finding is Finding.UNREPEATABLE:
            self.log.note("finding", proof.text)

    def _close(self) -> None:
        ending = events.Ended(
            stop=self.verdict.stop,
            passed=self.verdict.diagnosis is None,
            gameplay_seconds=self.session.observation.gameplay_seconds if self.session else 0,
            wall_seconds=self.wall_seconds,
            diagnosis=self.verdict.diagnosis,
        )
        try:
            # These come too late to fail a strict run, since `choices` may be a whole suite's.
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
            self._report_now_and_then()

    def _pulse(self, elapsed: float, stage: str) -> None:
        self._report_now_and_then()
        self.on_pulse(elapsed, stage)

    def _report_now_and_then(self) -> None:
        if time.monotonic() - self._reported >= _REPORT_EVERY_SECONDS:
            write_reports(self.record, self.folder, final=False)
            self._reported = time.monotonic()
