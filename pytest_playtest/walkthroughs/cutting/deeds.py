"""A deed is a press or a walk, with all that came of it."""

from dataclasses import dataclass, field
from typing import Any

from pytest_playtest.core.beats import Beat, Landmark
from pytest_playtest.core.observation import Mode, Position
from pytest_playtest.walkthroughs.cutting.gestures import Gesture
from pytest_playtest.walkthroughs.cutting.traits import Traits


@dataclass
class Deed:
    """With no gesture, it is a walk or a wait at whose end something happened."""

    start: int
    end: int
    gesture: Gesture | None = None
    level: str = ""
    position: Position = ()
    """Where the player was."""
    beyond: Position = ()
    """Where a walk had got to a moment later."""
    spots: tuple[Landmark, ...] = ()
    track: list[Beat] = field(default_factory=list)
    """The looks since the deed before, while the player was on the way."""
    touched: list[Landmark] = field(default_factory=list)
    steering_key: Beat | None = None
    facing: Beat | None = None
    """The press of the direction that was held last before it."""
    later_key: Beat | None = None
    """The last key that was pressed at no button while the game held the controls."""
    times: int = 1
    last_input: int = 0
    reaction: int = 0
    """How many frames after its start anything first came of it."""
    delay: int = 0
    """The longest that an effect came after the last input."""

    changes: dict[str, tuple[Any, Any]] = field(default_factory=dict)
    led_to: str = ""
    went: dict[str, Landmark] = field(default_factory=dict)
    shown: dict[str, None] = field(default_factory=dict)
    """The things and labels that appeared, and stayed."""
    opened: Mode | None = None
    """The kind of screen that it first led to."""
    changed_the_screen: bool = False
    was_put: bool = False
    put_somewhere_new: bool = False
    marks: list[tuple[int, str]] = field(default_factory=list)
    is_marked_after_a_talk: bool = False
    at_the_mark: set[str] = field(default_factory=set)
    """The variables that changed along with a milestone."""

    @property
    def things(self) -> list[Landmark]:
        """What it may have been aimed at."""
        press = self.gesture.press if self.gesture else None
        return [*press.pointed, *press.things] if press else self.touched

    def add_changes(self, changes: dict[str, tuple[Any, Any]]) -> None:
        """Keep each variable's first and last value."""
        for name, (was, now) in changes.items():
            first = self.changes.pop(name, (was,))[0]
            if first != now:
                self.changes[name] = first, now


@dataclass
class Play:
    """All that one play came to."""

    traits: Traits
    deeds: list[Deed] = field(default_factory=list)
    page_keys: list[Beat] = field(default_factory=list)
    came: dict[tuple[str, str], list[str]] = field(default_factory=dict)
    """The ids of the things that came during play, by level and kind."""
    wanderers: set[str] = field(default_factory=set)
    """The ids of the things that were seen to move."""
    steps_by_keys: int = 0
    steps_by_clicks: int = 0

    def is_spawned(self, level: str, thing: Landmark) -> bool:
        """Whether it is one of many that the game makes, whose names say nothing."""
        came = self.came.get((level, thing.kind), [])
        return thing.is_a_copy and thing.id in came and len(came) > 1
