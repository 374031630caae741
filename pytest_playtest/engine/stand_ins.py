"""Tells the hooks' stand-ins which of the costlier ones a game needs."""

from typing import Any

from pytest_playtest.engine.project.private_copy import PlayableCopy

_WORDS = ("get_playback_position", "is_on_screen", "frame_pre_draw")
# The engine reads this before any script runs, and rounds it up to one thread.
_ONE_BACKGROUND_THREAD = {"threading/worker_pool/low_priority_thread_ratio": "0.0"}


def prepare_stand_ins(copy: PlayableCopy) -> dict[str, Any]:
    """Get the run's copy of the game ready for them, and return their part of the hooks' config."""
    # A game's own long background task would keep that one thread from its loads.
    holds_loads = copy.mentions("load_threaded_request") and not copy.mentions("WorkerThreadPool")
    if holds_loads:
        copy.override(_ONE_BACKGROUND_THREAD)
    return {"mentions": list(filter(copy.mentions, _WORDS)), "holds_loads": holds_loads}
