"""What is decided and what comes of it, whether a rule, a model or a person acts."""

from enum import StrEnum
from typing import Any, Literal

from pytest_playtest.core.effects import Effect
from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.observation import Observation, Option, Position, Thing
from pytest_playtest.core.skills import Arguments, Evidence, read_arguments, read_evidence

Level = Literal["deterministic", "jev", "gpt"]
Place = tuple[str, str]
"""An area, and the id of a thing in it."""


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
    is_trial: bool = False
    """Whether nothing spoke for it, and it is taken only to see what it does."""

    @property
    def id(self) -> str:
        """A short name that is the same for the same action in any run, such as "use:Chest"."""
        name = self.label or self.target
        return f"{self.skill}:{name}" if name else self.skill

    @property
    def arguments(self) -> Arguments:
        """`options`, with their types."""
        return read_arguments(self.skill, self.options)

    def given(self, arguments: Arguments) -> "Action":
        """The same action with these arguments too."""
        options = self.options | arguments.model_dump(mode="json", exclude_defaults=True)
        return self.but(options=options)


def choosing(option: Option) -> Action:
    """The action that picks an option."""
    return Action(skill="choose", target=option.id, label=option.label, seconds=20)


class Purpose(StrEnum):
    """Why an action is taken, as far as that bears on what is made of its outcome."""

    ASKED = "asked"
    """The test, a routine, a game's own rule or a model named it."""
    GOAL = "goal"
    GUESS = "guess"
    BLIND_PRESS = "blind press"
    """A key, for a game that shows no sign of waiting for one."""
    PATIENCE = "patience"
    DETOUR = "detour"
    TOOL = "tool"
    """Only older logs have this."""


class PlanLeft(Frozen):
    """How much of a plan remains, so that getting on with it counts as progress."""

    aim: str
    steps: float


class Decision(Frozen):
    """An action, with who chose it and why."""

    action: Action
    rationale: str
    level: Level = "deterministic"
    rule: str = ""
    """The name of the rule that proposed it, for the log."""
    purpose: Purpose = Purpose.ASKED
    plan: PlanLeft | None = None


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

    @property
    def found(self) -> Evidence:
        """`evidence`, with its types."""
        return read_evidence(self.evidence)


class Attempt(Frozen):
    """An action that was taken, as it is remembered."""

    before: Observation
    decision: Decision
    outcome: Outcome
    ended: float = 0
    """When, in game seconds since launch."""
    effect: Effect = Effect()

    @classmethod
    def of(
        cls, before: Observation, decision: Decision, outcome: Outcome, after: Observation
    ) -> "Attempt":
        """With its effect worked out."""
        effect = Effect.between(before, after, outcome.changes, outcome.said, outcome.found)
        return cls(
            before=before, decision=decision, outcome=outcome, ended=after.elapsed, effect=effect
        )

    @property
    def action(self) -> Action:
        """What was done."""
        return self.decision.action

    @property
    def place(self) -> Place:
        """Where it was aimed."""
        return self.before.area, self.action.target

    @property
    def offers(self) -> list[Thing]:
        """The thing that it was aimed at, once for each of that thing's offers."""
        return [thing for thing in self.before.things if thing.id == self.action.target]

    @property
    def chosen(self) -> Option | None:
        """The option that it chose, if it chose one."""
        options = self.before.options if self.action.skill == "choose" else ()
        return next((option for option in options if option.id == self.action.target), None)


class Situation(Frozen):
    """What is put to a model when the rules are stuck."""

    observation: Observation
    wanted: str
    signals: tuple[str, ...]
    """Why the rules gave up, in words."""
    offered: tuple[Action, ...]
    """All that may be chosen. Their ids differ."""
    recent: tuple[Attempt, ...]
