"""What the bot sees, decides and gets back. Every other module speaks in these types."""

from enum import StrEnum
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

Position = tuple[float, ...]
"""In the game's own units: (x, y) in 2D, (x, y, z) in 3D."""
Amounts = dict[str, float]
"""Items, meters and facts by name, and also "day" and "hour"."""
Level = Literal["deterministic", "jev", "gpt"]


class Frozen(BaseModel):
    """A value that cannot be changed. Keys that a later release adds are ignored."""

    model_config = ConfigDict(frozen=True, defer_build=True, allow_inf_nan=False)


class Mode(StrEnum):
    """What kind of input the game is waiting for."""

    WORLD = "world"
    DIALOGUE = "dialogue"
    MENU = "menu"
    BUSY = "busy"


class Thing(Frozen):
    """Something in the world to go to or use, and what it offers."""

    id: str
    """The node's path from the current scene. With `area` and `via`, it tells offers apart."""
    name: str = ""
    kind: str = ""
    """Its scene or script, which copies of one thing share."""
    area: str = ""
    present: bool = True
    """False for one that the adapter knows of in another area."""
    position: Position | None = None
    distance: float = 0
    """From the player, as the crow flies, in seconds of walking."""
    to: str | None = None
    """The area that it leads to, or "" for an exit to somewhere unknown."""
    needs: Amounts = {}
    """What must be had, and is kept."""
    costs: Amounts = {}
    """What must be had, and is used up."""
    gives: Amounts = {}
    once: bool = False
    """Whether the offer is gone after it has been taken."""
    hand: str = ""
    via: tuple[str, ...] = ()
    """The buttons or replies to choose after using it, in order."""
    do: str = "use"
    """The skill that takes the offer: "use", "goto", "fight" or one of the game's own."""
    action: str = ""
    """The input action to use it with, if not the usual one."""
    avoid: bool = False
    discovered: bool = False
    """True for one that the hooks found and the adapter does not list."""


class Goal(Frozen):
    """One thing that the game asks for now."""

    kind: Literal["use", "at", "choose", "follow", "defeat", "have", "time", "press", "skill"]
    targets: tuple[Thing, ...] = ()
    """Any one of them will do. The nearest is first."""
    text: str = ""
    """The button to choose, the action to press or the skill to run."""
    label: str = ""
    area: str = ""
    needs: Amounts = {}
    """What must be had first. It is all there is to a "have" or "time" goal."""
    hand: str = ""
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
    disabled: bool = False
    focused: bool = False
    avoid: bool = False
    """Whether it quits, deletes or opens a link, as far as the hooks or the adapter can tell."""
    closes: bool = False
    """Whether its handler was seen to do no more than close something."""
    hud: bool = False
    """Whether it stays on screen while the player walks about."""

    @property
    def label(self) -> str:
        """What a person would call it."""
        return self.text or self.name


class Observation(Frozen):
    """The game at one frame."""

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
    passable: tuple[str, ...] = ()
    goals: tuple[Goal, ...] = ()
    things: tuple[Thing, ...] = ()
    items: Amounts = {}
    hand: str = ""
    meters: Amounts = {}
    clock: Amounts = {}
    facts: dict[str, Any] = {}
    focus: str = ""
    """The id of the thing that would get the interact key now."""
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
    digest: str = ""
    """Equal whenever the game's state is."""

    @property
    def stock(self) -> Amounts:
        """All that a need can name: items, meters, the clock, and facts that are numbers."""
        facts = {k: float(v) for k, v in self.facts.items() if isinstance(v, int | float)}
        return facts | self.clock | self.meters | self.items


class Action(Frozen):
    """One run of a skill in the game."""

    skill: str
    target: str = ""
    """The id of a thing or option, or the name of an input action."""
    label: str = ""
    """What a person would call the target."""
    position: Position | None = None
    seconds: float = 120
    """It is cut off after this much game time."""
    options: dict[str, Any] = {}

    @property
    def id(self) -> str:
        """A short name that is the same for the same action in any run, such as "use:Chest"."""
        name = self.label or self.target
        return f"{self.skill}:{name}" if name else self.skill


class Decision(Frozen):
    """An action, with who chose it and why."""

    action: Action
    rationale: str
    level: Level = "deterministic"
    rule: str = ""


class Result(StrEnum):
    """How an action ended."""

    DONE = "done"
    INTERRUPTED = "interrupted"
    """The stage, area or mode changed first."""
    NO_EFFECT = "no_effect"
    UNREACHABLE = "unreachable"
    IMMOBILE = "immobile"
    COVERED = "covered"
    """Another Control took the click."""
    GONE = "gone"
    TIMED_OUT = "timed_out"

    @property
    def failed(self) -> bool:
        """Whether the action came to nothing."""
        return self not in (Result.DONE, Result.INTERRUPTED)


class Outcome(Frozen):
    """What came of an action."""

    result: Result
    detail: str = ""
    changes: dict[str, tuple[Any, Any]] = {}
    """The game's variables that changed, each with its value before and after."""
    said: tuple[str, ...] = ()
    """Text that appeared on screen meanwhile."""
    evidence: dict[str, Any] = {}


class Attempt(Frozen):
    """An action that was taken, as it is remembered."""

    before: Observation
    decision: Decision
    outcome: Outcome
    ended: float = 0
    """When, in game seconds since launch."""


class Situation(Frozen):
    """What is put to a model when the rules are stuck."""

    observation: Observation
    wanted: str
    signals: tuple[str, ...]
    """Why the rules gave up, in words."""
    offered: tuple[Action, ...]
    """All that may be chosen. Their ids differ."""
    recent: tuple[Attempt, ...]


class Story(Frozen):
    """What the adapter says of the story as a whole."""

    stages: tuple[str, ...] = ()
    endings: tuple[str, ...] = ()


class Stop(StrEnum):
    """Why a run ended."""

    STAGE_REACHED = "stage_reached"
    STORY_COMPLETED = "implemented_story_completed"
    BLOCKED = "blocked_step"
    SCRIPT_ERROR = "godot_script_error"
    DURATION = "duration"
    BUDGET = "budget"
    USER_STOP = "user_stop"
    HANG = "hang"
    CRASH = "crash"
    GAME_QUIT = "game_quit"
    ADAPTER_ERROR = "adapter_error"
    SETUP_ERROR = "setup_error"
    CHECK_FAILED = "check_failed"
    """An invariant or an assertion of the test itself did not hold."""


class Category(StrEnum):
    """Whose fault a failure is."""

    STORY = "story blocked"
    SCRIPT = "script error"
    ENGINE = "engine"
    SETUP = "set-up"


class Diagnosis(Frozen):
    """Why a run failed: a headline, then labelled lines such as "goal", "cause" and "again"."""

    category: Category
    kind: str
    """Such as "route blocked" or "dead trigger"."""
    headline: str
    lines: tuple[tuple[str, str], ...] = ()

    @property
    def text(self) -> str:
        """As it heads the failure, the summary and the reports."""
        indent = "\n" + " " * 10
        rows = [f"  {label:<7} {indent.join(text.splitlines())}" for label, text in self.lines]
        return "\n".join([f"{self.category}: {self.headline}", *rows])


class ScriptError(Frozen):
    """An error raised by one of the game's scripts."""

    message: str
    file: str = ""
    line: int = 0
    stack: tuple[str, ...] = ()
    """One call per entry, innermost first, as "res://file.gd:12 in function"."""


class Summary(Frozen):
    """The content of resumo.json, and what `bot.reach` returns."""

    stop: str
    mode: str
    decisions: int
    estimated_usd: float
    budget_usd: float
    gameplay_seconds: float
    implemented_story_completed: bool
    format: int
    seed: int
    frames: int
    wall_seconds: float
    api_calls: int
    stages: tuple[str, ...]
    script_errors: tuple[ScriptError, ...]
    diagnosis: str | None
    run_id: str = ""
    passed: bool = False
    category: str | None = None
    assisted: bool = False
    """Whether a model or a person had a hand in it."""
    findings: tuple[str, ...] = ()
    areas: tuple[str, ...] = ()
    distance: float = 0
    """The ground walked, in the game's units."""
    digest: str = ""
    """Of the game's last state. Runs that repeat each other share it."""
