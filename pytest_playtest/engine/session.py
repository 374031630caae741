"""A game that is played one step at a time, and can be brought back to any earlier step.

Going back uses input alone. The game is started afresh from the profile that it first had, and is
given the same orders again. An order holds every choice that was made, and the engine runs at a
fixed step, so a game that repeats passes through the same states. Each step's state key is checked.

Invariants:
- `trace` leads from the launch to the present, with no gap.
- The recording is of the present launch alone, so it is one unbroken play.
"""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from typing import Any, Protocol

from pydantic import ValidationError

from pytest_playtest.core import events
from pytest_playtest.core.effects import differences, state_key
from pytest_playtest.core.errors import PlaythroughFailed
from pytest_playtest.core.facts import Facts
from pytest_playtest.core.failure import Failure
from pytest_playtest.core.log import EventLog
from pytest_playtest.core.observation import FPS, Observation, Story
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.skills import Arguments, Guidance, Order
from pytest_playtest.core.steps import Action, Attempt, Decision, Outcome, Result
from pytest_playtest.core.trace import Actor, Step, Trace
from pytest_playtest.engine import failures, typed_secrets
from pytest_playtest.engine.cache import Say
from pytest_playtest.engine.connection import Connection, Message
from pytest_playtest.engine.launch import Live, launch
from pytest_playtest.engine.profile import Profile
from pytest_playtest.engine.recording import Recording
from pytest_playtest.model.lookups import Findings, Lookup
from pytest_playtest.model.steps import CheckResult

# What a game does in answer to the last action, such as raising an error, belongs to the run.
_LAST_FRAMES = Action(skill="wait", options={"seconds": 3 / FPS})
_BY_HAND = Decision(action=Action(skill="by_hand", seconds=10**7), rationale="a person played")
_ENDED = Outcome(result=Result.GONE, detail="the game has ended")


class StoppedByPerson(PlaythroughFailed):
    """The person who watches pressed F8, or closed the window."""


class DoesNotRepeat(Exception):
    """The same input led somewhere else. The message says where the two plays parted."""


class Interpreter(Protocol):
    """Stands between the hooks' facts and whoever plays. It stays as it is when play goes back."""

    def interpret(self, seen: Observation, facts: Facts) -> Observation:
        """The observation, with what its things and options are believed to be for."""

    def order_for(self, action: Action, seen: Observation) -> Order:
        """The action, with every choice made."""

    def learn(self, attempt: Attempt, after: Observation) -> list[str]:
        """Take in what an action did. Returns a sentence for each belief that this changed."""


class Session:
    """The game stands still between steps. All that happens in it goes to the log."""

    def __init__(
        self,
        settings: Settings,
        profile: Profile,
        log: EventLog,
        interpreter: Interpreter,
        *,
        say: Say,
        hooks: Mapping[str, Any],
    ) -> None:
        self.observation = Observation()
        self.story = Story()
        self.stages: list[str] = []
        """Each stage that has been seen, even for one frame, in order."""
        self.stage = ""
        """The stage as last heard, which is later than `observation` if the game died."""
        self.extras: Message = {}
        """Sent along with the next command."""
        self.on_pulse: Callable[[float, str], None] = lambda _elapsed, _stage: None
        self.stopped = False
        """Whether the person who watches has ended the run."""
        self.handovers = 0
        """How often that person has had the controls."""
        self.notes: list[Message] = []
        """All that the `watch` skill has noted."""
        self.check_results: list[CheckResult] = []
        """Those of the checks that were begun last."""
        self._settings, self._profile, self._log, self._say = settings, profile, log, say
        self._interpreter = interpreter
        self._recording = Recording.begin(log.folder, profile)
        self._hooks = {"thorough": settings.blind_replay, **hooks}
        self._running = ExitStack()
        self._steps: list[Step] = []
        self._facts = Facts()
        self._guidance = Guidance()
        self._logged_things: set[tuple[str, str]] = set()
        self._request = ""
        self._moved_on = self._is_restoring = False
        self._connection = self._launch()
        self._began = self.live.began
        self._ended: float | None = None

    @property
    def live(self) -> Live:
        """The present launch."""
        return self._connection.live

    @property
    def failure(self) -> Failure | None:
        """Why the game cannot be played on, if it cannot."""
        return self._connection.failure

    @property
    def missing_files(self) -> list[str]:
        """A sentence for each file of its own that the game asked for in vain."""
        return self._connection.missing_files

    @property
    def texts(self) -> tuple[str, ...]:
        """Every text on screen."""
        return (self.observation.text, *self._facts.labels)

    @property
    def trace(self) -> Trace:
        """The steps from the launch until now."""
        return tuple(self._steps)

    @property
    def recording(self) -> Recording:
        """That of the present launch."""
        return self._recording

    @property
    def has_ended(self) -> bool:
        """Whether nothing more can be done in the game."""
        return self._connection.is_over or self.failure is not None

    @property
    def wall_seconds(self) -> float:
        """From the first launch until the game's exit, or until now."""
        return (self._ended or time.monotonic()) - self._began

    def start(self) -> None:
        """Wait for the first frame."""
        live = self.live
        self._take_reply(self._connection.open())
        launched = events.Launched(
            game=live.project.name,
            folder=str(live.project.folder),
            fingerprint=live.fingerprint,
            godot=live.engine.version,
            display=live.display.kind,
            why_no_pictures=live.display.why_no_pictures,
            **dict(self.story),
        )
        self._log.write(launched)
        self._log_observation()

    def step(self, decision: Decision, actor: Actor, alternatives: Sequence[str] = ()) -> Attempt:
        """Carry out one decision. Once the game has failed, nothing more happens."""
        __tracebackhide__ = True
        known = len(self._settings.masks)
        decision = typed_secrets.by_variable(self._settings, decision, self.observation)
        if len(self._settings.masks) > known:
            self.extras["secrets"] = typed_secrets.for_the_hooks(self._settings)
        before, action = self.observation, decision.action
        if self.has_ended:
            return Attempt.of(before, decision, _ENDED, before)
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
        reply = self._give(order)
        attempt = Attempt.of(before, decision, self._take_reply(reply), self.observation)
        if cut_at := attempt.outcome.found.cut_at:
            order = order.model_copy(update={"frames": cut_at - 1})
        self._keep(attempt, actor, order, alternatives)
        took: Message = {"seconds": round(self._log.elapsed - began, 3)}
        took["slowest_frame_wall_ms"] = reply.get("slowest_ms", 0)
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
        is_fresh, logged = not (self._steps or self.has_ended), {*self.stages}
        self._is_restoring = True
        try:
            if not is_fresh:
                self._running.close()
                self._recording.begin_again(self._profile)
                self._steps, self.stages, self._guidance = [], [], Guidance()
                self._connection = self._launch(pictures_from=trace[-1].frame if trace else 0)
                self._take_reply(self._connection.open())
            for step in trace:
                attempt = self._repeat(step)
                follow(self.observation, step, attempt)
        finally:
            self._is_restoring = False
            key = self.observation.state_key
            self._log.write(events.Restored(steps=len(self._steps), state_key=key))
            for stage in (it for it in self.stages if it not in logged):
                self._log.write(events.StageEntered(stage=stage))
            self._log_observation()

    def read_output(self) -> None:
        """Fail on a script error that only the game's output shows."""
        self._connection.read_output()

    def variables(self, *, widely: bool = False) -> dict[str, Any]:
        """The script variables of the autoloads, the scene's root and the player, less noise.

        `widely` adds what looks like the story's in the scene's other nodes.
        """
        return dict(self._ask({"variables": True, "widely": widely}).get("variables", {}))

    def counts(self) -> dict[str, float]:
        """Every whole number in the game's variables, those of the scene's nodes too."""
        return dict(self._ask({"counts": True}).get("counts", {}))

    def look_up(self, lookup: Lookup) -> Findings:
        """Ask after what a walkthrough names. No frame passes."""
        return Findings(**self._ask({"look_up": lookup.model_dump()}).get("findings", {}))

    def begin_checks(self, checks: Message) -> None:
        """Have the hooks look at a step's checks from now on. No frame passes."""
        self.check_results = []
        self._ask(checks)

    def pass_milestone(self, name: str) -> None:
        """A walkthrough's milestone counts as a stage, unless the game has named it so already."""
        if name not in self.stages:
            self._hear(events.StageEntered(stage=name))
            self.extras["picture"] = "stage"

    def keep_responding(self) -> None:
        """Call this often during a long wait, so that a window is drawn and its keys work."""
        if self._settings.display == "window":
            self._ask({"keys": True})
            handovers = self.handovers
            self._obey()
            # Whatever is being decided is about a game that has moved on.
            self._moved_on = self._moved_on or self.handovers > handovers

    def finish(self) -> None:
        """Take the last picture, and let the game quit as it would for a player."""
        if not self._connection.is_over:
            order = self._interpreter.order_for(_LAST_FRAMES, self.observation)
            self._connection.exchange({"order": order.model_dump(), "finish": True})
            self._connection.await_exit()
            self._keep_time()
        self._connection.is_over = True
        self._ended = self._ended or time.monotonic()

    def close(self) -> None:
        """End the engine, and clear away what it needed."""
        self._running.close()

    def _launch(self, **more: Any) -> Connection:
        __tracebackhide__ = True
        hooks = {"recording": self._recording.file.as_posix(), **self._hooks, **more}
        started = launch(
            self._settings, self._profile, self._log.folder, say=self._say, hooks=hooks
        )
        connection = Connection(self._running.enter_context(started), self._settings, self._hear)
        connection.on_pulse = self._pulse
        return connection

    def _repeat(self, step: Step) -> Attempt:
        before = self.observation
        outcome = _ENDED if self.has_ended else self._take_reply(self._give(step.order))
        attempt = Attempt.of(before, step.decision, outcome, self.observation)
        self._keep(attempt, step.actor, step.order, step.alternatives)
        if self.observation.state_key != step.state_key:
            raise DoesNotRepeat(_parting(len(self._steps), step, self._steps[-1]))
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
        self._steps.append(step)

    def _learn(self, attempt: Attempt) -> None:
        if lessons := self._interpreter.learn(attempt, self.observation):
            self.observation = self._interpreter.interpret(self.observation, self._facts)
            for text in lessons:
                self._log.write(events.Noted(topic="inferred", text=text))

    def _give(self, order: Order) -> Message:
        """Guidance crosses the wire, and is logged, only when it has changed."""
        is_new, self._guidance = order.guidance != self._guidance, order.guidance
        if is_new:
            self._hear(events.Guided(guidance=order.guidance))
        return self._exchange(
            {"order": order.model_dump(exclude=set() if is_new else {"guidance"})}
        )

    def _ask(self, question: Message) -> Message:
        return {} if self.has_ended else self._exchange(question)

    def _exchange(self, command: Message) -> Message:
        extras = self.extras
        # A picture is taken only with an order.
        self.extras = {} if "order" in command else {k: extras[k] for k in {"picture"} & {*extras}}
        reply = self._connection.exchange(command | extras)
        self._request = reply.get("request", "")
        if "checks" in reply:
            self.check_results = list(map(CheckResult.model_validate, reply["checks"]))
        return reply

    def _obey(self) -> None:
        """Do what the person who watches has asked for."""
        __tracebackhide__ = True
        while self._request == "controls" and not self.has_ended:
            self._hand_over()
        if self._request == "stop" and not self.failure:
            self.stopped, self._moved_on, self._request = True, False, ""
            self.extras["stopping"] = True
            raise StoppedByPerson("The run was ended by hand.")

    def _hand_over(self) -> None:
        since, before = self._log.elapsed, self.observation
        reply = self._give(self._interpreter.order_for(_BY_HAND.action, before))
        attempt = Attempt.of(before, _BY_HAND, self._take_reply(reply), after := self.observation)
        played = Arguments(
            inputs=self._recording.inputs_between(before.frame, after.frame),
            seconds=(after.frame - before.frame) / FPS,
        )
        clip = _BY_HAND.action.model_copy(update={"skill": "clip"}).given(played)
        self._keep(attempt, "person", self._interpreter.order_for(clip, before), ())
        walked = differences({"position": before.position}, {"position": after.position})
        self._log.write(events.Handled(since=since, changes=walked | attempt.effect.changes))
        self._log_observation()
        self.handovers += 1

    def _take_reply(self, reply: Message) -> Outcome:
        self._keep_time()
        if not reply:
            return _ENDED
        fields = reply["observation"]
        fields["elapsed"] = self._log.elapsed
        fields["gameplay_seconds"] = round(fields["gameplay_frames"] / FPS, 3)
        try:
            seen, self._facts = Observation.model_validate(fields), Facts(**reply["facts"])
            self.story = Story.model_validate(reply["story"])
            outcome = Outcome.model_validate(reply["outcome"])
            self.notes += reply["notes"]
        except ValidationError as error:
            problems = [f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:5]]
            self._connection.fail(failures.adapter_error(self._settings.adapter, problems))
            return Outcome(result=Result.GONE)
        seen = seen.model_copy(update={"state_key": state_key(seen, self._facts.world)})
        self.observation = self._interpreter.interpret(seen, self._facts)
        return outcome

    def _hear(self, event: events.Event) -> None:
        if isinstance(event, events.StageEntered):
            self.stage = event.stage
            self.stages += [self.stage] * (self.stage not in self.stages)
        if not self._is_restoring:
            self._keep_time()
            self._log.write(event)

    def _pulse(self) -> None:
        self._keep_time()
        self.on_pulse(self._log.elapsed, self.stage)

    def _keep_time(self) -> None:
        self._log.frame = self._connection.frame
        self._log.elapsed = round(self._connection.frame / FPS, 3)

    def _log_observation(self) -> None:
        seen = self.observation
        new = tuple(it for it in seen.things if (seen.area, it.id) not in self._logged_things)
        self._logged_things = {(seen.area, thing.id) for thing in seen.things}
        self._log.write(events.Observed(observation=seen.model_copy(update={"things": new})))


def _parting(number: int, first: Step, again: Step) -> str:
    """Where two plays of one trace part, in a sentence."""
    was, now = ({name: pair[1] for name, pair in s.effect.changes.items()} for s in (first, again))
    parted = differences(was, now, absent="as it was").items()
    told = (f"{name} {pair[0]} the first time, and {pair[1]} now" for name, pair in parted)
    what = next(told, "the game in another state than the first time")
    return f"The game does not repeat: step {number}, {first.decision.action.id}, left {what}."
