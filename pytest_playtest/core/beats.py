"""What the hooks tell of play that is not the bot's, and of what a walkthrough names."""

from typing import Any, Literal

from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.observation import Mode, Option, Position


class Landmark(Frozen):
    """A node, with what it can be known by when its id has changed."""

    id: str
    kind: str = ""
    at: Position | None = None
    is_shown: bool = True
    is_a_copy: bool = False
    """Whether it is a scene that a script has put into the level."""


class Beat(Frozen):
    """A key that went down or up, a look that found something changed, or a milestone."""

    kind: Literal["press", "release", "look", "mark"]
    frame: int
    mode: Mode = Mode.WORLD
    position: Position | None = None
    steers: bool = False
    """Whether the key is one that moves the player; for a look, whether such a key just did."""
    things: tuple[Landmark, ...] = ()
    """What is at the player's hand at a press, or what the player has just walked into."""
    text: str = ""
    """The milestone's name, or what a text field holds after a key."""

    key: str = ""
    actions: tuple[str, ...] = ()
    is_double: bool = False
    options: tuple[Option, ...] = ()
    option: str = ""
    """The id of the one under the pointer, or with the focus."""
    page: str = ""
    """The words on screen."""
    pointed: tuple[Landmark, ...] = ()
    carried: tuple[Landmark, ...] = ()
    """At a release, the Control that was under the pointer at the press."""
    pointer: Position | None = None
    point: Position | None = None
    """Where the pointer is in a flat world."""

    changes: dict[str, tuple[Any, Any]] = {}
    level: str = ""
    screen: str = ""
    """Stands for the mode and the options, if they have changed."""
    is_put: bool = False
    went: tuple[Landmark, ...] = ()
    came: tuple[Landmark, ...] = ()
    shown: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    """Like `shown`, the ids of labels."""
    near: tuple[Landmark, ...] = ()
    """Things near the player that have moved."""
    spots: tuple[Landmark, ...] = ()
    """The marker that the player is at, if something changed there."""


class Lookup(Frozen):
    """A thing to find, and variables, nodes and scenes to tell of."""

    id: str = ""
    kind: str = ""
    at: Position = ()
    values: tuple[str, ...] = ()
    nodes: tuple[str, ...] = ()
    scenes: tuple[str, ...] = ()
    heirs_of: tuple[str, ...] = ()
    """Those of the variables and nodes to find heirs for, if they are missing."""


class Findings(Frozen):
    """The answer to a lookup. What the game no longer has is left out."""

    candidates: tuple[Landmark, ...] = ()
    values: dict[str, Any] = {}
    shown: dict[str, bool] = {}
    scenes: dict[str, bool] = {}
    """Whether each is being played."""
    heirs: dict[str, dict[str, Any]] = {}
    """What each missing variable or node may have become: their values, or whether they show."""
    level: str = ""
    language: str = ""
