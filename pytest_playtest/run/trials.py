"""Goes back from the inputs that nothing asked for, if they do harm.

A game may have cheat keys, so an input of unknown purpose never gets the story to another stage
or the player to another place.
"""

from contextlib import suppress

from pytest_playtest.agent.actions import waiting
from pytest_playtest.core.observation import Mode
from pytest_playtest.core.steps import Attempt, Decision, Outcome, Purpose, Result
from pytest_playtest.engine.session import DoesNotRepeat
from pytest_playtest.run.loop import Loop

_WATCH = Decision(action=waiting(180), rationale="a key skipped what comes next", rule="watch")
_UNDONE = Outcome(result=Result.NO_EFFECT, detail="it was undone")
_CURE = "If it is no cheat, name it in the adapter's controls() or goals()."


class TrialGuard:
    """Is told of each attempt of one loop, before the test's goal and checks are looked at."""

    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._watched: set[str] = set()
        """The stages in which a blind press has been undone."""

    def follow(self, attempt: Attempt) -> Attempt:
        """The attempt, or one with no effect if it has been undone."""
        loop, action, before = self._loop, attempt.action, attempt.before
        key, purpose = "".join(attempt.outcome.found.pressed[-1:]), attempt.decision.purpose
        is_unknown = loop.beliefs.controls.is_unknown(key, action, before)
        is_blind = key and purpose is Purpose.BLIND_PRESS and before.mode is Mode.BUSY
        if key and (action.is_trial or is_unknown) and (harm := self._harm_of(attempt, is_unknown)):
            text = f'The bot tried "{key}", which {harm}, and went back.'
            loop.log.note("finding", f"{text} {_CURE}" if is_unknown else text)
            if is_unknown:
                loop.beliefs.controls.forbid(key)
            else:
                loop.chooser.rule_out(before, action)
            self._go_back()
        elif is_blind and before.stage not in self._watched and self._has_skipped(before.stage):
            # It may have skipped the credits. If it was a retry, it is pressed again after this.
            self._watched.add(before.stage)
            self._go_back()
            loop.take(_WATCH)
        else:
            return attempt
        return Attempt.of(before, attempt.decision, _UNDONE, before)

    def _harm_of(self, attempt: Attempt, is_unknown: bool) -> str:
        now, before, effect = self._loop.now, attempt.before, attempt.effect
        if failure := self._loop.session.failure:
            return f"ended the game ({failure.kind})"
        if effect.stage and (is_unknown or self._has_skipped(before.stage)):
            return f'took the story from "{before.stage}" to "{now.stage}"'
        if is_unknown and (effect.area or effect.put_at or now.scene != before.scene):
            return "moved the player elsewhere"
        return "changed the items" * bool(is_unknown and attempt.action.is_trial and effect.items)

    def _has_skipped(self, was: str) -> bool:
        """Whether the story has gone from that stage to an earlier one, or past the next."""
        session, now = self._loop.session, self._loop.now.stage
        stages = session.story.stages
        if was == now or was not in stages or now not in stages:
            return False
        place = stages.index(now)
        return place < stages.index(was) or stages[place - 1] not in session.stages

    def _go_back(self) -> None:
        with suppress(DoesNotRepeat):
            self._loop.restore(self._loop.session.trace[:-1])
