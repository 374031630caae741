"""Notes where the goals alone did not lead on, so that a pass does not hide it."""

from pytest_playtest.agent.memory.parts import GOAL
from pytest_playtest.core import events
from pytest_playtest.core.text import clock
from pytest_playtest.run.loop import Loop


class Recoveries:
    """A trouble becomes a recovery when the story moves on in spite of it."""

    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._trouble = ""
        loop.log.listen(self._follow)

    def look(self) -> None:
        """Call after each action."""
        now, memory = self._loop.now, self._loop.memory
        if not self._trouble and memory.atlas.is_cut_off(now.area, GOAL):
            self._note_trouble(f"no way led to the goal in {now.area}")
        elif memory.recent and memory.recent[-1].effect.stage:
            self.get_on()

    def get_on(self) -> None:
        """The story has moved."""
        if self._trouble and not self._loop.memory.roaming:
            text = f"{self._trouble} It got on only by waiting or by trying other things."
            self._loop.log.write(events.Noted(topic="recovery", text=text))
        self._trouble = ""

    def _follow(self, event: events.Event) -> None:
        if isinstance(event, events.Wanted):
            self._trouble = ""
        # With no goal there is nothing that should have worked.
        elif isinstance(event, events.Stuck) and not self._trouble and self._loop.now.goals:
            self._note_trouble(event.reason.rstrip("."))

    def _note_trouble(self, reason: str) -> None:
        now = self._loop.now
        self._trouble = f'The bot was stuck at {clock(now.elapsed)}, in "{now.stage}": {reason}.'
