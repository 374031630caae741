"""Plays a test that was started from the TEST window, and stores how far it got."""

import re
import time
from collections.abc import Callable
from contextlib import suppress

from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.dev import history
from pytest_playtest.engine.session import StoppedByPerson
from pytest_playtest.run.bot import Bot
from pytest_playtest.run.checkpoints.store import copy_saves, write_checkpoint
from pytest_playtest.run.game import Game
from pytest_playtest.run.playthrough import Playthrough

_SETTLING_SECONDS = 30


def play_test(run: Playthrough, *, resume: bool, on_launch: Callable[[], None]) -> None:
    """Play towards an ending. If the test stops earlier, the bot tries to save the game."""
    profile, earlier_actions = run.new_profile(), 0
    if resume:
        saved = history.last_tests(run.settings)[1]
        if saved is None:
            raise SetupError("The last test's save is gone or damaged. Start a new test.")
        copy_saves(saved.profile, profile.path)
        run.resumes, earlier_actions = saved.checkpoint, saved.progress.actions
    game = run.launch(profile)
    on_launch()
    bot = checkpoint = None
    with suppress(PlaythroughFailed):  # The failure is already recorded in the run.
        bot = run.new_bot(game)
        _play(run, bot, game)
    stages = [*(run.resumes.stages if run.resumes else ()), *run.record.summary().stages]
    percent = history.percent_of(stages, game.story)
    if bot and percent != 100:
        with suppress(StoppedByPerson):
            checkpoint = run.save(profile, _SETTLING_SECONDS)
    summary, now = run.finish(), game.observation
    if checkpoint:
        checkpoint = write_checkpoint(run.folder / history.SAVE_RECORD, profile.path, checkpoint)
        # A game that the bot could not save may have saved by itself, once play had begun.
        if not checkpoint.by_the_bot and not (checkpoint.files and now.position):
            (run.folder / history.SAVE_RECORD).unlink()
    progress = history.Progress(
        game=run.settings.game,
        ended=time.time(),
        stop=summary.stop,
        stage=now.stage,
        chapter=now.chapter,
        percent=percent,
        actions=earlier_actions + summary.decisions,
    )
    history.write_progress(run.folder, progress)


def _play(run: Playthrough, bot: Bot, game: Game) -> None:
    endings, adapter = game.story.endings or game.story.stages[-1:], run.settings.adapter
    if endings or (adapter and re.search(rb"(?m)^func goals\b", adapter.read_bytes())):
        bot.until(lambda _: any(ending in run.record.stages for ending in endings), "an ending")
    else:
        bot.explore(run.settings.duration)
