"""Adds to a failure that the game was played at another frame rate than the usual one."""

from pytest_playtest.core.failure import Category, Failure
from pytest_playtest.core.observation import FPS
from pytest_playtest.engine.project.project import Project


def add_frame_rate(failure: Failure, fps: int, project: Project) -> Failure:
    """A game is not blamed for a rate that its own settings keep its players from."""
    if fps == FPS or failure.category is Category.SETUP:
        return failure
    told = f"{fps} frames a second; if it passes with --playtest-fps {FPS}, the rate is the cause"
    failure = failure.adding(("rate", told))
    limit = project.setting("application/run/max_fps") or ""
    if limit.isdecimal() and 0 < int(limit) < fps:
        return failure.doubted(f"the game's max_fps keeps players to {limit} frames a second")
    return failure
