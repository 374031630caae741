"""The notes that the hooks send while they watch a play session.

A *look* is one sample of the game's state. A *role* names a label or button across its instances.
"""

from typing import Any, Literal

from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.observation import Position
from pytest_playtest.model.parts import Event, Node, Pointer


class Movements(Frozen):
    """Totals of how one kind of node moved, from which the player's avatar is identified."""

    name: str
    script: str
    type: str
    collides: bool = False
    """Whether it, or a node under it, is a body or an area."""
    by_keys: dict[str, tuple[float, float, float, float, float]]
    """Totals for each set of held keys. Keys that were just released end with "coasting".

    They are: the looks in which the node moved, its net movement to the right, its net movement
    down, the distance that it covered, and the sum of only its downward moves.
    """
    after_clicks: tuple[float, float, float] = (0, 0, 0)
    """The looks in which it moved, the distance toward the last click, and the whole distance."""
    seconds: frozenset[int] = frozenset()
    """The game seconds in which it moved."""


class Note(Frozen):
    """One note: a press, a release, a look (with only what changed), or the movement totals."""

    kind: Literal["press", "release", "look", "movements"]
    frame: int

    key: str = ""
    input: Event = {}
    actions: tuple[str, ...] = ()
    spot: Pointer | None = None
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
    """The new text of each role. None means that the label or button no longer shows."""
    labels: dict[str, Node] = {}
    """The labels and buttons that have appeared, by role."""
    has_pointed: bool = False
    """Whether those labels appeared just after the pointer moved."""
    variables: dict[str, tuple[Any, Any]] | None = None
    """The old and new value of each changed variable, or None if variables were not read."""
    picture: Node | None = None

    movements: tuple[Movements, ...] = ()
    presses: dict[str, Event] = {}
