"""Fresh plays of a run's game, beside that run."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from typing import Any

from pytest_playtest.agent.beliefs.beliefs import Beliefs
from pytest_playtest.run.checkpoints.cache import UNSEEN_AND_FREE
from pytest_playtest.run.loop import Loop
from pytest_playtest.run.plain_run import PROFILE_FOLDER, PlainRun
from pytest_playtest.run.replay.playback import scratch_folder


@contextmanager
def fresh_play(run: PlainRun, beliefs: Beliefs | None = None, **changes: Any) -> Iterator[Loop]:
    """Headless, from the profile that the run began with. It leaves nothing behind."""
    assert run.session is not None
    with scratch_folder() as folder:
        own = UNSEEN_AND_FREE | {"output": folder, "walkthrough": None} | changes
        other = PlainRun(run.settings.model_copy(update=own), "search", say=lambda _: None)
        other.beliefs = deepcopy(beliefs or other.beliefs)
        try:
            other.launch(run.session.recording.restore_profile(other.folder / PROFILE_FOLDER))
            assert other.session is not None
            yield Loop(other.session, other.beliefs, other.settings, other.log, run.rules)
        finally:
            other.abandon()
