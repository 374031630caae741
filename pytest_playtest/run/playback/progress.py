"""How one step of a walkthrough is going, or went."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pytest_playtest.core.events import StepBegan, StepFacts
from pytest_playtest.core.observation import FPS
from pytest_playtest.core.steps import Attempt
from pytest_playtest.model.parts import Miss, Played
from pytest_playtest.model.steps import Step
from pytest_playtest.run.playback.checks import StepChecks
from pytest_playtest.walkthroughs.writing import check_of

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


def opening_event(step: Step, action: str, file: Path) -> StepBegan:
    """The event for the log. `action` is the step's title, and `file` that of its walkthrough."""
    checks = "" if step.body else "; ".join(check_of(it, step) for it in step.checks)
    title = f"{action} => {checks}".replace("wait => ", "expect ", 1) if checks else action
    place = f"{(step.file or file).name}:{step.line}"
    if step.recorded is None:
        return StepBegan(title=title, place=place)
    parts = step.recorded.parts
    changes = [it for part in parts for it in (part.effect, part.outcome) if it]
    scenes = [*parts[0].scenes, *(name for it in changes for name in it.scenes)]
    recorded = StepFacts(
        seconds=round(sum(part.frames for part in parts) / FPS, 3),
        area="".join(scenes[-1:]).removeprefix("res://").removesuffix(".tscn"),
        position=next((part.path[-1][1:] for part in reversed(parts) if part.path), ()),
        labels=tuple(dict.fromkeys(role.lstrip("*") for it in changes for role in it.roles)),
        values=step.recorded.variables,
    )
    return StepBegan(title=title, place=place, recorded=recorded)
