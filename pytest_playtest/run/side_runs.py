"""The runs that one run needs beside it: to make its checkpoint, and to cross-check a failure."""

import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from pytest_playtest.core import events
from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.observation import Mode
from pytest_playtest.engine.profile import Profile
from pytest_playtest.run.checkpoints.cache import UNSEEN_AND_FREE, fetch_checkpoint
from pytest_playtest.run.checkpoints.saving import NO_WAY_TO_SAVE
from pytest_playtest.run.checkpoints.state import State
from pytest_playtest.run.checkpoints.store import Checkpoint, copy_saves, digests_of
from pytest_playtest.run.loop import Loop
from pytest_playtest.run.plain_run import PlainRun

_SETTLING_SECONDS = 180


def take_checkpoint(run: PlainRun, profile: Profile) -> None:
    """Put the save for the run's `start_at` in its profile, playing for that if need be."""
    __tracebackhide__ = True
    make = partial(_play_for_checkpoint, run, profile)
    run.resumes, origin = fetch_checkpoint(run.settings, run.rules, profile.path, make, run.say)
    run.log.write(events.Noted(topic="checkpoint", text=origin))


def rerun(run: PlainRun, stage: str, changes: dict[str, Any]) -> Loop | None:
    """Play to a stage again with other settings, leaving nothing behind. None if that fails."""
    with tempfile.TemporaryDirectory(prefix="playtest-") as output:
        other = _beside(run, "rerun", {"output": Path(output)} | changes)
        try:
            with suppress(PlaythroughFailed):
                profile = other.new_profile()
                if other.settings.start_at:
                    take_checkpoint(other, profile)
                other.new_bot(other.launch(profile), run.rules).reach(stage)
        finally:
            passed = other.finish().passed
        return other.loop if passed else None


def _beside(run: PlainRun, name: str, changes: dict[str, Any]) -> PlainRun:
    settings = run.settings.model_copy(update=UNSEEN_AND_FREE | changes)
    other = PlainRun(settings, name, say=run.say, again=run.again)
    other.rules, other.on_pulse = run.rules, run.on_pulse
    return other


def _play_for_checkpoint(run: PlainRun, profile: Profile) -> tuple[Checkpoint, Path]:
    """In a run of its own, inside this one's folder."""
    __tracebackhide__ = True
    stage = run.settings.start_at
    other = _beside(run, stage, {"start_at": "", "output": run.folder / "checkpoint"})
    own = other.new_profile()
    copy_saves(profile.path, own.path)
    try:
        checkpoint = _reach_and_save(other, stage, own)
    except PlaythroughFailed as failure:
        other.finish(failure)
    except BaseException as error:
        other.finish(error)
        raise
    other.finish()
    if other.verdict.diagnosis:
        raise PlaythroughFailed(run.verdict.adopt(other.verdict.stop, other.verdict.diagnosis).text)
    if not checkpoint.by_the_bot and digests_of(own.path) == digests_of(profile.path):
        raise SetupError(
            f'start_at needs a save, but the bot found no way to make one at "{stage}". If the '
            f"game can be saved there, {NO_WAY_TO_SAVE}. See {other.folder}."
        )
    return checkpoint, own.path


def _reach_and_save(run: PlainRun, stage: str, profile: Profile) -> Checkpoint:
    __tracebackhide__ = True
    bot, session = run.new_bot(run.launch(profile), run.rules), run.session
    assert session is not None
    run.verdict.check_stage(stage)
    bot.until(lambda now: now.mode is Mode.WORLD or stage in session.stages, f'"{stage}"')
    start = State.of(session)
    bot.reach(stage)
    return run.save(profile, _SETTLING_SECONDS, start)
