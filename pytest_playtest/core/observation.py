"""What the bot sees of a game at one frame."""

from enum import StrEnum
from typing import Any, Literal

from pydantic import Field

from pytest_playtest.core.frozen import Frozen

Position = tuple[float, ...]
"""In the game's own units: (x, y) in 2D, (x, y, z) in 3D."""
Amounts = dict[str, float]
"""Items, meters and facts by name, and also "day" and "hour"."""

FPS = 60
"""The unit of game time: a frame is this fraction of a game second."""


class Mode(StrEnum):
    """What kind of input the game is waiting for."""

    WORLD = "world"
    DIALOGUE = "dialogue"
    MENU = "menu"
    BUSY = "busy"


class Sense(StrEnum):
    """What a button is believed to be for. If its text fits two members, the earlier wins."""

    HARMFUL = "harmful"
    ASIDE = "aside"
    CLOSE = "close"
    SAVE = "save"
    RESUME = "resume"
    START = "start"
    CONFIRM = "confirm"
    ATTACK = "attack"
    OTHER = "other"


class InputKind(StrEnum):
    """What is known about an input that the game listens for."""

    DIRECTION = "direction"
    CANCEL = "cancel"
    NAMED = "named"
    """Its name, its key, the screen, a recording or the adapter shows it to be for players."""
    UNKNOWN = "unknown"


class Thing(Frozen):
    """An object in the world that the player can go to or use, and one offer that it makes."""

    id: str
    """The node's path from the current scene. With `area` and `via`, it tells offers apart."""
    name: str = ""
    kind: str = ""
    """Its scene or script, which all copies of one object share."""
    area: str = ""
    present: bool = True
    """False for an object that the adapter lists in another area."""
    position: Position | None = None
    distance: float = 0
    """The straight-line distance from the player, in seconds of walking."""
    to: str | None = None
    """The area that it leads to, or "" for an exit to somewhere unknown."""
    needs: Amounts = {}
    """What the player must have, and keeps."""
    costs: Amounts = {}
    """What the player must have, and uses up."""
    gives: Amounts = {}
    once: bool = False
    """Whether the offer is gone after it has been taken."""
    hand: str = ""
    verb: str = ""
    """The button to press before using it."""
    via: tuple[str, ...] = ()
    """The buttons or replies to choose after using it, in order."""
    do: str = "use"
    """The skill that takes the offer: "use", "goto", "fight" or one of the game's own."""
    action: str = ""
    """The input action to use it with, if not the usual one."""
    avoid: bool = False
    discovered: bool = False
    """True for an object that the hooks found and the adapter does not list."""
    health: float | None = None
    clickable: bool = False
    """Whether it listens to the pointer."""
    inset: bool = False
    """Whether it is in a view of its own, such as a close-up, and not in the player's world."""

    @property
    def is_edge(self) -> bool:
        """Whether it is only an opening in the border of a room, which may lead somewhere."""
        return self.kind == "edge"


class Goal(Frozen):
    """Something that the game asks the player to do now."""

    kind: Literal[
        "use", "at", "choose", "follow", "defeat", "have", "time", "wait", "type", "press", "skill"
    ]
    targets: tuple[Thing, ...] = ()
    """Any one of them will do. The nearest is first."""
    text: str = ""
    """The button, the input action, the text to type, the skill, or what is waited for."""
    label: str = ""
    area: str = ""
    needs: Amounts = {}
    """What the player must have first. A "have" or "time" goal consists of this alone."""
    hand: str = ""
    verb: str = ""
    via: tuple[str, ...] = ()
    options: dict[str, Any] = {}
    """Passed on to the skill, such as `within` and `action`."""


class Option(Frozen):
    """A button, reply, list item or text field on screen."""

    id: str
    text: str = ""
    name: str = ""
    kind: Literal["button", "field", "item", "setting"] = "button"
    value: str = ""
    secret: str = ""
    """For a secret field: the variable that its text is taken from."""
    disabled: bool = False
    focused: bool = False
    avoid: bool = False
    """Whether it reaches outside the game, or the adapter says to leave it alone."""
    hud: bool = False
    """Whether it stays on screen while the player walks about."""
    draggable: bool = False
    sense: Sense = Sense.OTHER

    @property
    def label(self) -> str:
        """The option's text, or else its node's name."""
        return self.text or self.name


class Observation(Frozen):
    """The state of the game at one frame."""

    frame: int = 0
    elapsed: float = 0
    """Game seconds since launch."""
    gameplay_seconds: float = 0
    """Game seconds since there first was a player to control."""
    stage: str = ""
    chapter: str = ""
    quest: str = ""
    scene: str = ""
    area: str = ""
    mode: Mode = Mode.BUSY
    paused: bool = False
    position: Position | None = None
    pointing: bool = False
    """Whether objects are used by clicking on them, since no keys move a player."""
    passable: tuple[str, ...] = ()
    goals: tuple[Goal, ...] = ()
    things: tuple[Thing, ...] = ()
    drop_zones: tuple[Thing, ...] = ()
    """With no player, the places that something might be dragged onto."""
    items: Amounts = {}
    hand: str = ""
    meters: Amounts = {}
    clock: Amounts = {}
    facts: dict[str, Any] = {}
    focus: str = ""
    """The id of the object that would get the interact key now."""
    interface: str = ""
    """The name of the open menu or dialogue box."""
    picture: str = ""
    """The name of the large picture that came on screen last."""
    options: tuple[Option, ...] = ()
    speaker: str = ""
    text: str = ""
    """The dialogue line, or the words on the open menu."""
    surveyed: bool = False
    """Whether `things` includes what the hooks found by themselves."""
    routines: dict[str, tuple[tuple[str, str], ...]] = Field(default={}, exclude=True)
    inputs: dict[str, InputKind] = Field(default={}, exclude=True)
    """The inputs that are left to try, besides the keys that advance dialogue and interact."""
    hotspots: tuple[Thing, ...] = Field(default=(), exclude=True)
    """What listens to the pointer in the world, whatever the mode."""
    sights: int = Field(default=0, exclude=True)
    """How often a screen with no world and no dialogue has shown something new."""
    digest: str = ""
    """A hash of the game's state."""
    state_key: str = ""
    """A hash of the story's state, which leaves out where the player stands."""

    @property
    def has_a_world(self) -> bool:
        """Whether there is a player, or else objects to click on."""
        return self.position is not None or self.mode is Mode.WORLD

    @property
    def usable(self) -> list[Option]:
        """The options that wait for an answer: neither disabled nor part of a HUD."""
        return [option for option in self.options if not (option.disabled or option.hud)]

    @property
    def stock(self) -> Amounts:
        """Every amount that a need can name: items, meters, the clock, and numeric facts."""
        facts = {k: float(v) for k, v in self.facts.items() if isinstance(v, int | float)}
        return facts | self.clock | self.meters | self.items


def has_a_choice(seen: Observation) -> bool:
    """Whether there is more to do here than to advance the dialogue or to wait."""
    return seen.mode in (Mode.WORLD, Mode.MENU) or len(seen.options) > 1


def prompt_of(seen: Observation) -> str:
    """Returns what identifies a screen within its mode: the dialogue line, or the menu's name."""
    if seen.mode is Mode.DIALOGUE:
        return " ".join(seen.text.split())
    return seen.interface if seen.mode is Mode.MENU else ""


class Story(Frozen):
    """What the adapter says of the story as a whole."""

    stages: tuple[str, ...] = ()
    endings: tuple[str, ...] = ()
    game_overs: tuple[str, ...] = ()
