"""When the run last got anywhere. Times are in game seconds since launch."""

from pytest_playtest.agent.memory.novelty import Gain
from pytest_playtest.core.observation import Observation
from pytest_playtest.core.skills import WORLD_SKILLS
from pytest_playtest.core.steps import Attempt, Result


class Headway:
    """The clocks by which a stall is noticed."""

    def __init__(self) -> None:
        self.progress_at = 0.0
        self.story_at = 0.0
        """When the last firm progress was made."""
        self.free_at = 0.0
        """When the player last moved, or the game last showed something new."""
        self.has_walked = False
        self.idle_decisions = 0
        self.stuck_since: float | None = None

    def follow(self, attempt: Attempt | None, now: Observation, gains: list[Gain]) -> None:
        """Take in an attempt, and the progress that it made."""
        self.idle_decisions += attempt is not None and attempt.action.skill not in ("roam", "wait")
        moved = attempt is not None and attempt.before.position != now.position
        if attempt and moved and attempt.action.skill in WORLD_SKILLS:
            self.has_walked |= attempt.outcome.result is not Result.IMMOBILE
        if gains or moved:
            self.free_at = now.elapsed

    def begin_again(self, now: Observation, *, firm: bool) -> None:
        """There has been progress."""
        self.idle_decisions = 0
        self.progress_at = now.elapsed
        if firm:
            self.story_at = now.elapsed
            self.stuck_since = None
