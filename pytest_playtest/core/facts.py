"""The raw facts that the hooks report with each observation, for beliefs to interpret."""

from pytest_playtest.core.frozen import Frozen


class FoundNode(Frozen):
    """A node that the player may be able to use, reported when first found in an area."""

    id: str
    kind: str
    is_made: bool = False
    """Whether `kind` is one of the game's scenes or scripts, and not an engine class."""
    words: str = ""
    """Its own name and its kind."""
    folders: str = ""
    """The paths of its scene and script, and its groups."""
    parts: tuple[str, ...] = ()
    """The names of its child triggers."""
    scenes: dict[str, bool] = {}
    """Its variables that name a scene file, each with whether its value is only the path."""
    leads_to: str = ""
    """The area of that scene, if there is one and areas are named after their files."""
    has_health: bool = False
    walks: bool = False
    """Whether it is a character body."""
    part_of: str = ""
    """The id of another object at the same position, of which this node is a child."""


class Inputs(Frozen):
    """The game's input actions. They are reported when they change."""

    actions: dict[str, tuple[str, ...]] = {}
    """Each action's bindings, such as "key:E", "mouse:1" or "axis:1-". The first is pressed."""
    told: dict[str, str] = {}
    """The adapter's `controls()`."""


class Facts(Frozen):
    """The facts that go with one observation."""

    found_nodes: tuple[FoundNode, ...] = ()
    inputs: Inputs | None = None
    labels: tuple[str, ...] = ()
    """Every text on screen."""
    page_key: str = ""
    """The input action that advances this dialogue line, if its addon names one."""
    button_has_focus: bool = False
    level: str = ""
    """The scene file that the player is in, whatever the adapter calls the area."""
    movement: str = ""
    """How the player moves, or "" until that has been measured."""
    world: str = ""
    """A hash of the game's variables, without noise, and of the objects that are gone."""
