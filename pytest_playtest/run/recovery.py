"""Undoes the bot's harmful guesses, and notes where the goals alone did not lead on."""

from contextlib import suppress

from pytest_playtest.agent import stall
from pytest_playtest.agent.actions import CANCEL
from pytest_playtest.agent.memory.atlas import GOAL
from pytest_playtest.core import events
from pytest_playtest.core.observation import Mode, Sense
from pytest_playtest.core.steps import Attempt, Purpose, Result
from pytest_playtest.core.text import clock
from pytest_playtest.diagnosis.case import is_an_act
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
                self._undo(-1, *loop.beliefs.learn_that_it_quits(attempt))
            elif self._lost_ground(attempt):
                self._undo(-1, *loop.beliefs.buttons.learn_harm(attempt, "undoes progress"))
        if not self._trouble and loop.memory.atlas.is_cut_off(loop.now.area, GOAL):
            self._note_trouble(f"no way led to the goal in {loop.now.area}")
        elif loop.memory.last and loop.memory.last.effect.stage:
            self.get_on()

    def undo_lock_up(self) -> bool:
        """Go back before a trial that has left the game held, and return whether there was one."""
        loop, trace, trial = self._loop, self._loop.session.trace, 0
        last_act = max((place for place, it in enumerate(trace) if is_an_act(it)), default=0)
        for place, step in enumerate(trace[last_act:], last_act - len(trace)):
            if step.result is Result.IMMOBILE:
                break
            if step.decision.action.is_trial and (step.effect.mode or step.effect.variables):
                trial = place
        if not (trial and self._undone < _MOST_UNDONE and stall.held_for(loop.now, loop.memory)):
            return False
        action = trace[trial].decision.action.id
        loop.log.note("finding", f"The game locks up after {action}, which the bot only tried out.")
        self._undo(trial)
        return True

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

    def _undo(self, place: int, *lessons: str) -> None:
        """Go back before a step of the trace that did harm by the bot's own fault."""
        loop, trace = self._loop, self._loop.session.trace
        self._undone += 1
        for lesson in lessons:
            loop.log.note("inferred", lesson)
        with suppress(DoesNotRepeat):
            loop.restore(trace[:place])
        loop.chooser.rule_out(loop.now, trace[place].decision.action)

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
