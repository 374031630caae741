"""The wire's vocabulary: what each skill takes, and what it may report.

Each type here has a twin in the hooks, and tests/engine/test_wire_types.py holds the two together.
"""

from collections.abc import Mapping
from typing import Any, Literal, TypeVar

from pydantic import Field, FiniteFloat, ValidationError

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.observation import Amounts, Position

_Model = TypeVar("_Model", bound=Frozen)
PLAYER_NAME = "Robin"
"""What the bot types into a field that nothing tells it about."""

RoutineStep = tuple[str, str]
"""One of "press", "choose", "type" and "wait", with its value."""


class Arguments(Frozen):
    """An action's options. The hooks get those that `SKILLS` lists; the rest stay in Python."""

    within: float = 0
    """How near is near enough, or 0 to infer that."""
    attempt: int = 0
    """Each one goes about it from another side."""
    click: bool = False
    """Whether to click on the target, with no walk."""
    drag: str = ""
    """The id of a thing or option, or the words on a button, to drag onto the target."""
    mash: tuple[int, ...] = ()
    """The frames between presses."""
    hold: int = 0
    """For how many frames the key stays down, if it is no tap."""
    on_screen: bool = False
    """Whether the position is a point of the window."""
    through: bool = False
    """Whether to walk on past the position."""
    seconds: float = 0
    until: Amounts = {}
    real: bool = False
    """Whether to wait at real speed."""
    role: str = ""
    """Such as "cancel": press whichever key does that."""
    text: str = ""
    submit: bool = False
    inputs: tuple[dict[str, Any], ...] = ()
    """Lines of a recording, with frames counted from the start of the action."""
    step: dict[str, Any] = {}
    """A recorded step, with all that playing it takes."""
    purpose: str = ""
    """What a play is watched for: "movements", "changes" or a "person"'s panel."""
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


class Trap(Frozen):
    """A drop from which no way back was found."""

    position: Position
    frame: int
    reachable: str


class Shortfall(Frozen):
    """Ground that is just beyond what the player was measured to manage."""

    what: Literal["ledge", "gap", "slope"]
    obstacle: str
    takes: float
    best: float


class Chart(Frozen):
    """A level as rows of square cells: "#" is a wall, and "." ground that a search got to."""

    corner: tuple[FiniteFloat, FiniteFloat]
    cell: FiniteFloat = Field(gt=0)
    rows: tuple[str, ...]


class Evidence(Frozen):
    """What a skill noticed. Each one fills in a few of these."""

    pressed: tuple[str, ...] = ()
    """The keys that were tried, in order."""
    answered_by: str = ""
    paged: bool = False
    """Whether that key moved a conversation on."""
    repeated: bool = False
    """Whether the same line was on screen after it."""
    mashed: str = ""
    frames: tuple[int, ...] = ()
    taken_by: str = ""
    """The Control that took the click."""
    unwired: bool = False
    """Whether nothing listens to the button that was pressed."""
    focus: str = ""
    cut_at: int = 0
    """The frame of the action on which a person broke it off."""

    lost_at: Position = ()
    put_at: Position = ()
    """Where the game put the player, other than by walking."""
    touched: str = ""
    """The thing that the player was at, just before it was moved or the area changed."""
    passed_through: str = ""
    """An area that the player was in for a moment, before it was back in this one."""
    went: tuple[str, ...] = ()
    came: tuple[str, ...] = ()

    closest: Position = ()
    gap: float | None = None
    blocker: str = ""
    blockers: tuple[str, ...] = ()
    searched_all: bool = False
    """Whether the search ran out of ground, and not of effort."""
    may_yield: bool = False
    """Whether the blocker has a script or can move."""
    leaps: bool = False
    """Whether routes here depend on jumps."""
    trap: Trap | None = None
    ability: Shortfall | None = None
    inside: str = ""
    falling: bool = False
    footing: Position = ()
    covered: float = 0

    moves: bool | None = None
    paused: bool = False
    time_scale: float = 1
    hotspots: int = 0
    """How many things in the world listen to the pointer."""
    is_deaf: bool = False
    """Whether no node of the game takes or polls any input."""
    texts: tuple[tuple[str, int], ...] = ()
    """The newest labels, each with the frame on which it appeared."""
    loops: tuple[str, ...] = ()
    trigger: str = ""
    """Why the target and the player cannot notice each other."""
    flags: tuple[str, ...] = ()
    """The target's own switches, such as "locked is true"."""
    chart: Chart | None = None
    destinations: dict[str, str] = {}

    inferred: dict[str, str] = {}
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
    """Like `exits`, the ids of things in this area that a walk keeps out of."""
    knows_the_way: bool = False
    """Whether a walkthrough leads, so that nothing need be searched for."""


class Order(Frozen):
    """An action as the hooks get it, with every choice made. It can be given again as it is."""

    skill: str
    target: str = ""
    label: str = ""
    position: Position | None = None
    frames: int
    """After which it is cut off."""
    options: dict[str, Any] = {}
    """All the arguments of a built-in skill, or whatever a game's own was given."""
    keys: tuple[str, ...] = ()
    """To try in this order, until one has an effect."""
    held: tuple[str, ...] = ()
    """Those of them that are held down, not tapped."""
    guidance: Guidance = Guidance()


def read_arguments(skill: str, options: Mapping[str, Any]) -> Arguments:
    """The typed options of an action. A game's own skill may use our names for other things."""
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
    """The typed part of a skill's evidence. A game's own skill may report anything."""
    return _readable_part(Evidence, evidence)


def _readable_part(model: type[_Model], fields: Mapping[str, Any]) -> _Model:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        unread = {problem["loc"][0] for problem in error.errors()}
        return model.model_validate({k: v for k, v in fields.items() if k not in unread})
