"""The types of a walkthrough: a list of steps, each with a verb, a target and checks."""

from enum import StrEnum
from pathlib import Path
from typing import Any

from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.observation import Mode, Observation, Position, prompt_of
from pytest_playtest.model.parts import Constants, Recorded

PATIENCE_SECONDS = 60
"""A step fails after this many game seconds in which nothing new shows."""
MOST_ROUNDS = 300
"""The limit of a `repeat` that has no "at most"."""


class Verb(StrEnum):
    """What a line of a walkthrough does. Each value is how the line begins."""

    GO = "go to"
    PASS = "go past"
    USE = "use"
    FIGHT = "fight"
    FOLLOW = "follow"
    CLICK = "click"
    DRAG = "drag"
    HOVER = "hover"
    CHOOSE = "choose"
    TYPE = "type"
    PRESS = "press"
    HOLD = "hold"
    MOVE = "move the mouse by"
    SCROLL = "scroll"
    WAIT = "wait"
    DO = "do"
    CLIP = "clip"
    REPEAT = "repeat"
    INCLUDE = "include"
    MILESTONE = "milestone"


WALKING = frozenset({Verb.GO, Verb.PASS, Verb.USE, Verb.FIGHT, Verb.FOLLOW})
ON_OPTIONS = frozenset({Verb.CHOOSE, Verb.TYPE})
RAW = frozenset({Verb.HOLD, Verb.MOVE, Verb.SCROLL})
"""The verbs whose input is given at once, whatever the screen shows."""
WHEEL = {"up": "mouse:4", "down": "mouse:5", "left": "mouse:6", "right": "mouse:7"}


class Target(Frozen):
    """What a step acts on: a named node, any node of a kind, a button or a point."""

    name: str = ""
    """A node's path, or a button's text. The other fields find it again after a rename."""
    kind: str = ""
    """An object's scene or script, or the name of a button's node."""
    at: Position = ()
    place: tuple[int, int] | None = None
    """A button's number among the buttons on screen, and their count."""
    on_screen: bool = False
    """Whether `at` is a point of the window, and not of the world."""

    @property
    def is_a_point(self) -> bool:
        """Whether the target is only a position, and no node."""
        return not (self.name or self.kind)


class CheckKind(StrEnum):
    """A kind of check. Each value is how it is written."""

    IS = "="
    AT_LEAST = ">="
    AT_MOST = "<="
    RISES = "rises"
    FALLS = "falls"
    GONE = "is gone"
    SHOWS = "shows"
    SCENE = "scene"
    TALK = "a talk opens"
    MENU = "a menu opens"
    WORLD = "play goes on"
    MOVED = "the player is moved"
    AT = "the player is at"
    SAYS = "the screen says"
    SAYS_NOT = "the screen does not say"
    QUITS = "the game quits"
    LOOKS = "looks like"


ON_VARIABLES = frozenset(
    {CheckKind.IS, CheckKind.AT_LEAST, CheckKind.AT_MOST, CheckKind.RISES, CheckKind.FALLS}
)


class Check(Frozen):
    """A condition that must be true after a step."""

    sign: CheckKind
    name: str = ""
    """A variable, a scene, a picture or a node. An empty name means the step's own target."""
    value: Any = None


class PictureOptions(Frozen):
    """The options of a `looks like` check: how closely the screen must match the picture."""

    without: tuple[str, ...] = ()
    """The nodes whose rectangles are left out."""
    tolerance: float = 0
    """The percentage of all pixels that may differ."""


class CheckResult(Frozen):
    """The present state of a check, as the hooks report it."""

    passed: bool = False
    exists: bool = True
    """Whether the game has the variable, node or scene that the check names."""
    now: Any = None
    was: Any = None


class Clip(Frozen):
    """Raw input, as lines of a recording with their frames counted from its start."""

    frames: int
    inputs: tuple[dict[str, Any], ...]


class Step(Frozen):
    """One line of a walkthrough."""

    verb: Verb
    target: Target | None = None
    onto: Target | None = None
    text: str = ""
    """The text to type, an action's id, a scroll direction, or a milestone, clip or file name."""
    key: str = ""
    keys: tuple[str, ...] = ()
    """The keys that are held down together."""
    by: Position = ()
    """How far the mouse is moved."""
    submits: bool = False
    seconds: float = 0
    """How long a wait lasts, or a key is held."""
    frames: int = 0
    """The same duration, if the line gives it in frames."""
    times: int = 1
    """How often it was done, which playback may exceed. For a repeat, the limit of rounds."""
    stand: Position = ()
    facing: str = ""
    """The direction key that is tapped at the position `stand`, before the action."""
    screen: Mode = Mode.WORLD
    """The kind of screen that a click, a press or an action waits for."""
    prompt: str | None = None
    """The dialogue line or menu at which the step must be done, if it names one."""
    within: float = 0
    """The seconds that the step and its checks may take."""
    checks: tuple[Check, ...] = ()
    body: tuple["Step", ...] = ()
    """The steps that are repeated until the checks pass."""
    recorded: Recorded | None = None
    """The recorded input. A step that was written by hand has none."""
    clip: Clip | None = None
    """The raw input of a clip that was not cut into parts."""
    line: int = 0
    file: Path | None = None
    """The file that has the step's line, if that is an included walkthrough."""

    @property
    def is_bound(self) -> bool:
        """Whether the step is tied to one exact screen. The bot's rules handle other screens."""
        return self.verb is Verb.DO or self.prompt is not None

    @property
    def compares_pictures(self) -> bool:
        """Whether one of its checks is a `looks like`."""
        return any(it.sign is CheckKind.LOOKS for it in self.checks)

    def is_for(self, seen: Observation) -> bool:
        """Returns whether the step may be done on this screen."""
        is_its_prompt = self.prompt is None or self.prompt.split() == prompt_of(seen).split()
        return not self.is_bound or (self.screen is seen.mode and is_its_prompt)


class StuckPoint(Frozen):
    """The stage and place at which a short walkthrough takes over from the bot's rules."""

    stage: str
    place: str
    """A scene, or else an area."""
    is_an_area: bool = False
    wanted: str = ""
    """If a test wants this stage, the walkthrough is followed even before the rules are stuck."""


class Walkthrough(Frozen):
    """The steps and settings of one file, with each `include` replaced by the included steps."""

    steps: tuple[Step, ...] = ()
    language: str = ""
    """The language that the buttons' texts are in."""
    page_key: str = ""
    stuck_at: StuckPoint | None = None
    old_dice: bool = False
    """Whether the file is in format 1, which has other random numbers."""
    constants: Constants = Constants()
    included: dict[Path, int] = {}
    """Each included file, with the index at which its steps first begin."""
    is_scripted: bool = False
    """Whether its lines come from a test or a command. A renamed button is then not healed."""

    @property
    def all_steps(self) -> list[Step]:
        """All steps, including those inside a repeat."""
        return [it for step in self.steps for it in (step, *step.body)]

    @property
    def has_input(self) -> bool:
        """Whether any step was recorded."""
        return any(step.recorded for step in self.steps)

    @property
    def milestones(self) -> list[str]:
        """The names of the milestones, in order."""
        return [step.text for step in self.steps if step.verb is Verb.MILESTONE]
