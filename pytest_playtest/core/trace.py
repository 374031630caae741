"""A playthrough as a list of steps. A session can be restored to any prefix of one."""

from typing import Literal

from pytest_playtest.core.decisions import Decision, Level, Result
from pytest_playtest.core.effects import Effect
from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.skills import Order

Actor = Level | Literal["test", "person"]


class TraceStep(Frozen):
    """One action that was taken. It has no observation, so that a long trace stays small."""

    actor: Actor
    decision: Decision
    alternatives: tuple[str, ...] = ()
    """The ids of the other actions that could have been taken."""
    order: Order
    """The order that repeats the step. For a person's step it is a clip of their input."""
    result: Result
    effect: Effect
    frame: int
    state_key: str
    """Like `frame`, the value after the step."""


Trace = tuple[TraceStep, ...]
