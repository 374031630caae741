"""A pytest plugin whose bot plays Godot 4 games by real input.

The public names load on first use, since pytest imports this package in every project.
PYTEST_DONT_REWRITE
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.imports import importing

if TYPE_CHECKING:
    from pytest_playtest.agent.memory.memory import Memory
    from pytest_playtest.core.coverage import Coverage
    from pytest_playtest.core.decisions import Action, Decision
    from pytest_playtest.core.observation import Mode, Observation
    from pytest_playtest.core.summary import Summary
    from pytest_playtest.engine.profile import Profile
    from pytest_playtest.run.bot import Bot
    from pytest_playtest.run.game import Expectation, Game, expect

__all__ = [
    "Action",
    "Bot",
    "Coverage",
    "Decision",
    "Expectation",
    "Game",
    "Memory",
    "Mode",
    "Observation",
    "PlaythroughFailed",
    "Profile",
    "SetupError",
    "Summary",
    "expect",
]

_MODULES = {
    "Action": "core.decisions",
    "Bot": "run.bot",
    "Coverage": "core.coverage",
    "Decision": "core.decisions",
    "Expectation": "run.game",
    "Game": "run.game",
    "Memory": "agent.memory.memory",
    "Mode": "core.observation",
    "Observation": "core.observation",
    "Profile": "engine.profile",
    "Summary": "core.summary",
    "expect": "run.game",
}


@importing()
def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
