"""Undoes the bot's harmful guesses, and notes where the goals alone did not lead on."""

from contextlib import suppress

from pytest_playtest.agent.actions import CANCEL
from pytest_playtest.agent.memory.atlas import GOAL
from pytest_playtest.core import events
from pytest_playtest.core.observation import Mode, Sense
from pytest_playtest.core.steps import Attempt, Purpose
from pytest_playtest.core.text import clock
from pytest_playtest.engine.session import DoesNotRepeat
from pytest_playtest.run.loop import Loop

_MOST_UNDONE = 5
_WAYS_ON = (Sense.START, Sense.RESUME, Sense.CONFIRM)


class Recovery:
    """Follows the bot's own attempts. A trouble that the story gets past is logged, not hidden."""

    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._trouble = ""
        self._undone = 0
        loop.log.listen(self._notice)

    def follow(self, attempt: Attempt) -> None:
        """Take in an attempt, and go back before it if it did harm."""
        loop = self._loop
        if self._undone < _MOST_UNDONE and attempt.decision.purpose is Purpose.GUESS:
            if loop.has_quit and _may_be_a_way_out(attempt):
                self._undo(attempt, loop.beliefs.learn_that_it_quits(attempt))
            elif self._lost_ground(attempt):
                self._undo(attempt, loop.beliefs.buttons.learn_harm(attempt, "undoes progress"))
        if not self._trouble and loop.memory.atlas.is_cut_off(loop.now.area, GOAL):
            self._note_trouble(f"no way led to the goal in {loop.now.area}")
        elif loop.memory.last and loop.memory.last.effect.stage:
            self.get_on()

    def get_on(self) -> None:
        """The story has moved."""
        if self._trouble and not self._loop.memory.roaming:
            text = f"{self._trouble} It got on only by waiting or by trying other things."
            self._loop.log.note("recovery", text)
        self._trouble = ""

    def _lost_ground(self, attempt: Attempt) -> bool:
        """Whether a HUD button took the story back, as dropping a key does."""
        option, session = attempt.chosen, self._loop.session
        stages, (was, now) = session.story.stages, attempt.effect.stage or ("", "")
        is_earlier = was in stages and now in stages[: stages.index(was)]
        return bool(is_earlier and option and option.hud and not session.failure)

    def _undo(self, attempt: Attempt, lessons: list[str]) -> None:
        """The bot's own guess did harm, which is no fault of the game's."""
        loop = self._loop
        self._undone += 1
        for lesson in lessons:
            loop.log.note("inferred", lesson)
        loop.chooser.rule_out(attempt.before, attempt.action)
        with suppress(DoesNotRepeat):
            loop.restore(loop.session.trace[:-1])

    def _notice(self, event: events.Event) -> None:
        if isinstance(event, events.Wanted):
            self._trouble = ""
        # With no goal there is nothing that should have worked.
        elif isinstance(event, events.Stuck) and not self._trouble and self._loop.now.goals:
            self._note_trouble(event.reason.rstrip("."))

    def _note_trouble(self, reason: str) -> None:
        now = self._loop.now
        self._trouble = f'The bot was stuck at {clock(now.elapsed)}, in "{now.stage}": {reason}.'


def _may_be_a_way_out(attempt: Attempt) -> bool:
    """Unlike Play, a reply or a lever, after which a game has no business to quit."""
    option = attempt.chosen
    on_a_menu = option and attempt.before.mode is Mode.MENU and option.sense not in _WAYS_ON
    return bool(on_a_menu) or attempt.action == CANCEL
