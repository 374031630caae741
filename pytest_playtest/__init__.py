"""A pytest plugin whose bot plays Godot 4 games by real input.

The public names load on first use, since pytest imports this package in every project.
PYTEST_DONT_REWRITE
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pytest_playtest.errors import PlaythroughFailed, SetupError

if TYPE_CHECKING:
    from pytest_playtest.bot import Bot
    from pytest_playtest.game import Game
    from pytest_playtest.godot.profile import Profile
    from pytest_playtest.model import Action, Decision, Mode, Observation, Summary
    from pytest_playtest.policy.memory import Memory

__all__ = [
    "Action",
    "Bot",
    "Decision",
    "Game",
    "Memory",
    "Mode",
    "Observation",
    "PlaythroughFailed",
    "Profile",
    "SetupError",
    "Summary",
]

_HOMES = {"Bot": "bot", "Game": "game", "Memory": "policy.memory", "Profile": "godot.profile"}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'model')}"), name)
