"""A way through a game: steps aimed at nodes and buttons, each with its checks."""

from enum import StrEnum
from pathlib import Path
from typing import Any

from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.observation import Mode, Observation, Position, prompt_of
from pytest_playtest.model.parts import Constants, Recorded

PATIENCE_SECONDS = 60
"""A step fails after so many game seconds in which nothing new shows."""
MOST_ROUNDS = 300
"""Of a `repeat` that names no other number."""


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
"""These give their input at once, whatever the screen shows."""
WHEEL = {"up": "mouse:4", "down": "mouse:5", "left": "mouse:6", "right": "mouse:7"}


class Target(Frozen):
    """A thing, any thing of a kind, a button or a point. All but `name` helps to find it again."""

    name: str = ""
    """A node's path, or the words on a button."""
    kind: str = ""
    """A thing's scene or script, or the name of a button's node."""
    at: Position = ()
    place: tuple[int, int] | None = None
    """Which of how many buttons it was."""
    on_screen: bool = False
    """Whether `at` is a point of the window, and not of the world."""

    @property
    def is_a_point(self) -> bool:
        """Whether it is only a place."""
        return not (self.name or self.kind)


class Sign(StrEnum):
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


OF_VALUES = frozenset({Sign.IS, Sign.AT_LEAST, Sign.AT_MOST, Sign.RISES, Sign.FALLS})


class Check(Frozen):
    """One thing that must be so after a step."""

    sign: Sign
    name: str = ""
    """A variable, a scene, a picture or a node. A node with no name is the step's own target."""
    value: Any = None


class Likeness(Frozen):
    """The value of a `looks like`: how near the screen must come to the picture."""

    without: tuple[str, ...] = ()
    """The nodes whose rectangles are left out."""
    tolerance: float = 0
    """The percentage of all pixels that may differ."""


class CheckResult(Frozen):
    """How a check stands."""

    passed: bool = False
    exists: bool = True
    """Whether the game has the variable, node or scene that it names."""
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
    """What is typed, an action's id, the way to scroll, or the name of what the verb names."""
    key: str = ""
    keys: tuple[str, ...] = ()
    """Those that are held together."""
    by: Position = ()
    """How far the mouse is moved."""
    submits: bool = False
    seconds: float = 0
    """How long a wait lasts, or a key is held."""
    frames: int = 0
    """The same, where the line counts frames."""
    times: int = 1
    """How often it took. It is done until its checks pass. For a repeat, the most rounds."""
    stand: Position = ()
    facing: str = ""
    """The direction's key that is tapped there first."""
    screen: Mode = Mode.WORLD
    """What a click, a press or an action waits for."""
    prompt: str | None = None
    """The only dialogue line, or menu, that it is for."""
    within: float = 0
    """The seconds that it and its checks may take."""
    checks: tuple[Check, ...] = ()
    body: tuple["Step", ...] = ()
    """The steps that are repeated until the checks pass."""
    recorded: Recorded | None = None
    """Its input. A written step has none."""
    clip: Clip | None = None
    """The raw input of a clip that is in no parts."""
    line: int = 0
    file: Path | None = None
    """The included walkthrough that its line is in, if it is in one."""

    @property
    def is_bound(self) -> bool:
        """Whether it says exactly where it can be done. Other screens are left to the rules."""
        return self.verb is Verb.DO or self.prompt is not None

    @property
    def compares_pictures(self) -> bool:
        """Whether one of its checks is a `looks like`."""
        return any(it.sign is Sign.LOOKS for it in self.checks)

    def is_for(self, seen: Observation) -> bool:
        """Whether nothing binds it to another screen than this."""
        is_its_prompt = self.prompt is None or self.prompt.split() == prompt_of(seen).split()
        return not self.is_bound or (self.screen is seen.mode and is_its_prompt)


class StuckPoint(Frozen):
    """Where a short walkthrough fills in for the rules."""

    stage: str
    place: str
    """A scene, or else an area."""
    is_an_area: bool = False
    wanted: str = ""
    """What a test must want for it to be followed before the rules are stuck."""


class Walkthrough(Frozen):
    """What one file holds, with the steps of those that it includes in their places."""

    steps: tuple[Step, ...] = ()
    language: str = ""
    """That of its buttons' words."""
    page_key: str = ""
    stuck_at: StuckPoint | None = None
    old_dice: bool = False
    """Whether it is in format 1."""
    constants: Constants = Constants()
    included: dict[Path, int] = {}
    """Each included file, with the index at which its steps first begin."""
    is_scripted: bool = False
    """Whether its own lines are in no walkthrough's file, so that no other button may stand in."""

    @property
    def all_steps(self) -> list[Step]:
        """Those inside a repeat too."""
        return [it for step in self.steps for it in (step, *step.body)]

    @property
    def has_input(self) -> bool:
        """Whether any step was recorded."""
        return any(step.recorded for step in self.steps)

    @property
    def milestones(self) -> list[str]:
        """Their names, in order."""
        return [step.text for step in self.steps if step.verb is Verb.MILESTONE]
