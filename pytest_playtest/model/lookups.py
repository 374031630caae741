"""What Python asks the hooks about the nodes that a written step names."""

from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.observation import Position


class Landmark(Frozen):
    """A node, with what it can be known by when its id has changed."""

    id: str
    kind: str = ""
    at: Position | None = None
    is_shown: bool = True


class Lookup(Frozen):
    """A node to find."""

    id: str = ""
    kind: str = ""
    at: Position = ()
    lists_names: bool = False
    """Whether to list all nodes and input actions."""


class Findings(Frozen):
    """The answer to a lookup."""

    candidates: tuple[Landmark, ...] = ()
    level: str = ""
    language: str = ""
    is_translated: bool = False
    """Whether the game has any translation, so that its words depend on the language."""
    nodes: tuple[str, ...] = ()
    actions: tuple[str, ...] = ()
