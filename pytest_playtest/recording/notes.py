"""What the hooks note while they watch a play."""

from typing import Any, Literal

from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.observation import Position
from pytest_playtest.model.parts import Event, Node, Spot


class Movements(Frozen):
    """How one kind of node moved."""

    name: str
    script: str
    type: str
    collides: bool = False
    """Whether it, or a node under it, is a body or an area."""
    by_keys: dict[str, tuple[float, float, float, float, float]]
    """For each set of held keys: the looks in which it moved, and the sums of its steps to the
    right, of its steps down, of their lengths, and of only those parts that led down. Keys that
    were let go of a moment ago are followed by "coasting"."""
    after_clicks: tuple[float, float, float] = (0, 0, 0)
    """The looks in which it moved, its way toward the last click, and its whole way."""
    seconds: frozenset[int] = frozenset()
    """The game seconds in which it moved."""


class Note(Frozen):
    """A press, a release, a look at the game, or the sums of all movements.

    A look has only what changed since the look before.
    """

    kind: Literal["press", "release", "look", "movements"]
    frame: int

    key: str = ""
    input: Event = {}
    actions: tuple[str, ...] = ()
    spot: Spot | None = None
    """What is under the pointer."""
    focus: Node | None = None
    """The field or button that takes the key."""
    secret: str = ""

    fingerprint: str = ""
    scenes: tuple[str, ...] | None = None
    uids: tuple[str, ...] = ()
    place: Position | None = None
    near: tuple[Node, ...] | None = None
    went: tuple[str, ...] = ()
    words: dict[str, str | None] = {}
    """By role. None is a label or button that no longer shows."""
    labels: dict[str, Node] = {}
    """By role, those that have come to show."""
    has_pointed: bool = False
    """Whether they came just after the pointer moved."""
    variables: dict[str, tuple[Any, Any]] | None = None
    """None if they were not read."""
    picture: Node | None = None

    movements: tuple[Movements, ...] = ()
    presses: dict[str, Event] = {}
