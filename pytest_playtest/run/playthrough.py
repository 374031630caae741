"""A run with all that its options ask for: a checkpoint, cross-checks and a blind replay."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pytest_playtest.assist import check_keys
from pytest_playtest.core import events
from pytest_playtest.core.coverage import Coverage
from pytest_playtest.core.failure import Failure
from pytest_playtest.core.settings import Settings
from pytest_playtest.engine.cache import Say
from pytest_playtest.engine.profile import Profile
from pytest_playtest.run import side_runs, styles
from pytest_playtest.run.game import Game
from pytest_playtest.run.loop import Loop
from pytest_playtest.run.own_files import note_own_files
from pytest_playtest.run.own_variables import refuse_our_secrets
from pytest_playtest.run.plain_run import PlainRun
from pytest_playtest.run.replay.fairness import Finding, prove_fair
from pytest_playtest.run.strictness import strict_failure


class Playthrough(PlainRun):
    """What a test, a command or the TEST window starts. It knows nothing of pytest."""

    def __init__(self, settings: Settings, name: str, *, say: Say, again: str = "") -> None:
        refuse_our_secrets(settings)  # Before the settings are logged.
        super().__init__(settings, name, say=say, again=again)
        self._going_back: Callable[[Callable[[Loop], object], int], bool] | None = None

    def launch(self, profile: Profile) -> Game:
        """Start the game, from a checkpoint if one is asked for, and wait for its first frame."""
        __tracebackhide__ = True
        check_keys(self.settings)
        self.verdict.cross_check = self._cross_check
        if self.settings.start_at and self.resumes is None:
            side_runs.take_checkpoint(self, profile)
        return super().launch(profile)

    def _cover(self, *arguments: Any) -> Coverage:
        __tracebackhide__ = True
        from pytest_playtest.run.search.covering import cover
        from pytest_playtest.run.search.last_screens import Declared

        game_seconds, wall_seconds, *stages = arguments
        return cover(self, game_seconds, wall_seconds, Declared(*stages))

    def _go_back(self, is_done: Callable[[Loop], object], since: int) -> bool:
        from pytest_playtest.run.search.going_back import GoingBack

        self._going_back = self._going_back or GoingBack(self)
        return self._going_back(is_done, since)

    def _end_game(self, error: BaseException | None) -> None:
        super()._end_game(error)
        if self.session and self.settings.blind_replay and self.verdict.diagnosis is None:
            proof = prove_fair(self.folder, self.settings, self.say)
            self.log.write(events.Noted(topic="replay", text=proof.text))
            if proof.failure:
                self.verdict.fail(proof.failure)
            elif proof.finding is Finding.UNREPEATABLE:
                self.log.write(events.Noted(topic="finding", text=proof.text))
        is_judged = self.settings.strict and error is None
        if is_judged and (failure := strict_failure(self.record.summary())):
            self.verdict.fail(failure)

    def _close(self) -> None:
        super()._close()
        note_own_files(self.folder)

    def _cross_check(self, stage: str, failure: Failure) -> Failure:
        start_at, rerun = self.settings.start_at, partial(side_runs.rerun, self, stage)
        if start_at and self.saves and rerun({"start_at": ""}):
            opening = f'the story goes on from a new game, but not from "{start_at}" loaded. '
            blocked = [
                ("then" if name == "cause" else name, text)
                for name, text in failure.lines
                if name not in ("unsure", "cure")
            ]
            return self.saves.mismatch(opening + "Loading does not restore", *blocked)
        if self.loop is None:
            return failure
        return styles.cross_check(failure, self.settings, self.loop.history, rerun)
