"""One run, from making its folder to writing its reports. It knows nothing of pytest."""

import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pytest_playtest import events, styles
from pytest_playtest.bot import Bot
from pytest_playtest.checkpoints.cache import fetch_checkpoint
from pytest_playtest.checkpoints.saving import NO_WAY_TO_SAVE, Saves
from pytest_playtest.checkpoints.state import State
from pytest_playtest.checkpoints.store import Checkpoint, copy_saves, digests_of
from pytest_playtest.dev.status import PanelStatus
from pytest_playtest.errors import PlaythroughFailed, SetupError
from pytest_playtest.game import Game
from pytest_playtest.godot.cache import Say
from pytest_playtest.godot.launch import launch
from pytest_playtest.godot.lockstep import Lockstep, StoppedByPerson
from pytest_playtest.godot.mishaps import Mishap
from pytest_playtest.godot.profile import Profile
from pytest_playtest.ladder import check_keys
from pytest_playtest.log import EventLog
from pytest_playtest.model import Category, Frozen, Mode, Stop, Summary
from pytest_playtest.pilot import Pilot
from pytest_playtest.policy.memory import Memory, Rule
from pytest_playtest.replay.fairness import prove_fair
from pytest_playtest.replay.recording import start_recording
from pytest_playtest.report import RunRecord, write_reports
from pytest_playtest.report.writer import prepare_reports
from pytest_playtest.run_folder import new_run_folder
from pytest_playtest.settings import Settings
from pytest_playtest.verdict import Verdict

PROFILE_FOLDER = "perfil"

_REPORT_EVERY_SECONDS = 30
_LONGEST_MESSAGE = 1000
_SETTLING_SECONDS = 180
_UNSEEN_AND_FREE = {
    "display": "headless",
    "pace": "fast",
    "blind_replay": False,
    "mode": "robot",
    "assist": (),
    "promote": False,
}
_BY_HAND = Mishap(
    Stop.USER_STOP, Category.SETUP, "ended by hand", ("cause", "the person who watched ended it")
)


@cache
def _prepare_while_the_engine_starts() -> None:
    for model in (*Frozen.__subclasses__(), *events.KINDS.values()):
        model.model_rebuild()
    prepare_reports()


class Playthrough:
    """A run and its folder. Call `finish` however it ends."""

    def __init__(self, settings: Settings, name: str, *, say: Say, again: str = "") -> None:
        started = datetime.now(UTC)
        self.settings = settings
        self.folder = new_run_folder(settings.output, name, started)
        self.log = EventLog(self.folder)
        self.record = RunRecord()
        self.on_pulse: Callable[[float, str], None] = lambda _elapsed, _stage: None
        self.hooks: dict[str, Any] = {}
        """More config for the hooks of the next launch."""
        self.rules: Sequence[Rule] = ()
        """The game's own. A checkpoint is played for with those that are set at the launch."""
        self.resumes: Checkpoint | None = None
        """The save in the profile, which the bot loads before it plays."""
        self._say = say
        self._again = again
        self._saves: Saves | None = None
        self._verdict = Verdict(settings, self.log, again)
        self._verdict.cross_check = self._cross_check
        self._running = ExitStack()
        self._game: Lockstep | None = None
        self._pilot: Pilot | None = None
        self._has_saves = False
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
        return self._game.wall_seconds if self._game else 0

    def new_profile(self) -> Profile:
        """The run's own empty profile."""
        (self.folder / PROFILE_FOLDER).mkdir(exist_ok=True)
        return Profile(self.folder / PROFILE_FOLDER)

    def launch(self, profile: Profile) -> Game:
        """Start the game, and wait for its first frame."""
        __tracebackhide__ = True
        check_keys(self.settings)
        if self.settings.start_at and self.resumes is None:
            self._fetch_checkpoint(profile)
        self._has_saves = any(path.is_file() for path in profile.path.rglob("*"))
        hooks = start_recording(self.folder, profile, thorough=self.settings.blind_replay)
        live = launch(self.settings, profile, self.folder, say=self._say, hooks=hooks | self.hooks)
        game = Lockstep(self._running.enter_context(live), self.settings, self.log)
        self._game = self._verdict.game = game
        game.on_pulse = self._pulse
        if self.settings.display == "window":
            self.log.listen(PanelStatus(game, self.settings).follow)
        _prepare_while_the_engine_starts()
        game.start()
        return Game(game)

    def new_bot(self, _game: Game, rules: Sequence[Rule] = ()) -> Bot:
        """The bot for the game that was launched, with a game's own rules before the usual ones."""
        __tracebackhide__ = True
        if self._game is None:
            raise SetupError("An override of the `game` fixture must return the plugin's own game.")
        self.rules = rules
        self._saves = Saves(self._game, self.settings, self.log, rules)
        if self.resumes and (mishap := self._saves.load(self.resumes)):
            # With Continue, a person would rather play on from whatever was loaded.
            if self.settings.start_at or not self._saves.lost.certain:
                raise PlaythroughFailed(self._verdict.fail(mishap).text)
            self.log.write(
                events.Noted(topic="finding", text=f"With Continue, {mishap.lines[0][1]}")
            )
        self._pilot = Pilot(self._game, self.settings, self.log, self._verdict, rules)
        self._pilot.watch.from_the_start = not self._has_saves
        return Bot(self._pilot, self._summary_so_far)

    def save(self, profile: Profile, seconds: float, start: State | None = None) -> Checkpoint:
        """Have the bot save the game, within about so many game seconds."""
        if self._saves is None:
            raise SetupError("There is no bot to save the game yet.")
        return self._saves.save(profile.path, start or State(), seconds)

    def fail(self, mishap: Mishap) -> None:
        """Fail the run for a reason found outside it, unless it has failed already."""
        self._verdict.fail(mishap)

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

    def _end_game(self, error: BaseException | None) -> None:
        game = self._game
        with self._running:
            if game and game.mishap and game.mishap.stop is not Stop.GAME_QUIT:
                self._verdict.fail(game.mishap)
            if game and game.stopped:
                self._verdict.fail(_BY_HAND)
            self._judge(error)
            if game and isinstance(error, Exception | None):
                game.finish()
                if game.mishap and game.mishap.stop is not Stop.GAME_QUIT:
                    self._verdict.fail(game.mishap)
            if self._pilot:
                self._pilot.ladder.close()
        if game and self.settings.blind_replay and self._verdict.diagnosis is None:
            self._replay_blind()

    def _replay_blind(self) -> None:
        proof = prove_fair(self.folder, self.settings, self._say)
        self.log.write(events.Noted(topic="replay", text=proof.text))
        if proof.mishap:
            self._verdict.fail(proof.mishap)

    def _judge(self, error: BaseException | None) -> None:
        if error is None:
            return
        words = ("cause", str(error)[:_LONGEST_MESSAGE] or type(error).__name__)
        if isinstance(error, KeyboardInterrupt | SystemExit):
            cause = ("cause", "the run was interrupted")
            mishap = Mishap(Stop.USER_STOP, Category.SETUP, "interrupted", cause)
        elif isinstance(error, StoppedByPerson):
            mishap = _BY_HAND
        elif isinstance(error, SetupError):
            mishap = Mishap(Stop.SETUP_ERROR, Category.SETUP, "set-up", words)
        else:
            mishap = Mishap(Stop.CHECK_FAILED, Category.STORY, "the test's own check", words)
        self._verdict.fail(mishap)

    def _close(self) -> None:
        game, verdict = self._game, self._verdict
        closing = events.Ended(
            stop=verdict.stop,
            passed=verdict.diagnosis is None,
            gameplay_seconds=game.observation.gameplay_seconds if game else 0,
            wall_seconds=round(game.wall_seconds, 3) if game else 0,
            diagnosis=verdict.diagnosis,
        )
        try:
            self.log.write(closing)
            write_reports(self.record, self.folder, final=True)
        except SetupError as error:
            self._say(str(error))
        finally:
            self.log.close()

    def _summary_so_far(self) -> Summary:
        game = self._game
        now = {"stop": self._verdict.stop.value, "passed": self._verdict.diagnosis is None}
        wall = {"wall_seconds": round(game.wall_seconds, 3)} if game else {}
        return self.record.summary().model_copy(update=now | wall)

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

    def _cross_check(self, stage: str, mishap: Mishap, memory: Memory) -> Mishap:
        saves = self._saves
        if self.settings.start_at and saves and self._rerun(stage, {"start_at": ""}) is not None:
            opening = f'the story goes on from a new game, but not from "{self.settings.start_at}"'
            opening += " loaded. Loading does not restore"
            blocked = [("then" if name == "cause" else name, text) for name, text in mishap.lines]
            return saves.mismatch(opening, *blocked)
        return styles.cross_check(mishap, memory, lambda changes: self._rerun(stage, changes))

    def _rerun(self, stage: str, changes: dict[str, Any]) -> Memory | None:
        """Play to a stage again, unseen and for free, leaving nothing behind."""
        with tempfile.TemporaryDirectory(prefix="playtest-") as output:
            other = self._another("rerun", {"output": Path(output)} | changes)
            other._verdict.cross_check = lambda _stage, mishap, _memory: mishap
            try:
                with suppress(PlaythroughFailed):
                    other.new_bot(other.launch(other.new_profile()), self.rules).reach(stage)
            finally:
                passed = other.finish().passed
            return other._pilot.memory if passed and other._pilot else None

    def _another(self, name: str, changes: dict[str, Any]) -> "Playthrough":
        settings = self.settings.model_copy(update=_UNSEEN_AND_FREE | changes)
        other = Playthrough(settings, name, say=self._say, again=self._again)
        other.rules = self.rules
        other.on_pulse = self.on_pulse
        return other

    def _fetch_checkpoint(self, profile: Profile) -> None:
        __tracebackhide__ = True
        self.resumes, origin = fetch_checkpoint(
            self.settings, self.rules, profile.path, lambda: self._play_for(profile), self._say
        )
        self.log.write(events.Noted(topic="checkpoint", text=origin))

    def _play_for(self, profile: Profile) -> tuple[Checkpoint, Path]:
        """Make this run's checkpoint, in a run of its own inside this one's folder."""
        __tracebackhide__ = True
        stage = self.settings.start_at
        other = self._another(stage, {"start_at": "", "output": self.folder / "checkpoint"})
        own = other.new_profile()
        copy_saves(profile.path, own.path)
        try:
            checkpoint = other._reach_and_save(stage, own)
        except PlaythroughFailed as failure:
            other.finish(failure)
        except BaseException as error:
            other.finish(error)
            raise
        other.finish()
        if diagnosis := other._verdict.diagnosis:
            self._verdict.stop, self._verdict.diagnosis = other._verdict.stop, diagnosis
            raise PlaythroughFailed(diagnosis.text)
        if not checkpoint.by_the_bot and digests_of(own.path) == digests_of(profile.path):
            raise SetupError(
                f'start_at needs a save, but the bot found no way to make one at "{stage}". If the '
                f"game can be saved there, {NO_WAY_TO_SAVE}. See {other.folder}."
            )
        return checkpoint, own.path

    def _reach_and_save(self, stage: str, profile: Profile) -> Checkpoint:
        __tracebackhide__ = True
        bot = self.new_bot(self.launch(profile), self.rules)
        game = self._game
        assert game is not None
        self._verdict.check_stage(stage)
        bot.until(lambda now: now.mode is Mode.WORLD or stage in game.stages, f'"{stage}"')
        start = State.of(game)
        bot.reach(stage)
        return self.save(profile, _SETTLING_SECONDS, start)
