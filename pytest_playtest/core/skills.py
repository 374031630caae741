"""The types that cross the wire: each skill's arguments, and the evidence that it reports.

The hooks declare the same types, and tests/engine/test_wire_types.py checks that they agree.
"""

from collections.abc import Mapping
from typing import Any, Literal, TypeVar

from pydantic import Field, FiniteFloat, ValidationError

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.observation import Amounts, Position

_Model = TypeVar("_Model", bound=Frozen)
PLAYER_NAME = "Robin"
"""What the bot types into a text field for which no text was given."""

RoutineStep = tuple[str, str]
"""One of "press", "choose", "type" and "wait", with its value."""


class Arguments(Frozen):
    """An action's options. The hooks get those that `SKILLS` lists; the rest stay in Python."""

    within: float = 0
    """The distance at which the target counts as reached, or 0 to infer it."""
    attempt: int = 0
    """The number of the retry. Each retry approaches the target from another side."""
    click: bool = False
    """Whether to click on the target, with no walk."""
    drag: str = ""
    """The id of an object or option, or the text of a button, to drag onto the target."""
    mash: tuple[int, ...] = ()
    """The frames between presses."""
    hold: int = 0
    """For how many frames the key is held down, or 0 for a tap."""
    on_screen: bool = False
    """Whether the position is a point of the window."""
    through: bool = False
    """Whether to walk on past the position."""
    seconds: float = 0
    # Arguments and evidence are read many times a step, and pydantic deep-copies a default of {}.
    until: Amounts = Field(default_factory=dict)
    real: bool = False
    """Whether to wait at real speed."""
    role: str = ""
    """A role such as "cancel", to press whichever key has that role."""
    text: str = ""
    submit: bool = False
    inputs: tuple[dict[str, Any], ...] = ()
    """Lines of a recording, with frames counted from the start of the action."""
    step: dict[str, Any] = Field(default_factory=dict)
    """A recorded step, with everything needed to play it."""
    purpose: str = ""
    """What a recording is watched for: "movements", "changes" or a "person"'s panel."""
    avatars: tuple[dict[str, Any], ...] = ()

    action: str = ""
    """The input action to use, if not the usual one."""
    via: tuple[str, ...] = ()
    hand: tuple[str, ...] = ()
    then: tuple[RoutineStep, ...] | None = None
    """The rest of the routine that this action is a step of."""


_WALKING = ("within", "attempt")
SKILLS: dict[str, tuple[str, ...]] = {
    "advance": (),
    "check": (),
    "choose": (),
    "clip": ("inputs", "seconds"),
    "fight": _WALKING,
    "follow": _WALKING,
    "gesture": ("inputs",),
    "goto": (*_WALKING, "through"),
    "hover": (),
    "identify": (),
    "inspect": (),
    "press": ("role", "hold"),
    "probe": (),
    "recorded": ("step",),
    "roam": (),
    "survey": (),
    "type": ("text", "submit"),
    "use": (*_WALKING, "click", "drag", "mash", "hold", "on_screen"),
    "wait": ("seconds", "until", "real"),
    "watch": ("inputs", "seconds", "purpose", "avatars"),
}
WORLD_SKILLS = frozenset({"use", "goto", "follow", "fight", "roam"})
PASSIVE_SKILLS = frozenset({"wait", "advance", "survey", "probe", "identify", "inspect"})
"""The skills that only wait, advance a dialogue or look around."""


class Trap(Frozen):
    """A drop from which no way back was found."""

    position: Position
    frame: int
    reachable: str


class MissingAbility(Frozen):
    """A ledge, gap or slope that is just beyond the player's measured ability."""

    what: Literal["ledge", "gap", "slope"]
    obstacle: str
    takes: float
    best: float


class LevelGrid(Frozen):
    """A level as rows of square cells: "#" is a wall, and "." is ground that a search reached."""

    corner: tuple[FiniteFloat, FiniteFloat]
    cell: FiniteFloat = Field(gt=0)
    rows: tuple[str, ...]


class Evidence(Frozen):
    """What a skill noticed while it ran. Each skill fills in only a few fields."""

    pressed: tuple[str, ...] = ()
    """The keys that were tried, in order."""
    answered_by: str = ""
    paged: bool = False
    """Whether the key in `answered_by` advanced a dialogue."""
    repeated: bool = False
    """Whether the same line was on screen after that key."""
    mashed: str = ""
    frames: tuple[int, ...] = ()
    taken_by: str = ""
    """The Control that took the click."""
    unwired: bool = False
    """Whether nothing listens to the button that was pressed."""
    focus: str = ""
    cut_at: int = 0
    """The frame of the action on which a person interrupted it."""

    lost_at: Position = ()
    put_at: Position = ()
    """Where the game put the player, other than by walking."""
    touched: str = ""
    """The object that the player was at, just before being moved or changing area."""
    passed_through: str = ""
    """An area that the player was in for a moment, before it was back in this one."""
    went: tuple[str, ...] = ()
    came: tuple[str, ...] = ()

    closest: Position = ()
    gap: float | None = None
    blocker: str = ""
    blockers: tuple[str, ...] = ()
    searched_all: bool = False
    """Whether the route search covered all reachable ground, and did not just give up."""
    may_yield: bool = False
    """Whether the blocker has a script or can move."""
    leaps: bool = False
    """Whether routes here depend on jumps."""
    trap: Trap | None = None
    ability: MissingAbility | None = None
    inside: str = ""
    falling: bool = False
    footing: Position = ()
    covered: float = 0

    moves: bool | None = None
    paused: bool = False
    time_scale: float = 1
    hotspots: int = 0
    """How many objects in the world listen to the pointer."""
    is_deaf: bool = False
    """Whether no node of the game takes or polls any input."""
    texts: tuple[tuple[str, int], ...] = ()
    """The newest labels, each with the frame on which it appeared."""
    loops: tuple[str, ...] = ()
    trigger: str = ""
    """Why the target and the player cannot notice each other."""
    flags: tuple[str, ...] = ()
    """The target's own boolean variables, such as "locked is true"."""
    chart: LevelGrid | None = None
    destinations: dict[str, str] = Field(default_factory=dict)

    inferred: dict[str, str] = Field(default_factory=dict)
    mistakes: tuple[str, ...] = ()
    methods: tuple[str, ...] = ()


class Guidance(Frozen):
    """The beliefs that a skill needs from frame to frame."""

    directions: tuple[dict[str, str], ...] = ()
    """The sets of keys that may move the player, the likeliest first."""
    moves: dict[str, tuple[str, ...]] = {}
    """The keys that may jump, run, click, turn_left and turn_right."""
    players: tuple[tuple[str, str], ...] = ()
    """The name and the script of each kind of node that a recording shows to be the player."""
    exits: tuple[str, ...] = ()
    hazards: tuple[str, ...] = ()
    """Like `exits`, the ids of objects in this area that a walk avoids."""
    knows_the_way: bool = False
    """Whether a walkthrough is being followed, so that nothing need be searched for."""


class Order(Frozen):
    """An action as the hooks get it, with every choice made. It can be given again as it is."""

    skill: str
    target: str = ""
    label: str = ""
    position: Position | None = None
    frames: int
    """The time limit."""
    options: dict[str, Any] = {}
    """All the arguments of a built-in skill, or whatever a game's own was given."""
    keys: tuple[str, ...] = ()
    """The keys to try in this order, until one has an effect."""
    held: tuple[str, ...] = ()
    """The keys among them that are held down, not tapped."""
    guidance: Guidance = Guidance()


def read_arguments(skill: str, options: Mapping[str, Any]) -> Arguments:
    """Returns an action's options, typed. For a game's own skill, invalid ones are left out."""
    if skill not in SKILLS:
        return _readable_part(Arguments, options)
    try:
        return Arguments.model_validate(options)
    except ValidationError as error:
        problem = error.errors()[0]
        raise SetupError(
            f'The option "{problem["loc"][0]}" of the skill "{skill}" is wrong: {problem["msg"]}. '
            "Correct it in the Action or the goal that gives it."
        ) from None


def read_evidence(evidence: Mapping[str, Any]) -> Evidence:
    """Returns the evidence that fits `Evidence`. A game's own skill may report anything."""
    return _readable_part(Evidence, evidence)


def _readable_part(model: type[_Model], fields: Mapping[str, Any]) -> _Model:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        unread = {problem["loc"][0] for problem in error.errors()}
        return model.model_validate({k: v for k, v in fields.items() if k not in unread})
