"""A game that is played one step at a time, and can be brought back to any earlier step.

Going back uses input alone. The game is started afresh from the profile that it first had, and is
given the same orders again. An order holds every choice that was made, and the engine runs at a
fixed step, so a game that repeats passes through the same states. Each step's state key is checked.

Invariants:
- `trace` leads from the launch to the present, with no gap.
- The recording is of the present launch alone, so it is one unbroken play.
"""

from collections.abc import Callable, Sequence

from pytest_playtest.core import events
from pytest_playtest.core.effects import differences
from pytest_playtest.core.errors import PlaythroughFailed
from pytest_playtest.core.observation import FPS, Observation
from pytest_playtest.core.skills import Arguments, Order
from pytest_playtest.core.steps import Action, Attempt, Decision, Outcome, Result
from pytest_playtest.core.trace import Actor, Step, Trace
from pytest_playtest.engine import typed_secrets
from pytest_playtest.engine.connection import Message
from pytest_playtest.engine.running_game import ENDED, RunningGame

_BY_HAND = Decision(action=Action(skill="by_hand", seconds=10**7), rationale="a person played")
_CLOSE_LOOK = Decision(action=Action(skill="wait"), rationale="the bot looks at the game")


class StoppedByPerson(PlaythroughFailed):
    """The person who watches pressed F8, or closed the window."""


class DoesNotRepeat(Exception):
    """The same input led somewhere else. The message says where the two plays parted."""


class Session(RunningGame):
    """A running game with the trace of its steps, whether a bot took them or a person."""

    trace: Trace = ()
    """The steps from the launch until now."""
    stopped = False
    """Whether the person who watches has ended the run."""
    handovers = 0
    """How often that person has had the controls."""
    _moved_on = False

    def step(self, decision: Decision, actor: Actor, alternatives: Sequence[str] = ()) -> Attempt:
        """Carry out one decision. Once the game has failed, nothing more happens."""
        __tracebackhide__ = True
        known = len(self._settings.masks)
        decision = typed_secrets.by_variable(self._settings, decision, self.observation)
        if len(self._settings.masks) > known:
            self.extras["secrets"] = typed_secrets.for_the_hooks(self._settings)
        before, action = self.observation, decision.action
        if self.has_ended:
            return Attempt.of(before, decision, ENDED, before)
        order = self._interpreter.order_for(action, before)
        if actor != "test":
            why = decision.model_dump(include={"rationale", "level", "rule", "purpose"})
            why |= {"keys": order.keys, "alternatives": alternatives}
            # A recorded step's input is in the recording, and would swamp the log.
            details = (
                action.model_copy(update={"options": {}}) if order.skill == "recorded" else action
            )
            self._log.write(events.Decided(choice=action.id, details=details, **why))
        if self._moved_on:
            self._moved_on = False
            outcome = Outcome(result=Result.INTERRUPTED, detail="a person had the controls")
            self._log.write(events.Acted(action=action.id, **dict(outcome)))
            return Attempt.of(before, decision, outcome, before)
        began = self._log.elapsed
        attempt = Attempt.of(before, decision, self._give(order), self.observation)
        if cut_at := attempt.outcome.found.cut_at:
            order = order.model_copy(update={"frames": cut_at - 1})
        self._keep(attempt, actor, order, alternatives)
        took: Message = {"seconds": round(self._log.elapsed - began, 3)}
        took["slowest_frame_wall_ms"] = self._reply.get("slowest_ms", 0)
        self._log.write(events.Acted(action=action.id, **took, **dict(attempt.outcome)))
        self._learn(attempt)
        self._log_observation()
        self._obey()
        return attempt

    def restore(self, trace: Trace, follow: Callable[[Observation, Step, Attempt], None]) -> None:
        """Bring a fresh game to the end of a trace. `follow` is told of each step on the way.

        Raises:
            DoesNotRepeat: If a step led elsewhere. The game is left at that step.
        """
        is_fresh, logged = not (self.trace or self.has_ended), {*self.stages}
        self._is_restoring = True
        try:
            if not is_fresh:
                self._running.close()
                self.recording.begin_again(self._profile)
                self.trace, self.stages = (), []
                self._launch(pictures_from=trace[-1].frame if trace else 0)
                self._take_reply(self._connection.open())
            for step in trace:
                attempt = self._repeat(step)
                follow(self.observation, step, attempt)
        finally:
            self._is_restoring = False
            key = self.observation.state_key
            self._log.write(events.Restored(steps=len(self.trace), state_key=key))
            for stage in (it for it in self.stages if it not in logged):
                self._log.write(events.StageEntered(stage=stage))
            self._log_observation()

    def look_closely(self) -> bool:
        """Have the hooks load the bot's senses, and return whether they had to. No frame passes.

        While only recorded steps are played, `observation` has no screen, goals or things.
        """
        is_brief = self._hooks.get("defers_bot") and not self.has_ended
        if not is_brief or any(it.order.skill != "recorded" for it in self.trace):
            return False
        self.step(_CLOSE_LOOK, "test")
        return True

    def keep_responding(self) -> None:
        """Call this often during a long wait, so that a window is drawn and its keys work."""
        if self._settings.display == "window":
            self._ask({"keys": True})
            handovers = self.handovers
            self._obey()
            # Whatever is being decided is about a game that has moved on.
            self._moved_on = self._moved_on or self.handovers > handovers

    def _repeat(self, step: Step) -> Attempt:
        before = self.observation
        outcome = ENDED if self.has_ended else self._give(step.order)
        attempt = Attempt.of(before, step.decision, outcome, self.observation)
        self._keep(attempt, step.actor, step.order, step.alternatives)
        if self.observation.state_key != step.state_key:
            raise DoesNotRepeat(_parting(len(self.trace), step, self.trace[-1]))
        return attempt

    def _keep(self, attempt: Attempt, actor: Actor, order: Order, others: Sequence[str]) -> None:
        step = Step(
            actor=actor,
            decision=attempt.decision,
            alternatives=tuple(others),
            order=order,
            result=attempt.outcome.result,
            effect=attempt.effect,
            frame=self._connection.frame,
            state_key=self.observation.state_key,
        )
        self.trace += (step,)

    def _learn(self, attempt: Attempt) -> None:
        if lessons := self._interpreter.learn(attempt, self.observation):
            self.observation = self._interpreter.interpret(self.observation, self._facts)
            for text in lessons:
                self._log.write(events.Noted(topic="inferred", text=text))

    def _obey(self) -> None:
        """Do what the person who watches has asked for."""
        __tracebackhide__ = True
        while self._reply.get("request") == "controls" and not self.has_ended:
            self._hand_over()
        if self._reply.get("request") == "stop" and not self.failure:
            self.stopped, self._moved_on, self._reply = True, False, {}
            self.extras["stopping"] = True
            raise StoppedByPerson("The run was ended by hand.")

    def _hand_over(self) -> None:
        since, before = self._log.elapsed, self.observation
        outcome = self._give(self._interpreter.order_for(_BY_HAND.action, before))
        attempt = Attempt.of(before, _BY_HAND, outcome, after := self.observation)
        played = Arguments(
            inputs=self.recording.inputs_between(before.frame, after.frame),
            seconds=(after.frame - before.frame) / FPS,
        )
        clip = _BY_HAND.action.model_copy(update={"skill": "clip"}).given(played)
        self._keep(attempt, "person", self._interpreter.order_for(clip, before), ())
        walked = differences({"position": before.position}, {"position": after.position})
        self._log.write(events.Handled(since=since, changes=walked | attempt.effect.changes))
        self._log_observation()
        self.handovers += 1


def _parting(number: int, first: Step, again: Step) -> str:
    """Where two plays of one trace part, in a sentence."""
    was, now = ({name: pair[1] for name, pair in s.effect.changes.items()} for s in (first, again))
    parted = differences(was, now, absent="as it was").items()
    told = (f"{name} {pair[0]} the first time, and {pair[1]} now" for name, pair in parted)
    what = next(told, "the game in another state than the first time")
    return f"The game does not repeat: step {number}, {first.decision.action.id}, left {what}."
