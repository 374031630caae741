"""Adds to a failure what this machine may have had to do with it."""

from dataclasses import replace

from pytest_playtest.core.failure import Category, Failure, Stop
from pytest_playtest.engine.display import NO_POINTER
from pytest_playtest.engine.install.finder import version_difference
from pytest_playtest.engine.launch import Live


def with_the_machine_in_mind(failure: Failure, live: Live) -> Failure:
    """Names an engine of another version, and blames no game that the bot could not turn in."""
    if live.display.lacks_pointer and failure.stop in (Stop.BLOCKED, Stop.DURATION):
        failure = failure.adding(("unsure", f"the game {NO_POINTER}"))
        if failure.category is Category.STORY:
            failure = replace(failure, category=Category.STUCK)
    if difference := version_difference(live.project, live.engine):
        failure = failure.adding(("godot", f"the game was {difference}"))
    return failure
