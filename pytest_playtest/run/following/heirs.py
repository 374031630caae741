"""Watches what the variables and nodes that a game no longer has may have become."""

from collections.abc import Callable, Collection
from typing import Any

from pytest_playtest.core.beats import Findings


class Heirs:
    """Only one that changes during the step can be what the step used to change."""

    def __init__(self, first: Findings) -> None:
        self.were: dict[str, Any] = {}
        """The value that each had when it was first seen."""
        self._became: dict[str, dict[str, list[Any]]] = {}
        for heirs in first.heirs.values():
            self.were |= heirs

    def see(self, now: Findings) -> None:
        """Take in a later look at the game."""
        for name, heirs in now.heirs.items():
            for heir, value in heirs.items():
                # A node of the same name may come into the level with its value already set.
                was = self.were.setdefault(heir, None if _has_only_moved(name, heir) else value)
                if value != was:
                    self._became.setdefault(name, {}).setdefault(heir, []).append(value)

    def only_one(self, name: str, fits: Callable[[Any, Any], bool], taken: Collection[str]) -> str:
        """Its new name, or "" if that is in doubt. `fits` is given a value and the one before."""
        fitting = [
            heir
            for heir, values in self._became.get(name, {}).items()
            if heir not in taken and any(fits(value, self.were[heir]) for value in values)
        ]
        best = [it for it in fitting if _has_only_moved(name, it)] or fitting
        return best[0] if len(best) == 1 else ""


def _has_only_moved(old: str, new: str) -> bool:
    return _without_parents(old) == _without_parents(new)


def _without_parents(name: str) -> tuple[str, str]:
    node, _, variable = name.removeprefix("$").partition(".")
    return node.rpartition("/")[2], variable
