"""Runs that only serve to find something out, and leave nothing behind."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pytest_playtest.core.settings import Settings
from pytest_playtest.engine.cache import Say
from pytest_playtest.run.checkpoints.cache import UNSEEN_AND_FREE
from pytest_playtest.run.plain_run import PlainRun
from pytest_playtest.run.replay.playback import scratch_folder

_PLAIN = {"start_at": "", "strict": False, "walkthrough": None}


@contextmanager
def scratch_run(settings: Settings, say: Say, **changes: Any) -> Iterator[PlainRun]:
    """A run that has yet to be launched. It is headless, and asks no model."""
    with scratch_folder() as folder:
        own = settings.model_copy(update=UNSEEN_AND_FREE | _PLAIN | {"output": folder} | changes)
        run = PlainRun(own, "scratch", say=say)
        try:
            yield run
        finally:
            run.abandon()
