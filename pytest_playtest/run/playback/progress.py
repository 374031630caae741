"""How one step of a walkthrough is going, or went."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from pytest_playtest.core.steps import Attempt
from pytest_playtest.model.parts import Miss, Played
from pytest_playtest.model.steps import Step
from pytest_playtest.run.playback.checks import StepChecks

if TYPE_CHECKING:
    from pytest_playtest.run.playback.aiming import Aim


@dataclass
class StepProgress:
    """Playback fills it in, and the verdict and the notes are made from it."""

    step: Step
    checks: StepChecks
    ahead: Sequence[Step] = ()
    miss: Miss | None = None
    played: Played | None = None
    """What came of its recorded input, if it has any."""
    healed: Step | None = None
    """The step as it would be written today, if its target has another name."""
    was_skipped: bool = False
    was_repaired: bool = False
    has_waited_out: bool = False
    """Whether a faster avatar stood still for the time that it had gained."""
    has_strayed: bool = False
    """Whether one of its walks did not keep to the time and the path of the recording."""
    slack: float = 0
    """Seconds added to each short wait, where `within` is no limit but only says "slow"."""
    is_late: bool = False
    """Whether its `within` ran out."""

    inner: "StepProgress | None" = None
    """For a repeat: that of its latest step."""
    aim: "Aim | None" = None
    last: Attempt | None = None
    """The bot's latest try at it."""
    done: int = 0
    troubles: int = 0
    has_changed: bool = False
    """Whether anything came of the bot's tries."""
    said: list[str] = field(default_factory=list)

    @property
    def differences(self) -> dict[str, Any]:
        """The present values of the step's variables that are not as they were recorded."""
        return self.played.differences if self.played else {}
