"""One run, from making its folder to writing its reports. It starts no other run."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from typing import Any

from pytest_playtest.agent.beliefs.beliefs import Beliefs
from pytest_playtest.agent.chooser import Rule
from pytest_playtest.core import events
from pytest_playtest.core.coverage import Coverage
from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.failure import Category, Failure, Stop
from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.log import EventLog
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.summary import Summary
from pytest_playtest.engine.cache import Say
from pytest_playtest.engine.profile import Profile
from pytest_playtest.engine.session import Session, StoppedByPerson
from pytest_playtest.model.steps import Walkthrough
from pytest_playtest.report import RunRecord, write_reports
from pytest_playtest.report.writer import prepare_reports
from pytest_playtest.run.bot import Bot
from pytest_playtest.run.checkpoints.saving import Saves
from pytest_playtest.run.checkpoints.state import State
from pytest_playtest.run.checkpoints.store import Checkpoint, holds_a_save
from pytest_playtest.run.game import Game
from pytest_playtest.run.loop import Loop
from pytest_playtest.run.new_folder import new_run_folder
from pytest_playtest.run.panel import PanelStatus
from pytest_playtest.run.story_goals import StoryGoals
from pytest_playtest.run.verdict import Verdict
from pytest_playtest.walkthroughs import files

PROFILE_FOLDER = "perfil"

_REPORT_EVERY_SECONDS = 30
_LONGEST_MESSAGE = 1000
_BY_HAND = Failure.of(
    Stop.USER_STOP, Category.SETUP, "ended by hand", ("cause", "the person who watched ended it")
)


@cache
def _prepare_while_the_engine_starts() -> None:
    for model in (*Frozen.__subclasses__(), *events.KINDS.values()):
        model.model_rebuild()
    prepare_reports()


class PlainRun:
    """A run and its folder. Call `finish` however it ends."""

    def __init__(self, settings: Settings, name: str, *, say: Say, again: str = "") -> None:
        started = datetime.now(UTC)
        self.settings = settings
        self.folder = new_run_folder(settings.output, name, started)
        self.log = EventLog(self.folder)
        self.record = RunRecord()
        self.verdict = Verdict(settings, self.log, again)
        self.verdict.unmet_choices = self._unmet_choices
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
        self.saves: Saves | None = None
        self._goals: StoryGoals | None = None
        self._walkthrough: Walkthrough | None = None
        self._is_new_game = True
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

    def new_profile(self) -> Profile:
        """The run's own empty profile."""
        (self.folder / PROFILE_FOLDER).mkdir(exist_ok=True)
        return Profile(self.folder / PROFILE_FOLDER)

    def launch(self, profile: Profile) -> Game:
        """Start the game, and wait for its first frame."""
        __tracebackhide__ = True
        self._is_new_game = not any(path.is_file() for path in profile.path.rglob("*"))
        has_a_save = holds_a_save(profile.path)
        self.verdict.is_loading = lambda: (
            self.loop.memory.loading.is_due if self.loop else has_a_save
        )
        if self.settings.walkthrough:
            self._walkthrough = files.load(self.settings.walkthrough)
            self.verdict.milestones = self._walkthrough.milestones
        session = Session(
            self.settings, profile, self.log, self.beliefs, say=self.say, hooks=self.hooks
        )
        self.session = self.verdict.session = session
        session.on_pulse = self._pulse
        if self.settings.display == "window":
            self.log.listen(PanelStatus(session, self.settings).follow)
        _prepare_while_the_engine_starts()
        session.start()
        return Game(session)

    def new_bot(self, _game: Game, rules: Sequence[Rule] = ()) -> Bot:
        """The bot for the game that was launched, with a game's own rules before the usual ones."""
        __tracebackhide__ = True
        if self.session is None:
            raise SetupError("An override of the `game` fixture must return the plugin's own game.")
        self.rules = rules
        self.loop = Loop(self.session, self.beliefs, self.settings, self.log, rules)
        self.saves = Saves(self.loop, self.settings)
        if self.resumes and (failure := self.saves.load(self.resumes)):
            # With Continue, a person would rather play on from whatever was loaded.
            if self.settings.start_at or not self.saves.lost.certain:
                raise PlaythroughFailed(self.verdict.fail(failure).text)
            text = f"With Continue, {failure.lines[0][1]}"
            self.log.write(events.Noted(topic="finding", text=text))
        self._goals = StoryGoals(
            self.loop, self.settings, self.verdict, self._walkthrough, is_new_game=self._is_new_game
        )
        self._goals.go_back = self._go_back
        return Bot(self.loop, self._goals, self._summary_so_far, self._cover)

    def save(self, profile: Profile, seconds: float, start: State | None = None) -> Checkpoint:
        """Have the bot save the game, within about so many game seconds."""
        if self.saves is None:
            raise SetupError("There is no bot to save the game yet.")
        return self.saves.save(profile.path, start or State(), seconds)

    def finish(self, error: BaseException | None = None) -> Summary:
        """End the game and write the reports. `error` is what the test raised, if anything."""
        if not self._finished:
            self._finished = True
            try:
                self._end_game(error)
            except BaseException as interruption:
                self._judge(interruption)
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

    def _cover(self, *_arguments: Any) -> Coverage:
        raise SetupError("This run starts no other, so it cannot search.")

    def _go_back(self, is_done: Callable[[Loop], object], since: int) -> bool:
        return False

    def _unmet_choices(self) -> list[str]:
        # `cover` makes its choices in plays of its own.
        if self.loop is None or not self.loop.session.trace or self.record.coverage:
            return []
        earlier = self.resumes.choices if self.resumes else ()
        choices = self.loop.memory.choices
        return [
            f'The test chooses "{entry}", which {remark}.'
            for entry, remark in choices.remarks.items()
            if entry in choices.taken or entry not in earlier
        ]

    def _end_game(self, error: BaseException | None) -> None:
        if self.session is None:
            self._judge(error)
            return
        with closing(self.session) as session:
            if error is None:
                self.verdict.note_going_on()
            self._take_failure(session)
            if error is None and self._goals and self.is_a_test:
                self._goals.conclude()
            if session.stopped:
                self.verdict.fail(_BY_HAND)
            self._judge(error)
            if isinstance(error, Exception | None):
                session.finish()
                self._take_failure(session)
            if self._goals:
                self._goals.close()

    def _take_failure(self, session: Session) -> None:
        if session.failure and not session.failure.is_a_clean_quit:
            self.verdict.fail(session.failure)

    def _judge(self, error: BaseException | None) -> None:
        if error is None:
            return
        words = ("cause", str(error)[:_LONGEST_MESSAGE] or type(error).__name__)
        if isinstance(error, KeyboardInterrupt | SystemExit):
            cause = ("cause", "the run was interrupted")
            failure = Failure.of(Stop.USER_STOP, Category.SETUP, "interrupted", cause)
        elif isinstance(error, StoppedByPerson):
            failure = _BY_HAND
        elif isinstance(error, SetupError):
            failure = Failure.of(Stop.SETUP_ERROR, Category.SETUP, "set-up", words)
        else:
            kind, subject = "the test's own check", words[1].partition("\n")[0]
            failure = Failure.of(Stop.CHECK_FAILED, Category.STORY, kind, words, subject=subject)
        self.verdict.fail(failure)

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
                self.log.write(events.Noted(topic="finding", text=text))
            self.log.write(ending)
            write_reports(self.record, self.folder, final=True)
        except SetupError as error:
            self.say(str(error))
        finally:
            self.log.close()

    def _summary_so_far(self) -> Summary:
        now = {"stop": self.verdict.stop.value, "passed": self.verdict.diagnosis is None}
        return self.record.summary().model_copy(update=now | {"wall_seconds": self.wall_seconds})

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
