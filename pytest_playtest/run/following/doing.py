"""How one step of a walkthrough is going, or went."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from pytest_playtest.core.observation import Option
from pytest_playtest.core.steps import Attempt
from pytest_playtest.run.following.aiming import Aim
from pytest_playtest.run.following.outlook import Outlook
from pytest_playtest.walkthroughs.steps import Step


@dataclass
class Doing:
    """The follower fills it in, and the verdict and the notes are made from it."""

    step: Step
    outlook: Outlook
    ahead: Sequence[Step] = ()
    aim: Aim | None = None
    last: Attempt | None = None
    """The latest try at the step itself."""
    done: int = 0
    troubles: int = 0
    guessed: Option | None = None
    miss: Literal["", "absent", "held", "out of reach", "no effect"] = ""
    was_passed_over: bool = False
    is_renamed: bool = False
    fell_short: bool = False
    """Whether its own thing was collected, and left a count lower than it was in the recording."""
    is_exact: bool = False
    """Whether no frame may pass after it, since a clip goes on from its last."""
    said: list[str] = field(default_factory=list)
