"""A playthrough as a list of steps. A session can be restored to any prefix of one."""

from typing import Literal

from pytest_playtest.core.effects import Effect
from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.skills import Order
from pytest_playtest.core.steps import Decision, Level, Result

Actor = Level | Literal["test", "person"]


class Step(Frozen):
    """One thing that was done. It holds no observation, so a long trace stays small."""

    actor: Actor
    decision: Decision
    alternatives: tuple[str, ...] = ()
    """The ids of the other actions that were open."""
    order: Order
    """What does it again. A person's step is a clip of their input."""
    result: Result
    effect: Effect
    frame: int
    state_key: str
    """Like `frame`, as it was afterwards."""


Trace = tuple[Step, ...]
