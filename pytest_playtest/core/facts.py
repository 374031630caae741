"""What the hooks report besides an observation. They are plain facts, for beliefs to interpret."""

from pytest_playtest.core.frozen import Frozen


class Sighting(Frozen):
    """A node that may answer the player. It is reported when it is first found in an area."""

    id: str
    kind: str
    is_made: bool = False
    """Whether `kind` is a scene or a script of the game's, and not a class of the engine's."""
    words: str = ""
    """Its own name and its kind."""
    folders: str = ""
    """The paths of its scene and script, and its groups."""
    parts: tuple[str, ...] = ()
    """The names of its child triggers."""
    scenes: dict[str, bool] = {}
    """Its variables that name a scene file, each with whether it holds only the path."""
    leads_to: str = ""
    """The area of that scene, if there is one and areas are named after their files."""
    has_health: bool = False
    walks: bool = False
    """Whether it is a character body."""
    part_of: str = ""
    """Another thing at the same spot, of which it is a child."""


class Inputs(Frozen):
    """The game's input actions. They are reported when they change."""

    actions: dict[str, tuple[str, ...]] = {}
    """Each one's bindings, such as "key:E", "mouse:1", "pad:0" and "axis:1-". The first is used."""
    told: dict[str, str] = {}
    """The adapter's `controls()`."""


class Facts(Frozen):
    """All of it, for one observation."""

    sightings: tuple[Sighting, ...] = ()
    inputs: Inputs | None = None
    labels: tuple[str, ...] = ()
    """Every text on screen."""
    page_key: str = ""
    """The action that pages this line, if its addon tells."""
    button_has_focus: bool = False
    level: str = ""
    """The scene file that the player is in, whatever the adapter calls the area."""
    movement: str = ""
    """How the player was found to move, once it has been."""
    world: str = ""
    """Stands for the game's variables, less noise, and for the things that are gone."""
