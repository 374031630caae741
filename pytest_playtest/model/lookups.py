"""The query that Python sends to the hooks to find a node, and the hooks' answer."""

from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.observation import Position


class LocatedNode(Frozen):
    """A node that a lookup found. Its kind and position identify it if it has been renamed."""

    id: str
    kind: str = ""
    at: Position | None = None
    is_shown: bool = True


class Lookup(Frozen):
    """A request to find a node by its path, its kind or its position."""

    id: str = ""
    kind: str = ""
    at: Position = ()
    lists_names: bool = False
    """Whether the answer should list all nodes and input actions."""


class LookupResult(Frozen):
    """The answer to a lookup: the matching nodes, and the game's present scene and language."""

    candidates: tuple[LocatedNode, ...] = ()
    level: str = ""
    language: str = ""
    is_translated: bool = False
    """Whether the game has any translation, so that its words depend on the language."""
    nodes: tuple[str, ...] = ()
    actions: tuple[str, ...] = ()
