"""Actions, decisions and their outcomes, whether a rule, a model or a person acts."""

from enum import StrEnum
from typing import Any, Literal

from pytest_playtest.core.effects import Changes, Effect
from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.observation import Observation, Option, Position, Thing
from pytest_playtest.core.skills import Arguments, Evidence, read_arguments, read_evidence

Level = Literal["deterministic", "jev", "gpt"]
Place = tuple[str, str]
"""An area, and the id of an object in it."""


class Action(Frozen):
    """One run of a skill in the game."""

    skill: str
    target: str = ""
    """The id of an object or option, or the name of an input action."""
    label: str = ""
    """What a person would call the target."""
    position: Position | None = None
    seconds: float = 120
    """The time limit, in game seconds."""
    options: dict[str, Any] = {}
    is_trial: bool = False
    """Whether the action is taken only to see what it does."""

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
        """Returns a copy with these arguments added."""
        options = self.options | arguments.model_dump(mode="json", exclude_defaults=True)
        return self.but(options=options)


def choosing(option: Option) -> Action:
    """Returns the action that picks an option."""
    return Action(skill="choose", target=option.id, label=option.label, seconds=20)


class Purpose(StrEnum):
    """Why an action is taken, which affects how its outcome is judged."""

    ASKED = "asked"
    """The test, a routine, a game's own rule or a model named it."""
    GOAL = "goal"
    GUESS = "guess"
    BLIND_PRESS = "blind press"
    """A key is pressed though the game shows no sign of waiting for one."""
    PATIENCE = "patience"
    DETOUR = "detour"
    TOOL = "tool"
    """Only older logs contain this purpose."""


class PlanLeft(Frozen):
    """How much of a plan remains, so that a shorter remainder counts as progress."""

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
        """Whether the action ended with neither success nor an interruption."""
        return self not in (Result.DONE, Result.INTERRUPTED)


class Outcome(Frozen):
    """The result of an action, with what changed while it ran."""

    result: Result
    detail: str = ""
    changes: Changes = {}
    """The game's variables that changed, each with its value before and after."""
    said: tuple[str, ...] = ()
    """The texts that appeared on screen during the action."""
    evidence: dict[str, Any] = {}

    @property
    def found(self) -> Evidence:
        """`evidence`, with its types."""
        return read_evidence(self.evidence)


class Attempt(Frozen):
    """An action that was taken, with the observation before it and its outcome."""

    before: Observation
    decision: Decision
    outcome: Outcome
    ended: float = 0
    """When the action ended, in game seconds since launch."""
    effect: Effect = Effect()

    @classmethod
    def of(
        cls, before: Observation, decision: Decision, outcome: Outcome, after: Observation
    ) -> "Attempt":
        """Builds an attempt, and works out its effect."""
        effect = Effect.between(before, after, outcome.changes, outcome.said, outcome.found)
        return cls(
            before=before, decision=decision, outcome=outcome, ended=after.elapsed, effect=effect
        )

    @property
    def action(self) -> Action:
        """The action that was taken."""
        return self.decision.action

    @property
    def place(self) -> Place:
        """The area and the id of the action's target."""
        return self.before.area, self.action.target

    @property
    def offers(self) -> list[Thing]:
        """The action's target, once for each offer that it makes."""
        return [thing for thing in self.before.things if thing.id == self.action.target]

    @property
    def chosen(self) -> Option | None:
        """The option that it chose, if it chose one."""
        options = self.before.options if self.action.skill == "choose" else ()
        return next((option for option in options if option.id == self.action.target), None)


class Situation(Frozen):
    """The question that a model is asked when the rules are stuck."""

    observation: Observation
    wanted: str
    signals: tuple[str, ...]
    """Why the rules gave up, in words."""
    offered: tuple[Action, ...]
    """The actions to choose from, each with a different id."""
    recent: tuple[Attempt, ...]
