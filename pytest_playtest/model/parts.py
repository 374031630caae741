"""The recorded side of a step: its input, its target, and what was so before and after.

These are kept beside the walkthrough, and the hooks' playback/ takes them as they are.
"""

from enum import StrEnum
from typing import Any, Literal

from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.observation import Position

Event = dict[str, Any]
"""An input event, as a recording holds it."""


class Node(Frozen):
    """Several ways to know a node again."""

    id: str
    kind: str = ""
    type: str = ""
    at: Position | None = None
    shown: bool = True
    is_spawned: bool = False
    """Whether a script added it, so that its name may be by chance."""
    words: str = ""
    is_button: bool = False
    key: str = ""
    """A button's words before they were translated."""
    beside: tuple[str, ...] = ()
    """The words of the buttons in its list, in which it is number `rank`, from 0."""
    rank: int = 0


class Spot(Frozen):
    """Where the pointer was: in the window, and on a node or in a 2D world if there was one."""

    pixel: Position
    node: Node | None = None
    share: Position | None = None
    """Inside a Control, as a share of its size."""
    local: Position | None = None
    """In the node's own coordinates, or else the world's."""
    is_backdrop: bool = False
    """Whether the node is a Control that fills much of the window."""
    value: float | None = None
    """That of a slider."""


class SteeringKey(Frozen):
    """A key that moves the avatar."""

    name: str
    press: Event
    step: tuple[float, float]
    """How far it moves the avatar in a frame, right and down. In 3D, as the camera sees it."""


class Avatar(Frozen):
    """A kind of node that the keys were seen to move. One with no keys walks to a click."""

    name: str
    script: str
    is_alone: bool = True
    """Whether no node of another name that moved had the same script."""
    keys: tuple[SteeringKey, ...]
    speed: float = 1
    """How far it walks in a frame."""


class Paging(Frozen):
    """How the pages of one dialogue label were turned."""

    press: Event
    spot: Spot | None = None
    buttons: tuple[str, ...] = ()
    """The roles of the buttons that mostly showed then, and so ask nothing."""
    replies: tuple[str, ...] = ()
    """The roles of the buttons that seldom showed then. Only one that is alone is paged."""


class Change(Frozen):
    """What came of some input. It serves waiting and the diagnosis, and is never required."""

    scenes: tuple[str, ...] = ()
    roles: tuple[str, ...] = ()
    """Those of the labels and buttons that came, went or got other words."""
    variables: dict[str, Any] = {}
    has_walked: bool = False
    """Whether a click sent the avatar somewhere."""
    has_taken: bool = False
    """Whether the target of a walk went, as a coin does."""
    is_plain: bool = False
    """Whether a player saw it come of that very input."""


class Part(Frozen):
    """One press with the time after it, or one walk."""

    kind: Literal["idle", "page", "key", "point", "walk"]
    frame: int
    frames: int
    inputs: tuple[dict[str, Any], ...] = ()
    """Lines of the recording, with their frames counted from the part's start."""
    held: tuple[Event, ...] = ()
    """What was down at its start."""
    is_optional: bool = False
    """Whether it is left out if the game is not ready for it."""
    is_spare: bool = False
    """Whether it is a press too many after a dialogue's last page."""
    takes_luck: bool = False
    """Whether the same key had just been pressed several times in vain, as in a game of timing."""
    goes_on: bool = False
    """Whether it begins with no press, in the middle of what the part before it began."""

    fingerprint: str = ""
    scenes: tuple[str, ...] = ()
    dialogue: tuple[str, ...] = ()
    """The roles of the dialogue that showed. `words` is a digest of what they said."""
    words: str = ""
    prompts: tuple[str, ...] = ()
    """For a key with no target: the roles that came to show since the press before it."""
    pause: int = 0
    """The frames for which the screen had been still."""

    spot: Spot | None = None
    onto: Spot | None = None
    drag_frames: int | None = None
    node: Node | None = None
    """The Control that had the focus, or the node that the avatar was at."""
    passer_by: Node | None = None
    """One that was nearer still, but on the move."""
    at: Position | None = None
    facing: tuple[Event, ...] = ()
    path: tuple[tuple[float, ...], ...] = ()
    """Each point is a frame and the avatar's position."""
    actions: tuple[dict[str, Any], ...] = ()
    """The other presses of a walk, such as jumps: each is held "from" a frame "to" another."""

    effect: Change | None = None
    """What changed before the next part."""
    outcome: Change | None = None
    """What had changed by the step's end."""
    cycle: tuple["Part", ...] = ()
    """The parts that were done over and over until something happened, if this was the last."""


class Recorded(Frozen):
    """One step's parts, and the story's variables that it changed."""

    parts: tuple[Part, ...]
    variables: dict[str, Any] = {}
    nodes: dict[str, Node] = {}
    """By id, the nodes that its checks name."""
    uids: dict[str, str] = {}
    """By name, those of the scenes that its checks name."""


class Constants(Frozen):
    """What holds for a whole recording."""

    seed: int = 1
    old_dice: bool = False
    avatars: tuple[Avatar, ...] = ()
    dialogues: dict[str, Paging] = {}
    """By the role of their label."""
    actions: dict[str, tuple[str, ...]] = {}
    """By key, the input actions that it had throughout."""
    buttons: tuple[str, ...] = ()
    """The words of every button that showed."""
    scenes: tuple[str, ...] = ()
    """Every scene file that the game had."""


class Miss(StrEnum):
    """Why a step did not pass."""

    ABSENT = "absent"
    HIDDEN = "hidden"
    DISABLED = "disabled"
    COVERED = "covered"
    MOVING = "moving"
    UNFOCUSED = "unfocused"
    ELSEWHERE = "elsewhere"
    """The game is in another scene than the step was recorded in."""
    DIALOGUE = "dialogue"
    """A dialogue is open, and paging does not end it."""
    HELD = "held"
    BLOCKED = "blocked"
    NO_EFFECT = "no effect"
    CHECK = "check"


class Played(Frozen):
    """What the hooks tell of a recorded step."""

    miss: Miss | None = None
    part: int = 0
    cover: str = ""
    renamed: Node | None = None
    was_skipped: bool = False
    has_drifted: bool = False
    """Whether a jump, a bare click or a drag was given in other conditions than it was recorded."""
    has_strayed: bool = False
    has_waited_out: bool = False
    differences: dict[str, Any] = {}
    """The present values of the step's variables that are not as recorded."""
