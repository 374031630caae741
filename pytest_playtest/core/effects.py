"""Works out what a step changed, and the key of the story's state after it.

Noise is whatever also changes while nobody acts. The hooks leave it out of the variables that they
report, so every change here was caused by an action.
"""

import hashlib
import json
from collections.abc import Mapping
from typing import Any, TypeVar

from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.observation import Mode, Observation, Position
from pytest_playtest.core.skills import Evidence
from pytest_playtest.core.text import without_digits

T = TypeVar("T")
Changes = dict[str, tuple[Any, Any]]
"""Values by name, each as (before, after)."""


class Effect(Frozen):
    """What a step changed. Each pair is (before, after), or None where nothing changed."""

    stage: tuple[str, str] | None = None
    area: tuple[str, str] | None = None
    mode: tuple[Mode, Mode] | None = None
    screen: bool = False
    """Whether other options, or other words, are on screen."""
    closed: bool = False
    """Whether words left the screen, and none came."""
    said: tuple[str, ...] = ()
    items: Changes = {}
    variables: Changes = {}
    came: tuple[str, ...] = ()
    went: tuple[str, ...] = ()
    """Like `came`, the ids of objects."""
    put_at: Position = ()
    """Where the game put the player, other than by walking."""

    @classmethod
    def between(
        cls,
        before: Observation,
        after: Observation,
        variables: Changes,
        said: tuple[str, ...],
        found: Evidence,
    ) -> "Effect":
        """Builds the effect from the observations around a step and what the hooks saw in it."""
        was, now = _words(before), _words(after)
        return cls(
            stage=_pair(before.stage, after.stage),
            area=_pair(before.area, after.area),
            mode=_pair(before.mode, after.mode),
            screen=was != now or _labels(before) != _labels(after),
            closed=now < was,
            said=said,
            items=differences(before.items, after.items, absent=0),
            variables=variables,
            came=found.came,
            went=found.went,
            put_at=found.put_at,
        )

    @property
    def is_visible(self) -> bool:
        """Whether a person would have seen something happen."""
        shown = (self.stage, self.area, self.mode, self.screen, self.said, self.items, self.put_at)
        return any((*shown, self.came, self.went))

    @property
    def changes(self) -> Changes:
        """The changes of stage, area, items and variables, by name."""
        pairs = {"stage": self.stage, "area": self.area}
        return {name: pair for name, pair in pairs.items() if pair} | self.items | self.variables


def differences(before: Mapping[str, Any], after: Mapping[str, Any], absent: Any = None) -> Changes:
    """Returns the values that differ between two mappings."""
    pairs = {it: (before.get(it, absent), after.get(it, absent)) for it in {**before, **after}}
    return {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}


def state_key(seen: Observation, world: str) -> str:
    """Returns a hash of the story's state. `world` is the hash in `Facts.world`.

    The player's position, meters and the clock are left out, since nearly every step changes them.
    """
    line = seen.text if seen.mode is Mode.DIALOGUE else ""
    story = [seen.stage, seen.quest, seen.area, seen.mode, seen.items, seen.hand, line]
    labels = [without_digits(option.label) for option in seen.usable]
    state = json.dumps([*story, labels, world], sort_keys=True)
    return hashlib.sha256(state.encode()).hexdigest()[:12]


def _pair(before: T, after: T) -> tuple[T, T] | None:
    return None if before == after else (before, after)


def _words(seen: Observation) -> set[str]:
    return set(without_digits(seen.text).split("\n")) - {""}


def _labels(seen: Observation) -> list[tuple[str, bool]]:
    return [(option.label, option.disabled) for option in seen.options]
