"""What a step changed, and where it left the story.

The hooks measure noise, as what also changes while nobody acts, and leave it out of the variables
that they report. So all that is here is somebody's doing.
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
"""Values by name, each before and after."""


class Effect(Frozen):
    """Each pair is (before, after), or None where nothing changed."""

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
    """Like `came`, the ids of things."""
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
        """From the observations round a step, and what the hooks saw during it."""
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
        """All of it that has a value before and after."""
        pairs = {"stage": self.stage, "area": self.area}
        return {name: pair for name, pair in pairs.items() if pair} | self.items | self.variables


def differences(before: Mapping[str, Any], after: Mapping[str, Any], absent: Any = None) -> Changes:
    """The values that are not the same in both."""
    pairs = {
        name: (before.get(name, absent), after.get(name, absent)) for name in {**before, **after}
    }
    return {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}


def state_key(seen: Observation, world: str) -> str:
    """Stands for the story's state. `world` stands for the variables, and the things that are gone.

    The player's position, meters and the clock are left out, since they change on the way to
    anything.
    """
    line = seen.text if seen.mode is Mode.DIALOGUE else ""
    told = [seen.stage, seen.quest, seen.area, seen.mode, seen.items, seen.hand, line]
    state = json.dumps(
        [*told, [without_digits(o.label) for o in seen.usable], world], sort_keys=True
    )
    return hashlib.sha256(state.encode()).hexdigest()[:12]


def _pair(before: T, after: T) -> tuple[T, T] | None:
    return None if before == after else (before, after)


def _words(seen: Observation) -> set[str]:
    return set(without_digits(seen.text).split("\n")) - {""}


def _labels(seen: Observation) -> list[tuple[str, bool]]:
    return [(option.label, option.disabled) for option in seen.options]
