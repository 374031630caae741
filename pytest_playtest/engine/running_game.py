"""The game as it stands between two frames, and the questions that it answers there."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Protocol

from pydantic import ValidationError

from pytest_playtest.core import events
from pytest_playtest.core.coverage import ScriptLine
from pytest_playtest.core.effects import state_key
from pytest_playtest.core.facts import Facts
from pytest_playtest.core.failure import Failure
from pytest_playtest.core.log import EventLog
from pytest_playtest.core.observation import FPS, Observation, Story
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.skills import Guidance, Order
from pytest_playtest.core.steps import Action, Attempt, Outcome, Result
from pytest_playtest.engine import failures
from pytest_playtest.engine.cache import Say
from pytest_playtest.engine.connection import Connection, Message
from pytest_playtest.engine.launch import launch
from pytest_playtest.engine.profile import Profile
from pytest_playtest.engine.recording import Recording
from pytest_playtest.model.lookups import Findings, Lookup
from pytest_playtest.model.steps import CheckResult

ENDED = Outcome(result=Result.GONE, detail="the game has ended")

# What a game does in answer to the last action, such as raising an error, belongs to the run.
_LAST_FRAMES = Action(skill="wait", options={"seconds": 3 / FPS})


class Interpreter(Protocol):
    """Stands between the hooks' facts and whoever plays. It stays as it is when play goes back."""

    def interpret(self, seen: Observation, facts: Facts) -> Observation:
        """The observation, with what its things and options are believed to be for."""

    def order_for(self, action: Action, seen: Observation) -> Order:
        """The action, with every choice made."""

    def learn(self, attempt: Attempt, after: Observation) -> list[str]:
        """Take in what an action did. Returns a sentence for each belief that this changed."""


class RunningGame:
    """A launched game, which stands still between orders. All that happens goes to the log."""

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
        self.lines_shown: list[str] = []
        """The ids of the dialogue addons' lines, in the order in which they were shown."""
        self._script_lines: dict[str, ScriptLine] = {}
        self.extras: Message = {}
        """Sent along with the next command."""
        self.on_pulse: Callable[[float, str], None] = lambda _elapsed, _stage: None
        self.notes: list[Message] = []
        """All that the `watch` skill has noted."""
        self.check_results: list[CheckResult] = []
        """Those of the checks that were begun last."""
        self.recording = Recording.begin(log.folder, profile)
        """That of the present launch."""
        self._settings, self._profile, self._log, self._say = settings, profile, log, say
        self._interpreter = interpreter
        self._hooks = {"thorough": settings.blind_replay, **hooks}
        self._running = ExitStack()
        self._facts = Facts()
        self._logged_things: set[tuple[str, str]] = set()
        self._reply: Message = {}
        """The game's last."""
        self._is_restoring = False
        self._launch()
        self._began = self.live.began
        self._ended: float | None = None

    @property
    def failure(self) -> Failure | None:
        """Why the game cannot be played on, if it cannot."""
        return self._connection.failure

    @property
    def texts(self) -> tuple[str, ...]:
        """Every text on screen."""
        return (self.observation.text, *self._facts.labels)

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

    def read_output(self) -> None:
        """Fail on a script error that only the game's output shows."""
        self._connection.read_output()

    def variables(self, *, widely: bool = False) -> dict[str, Any]:
        """The script variables of the autoloads, the scene's root and the player, less noise.

        `widely` adds what looks like the story's in the scene's other nodes.
        """
        return dict(self._ask({"variables": True, "widely": widely}).get("variables", {}))

    def whole_state(self) -> Message:
        """What a search tells states apart by, as observe/story_state.gd gives it."""
        return self._ask({"whole_state": True})

    def counts(self) -> dict[str, float]:
        """Every whole number in the game's variables, those of the scene's nodes too."""
        return dict(self._ask({"counts": True}).get("counts", {}))

    def script_lines(self) -> dict[str, ScriptLine]:
        """Every line of the dialogue addons' scripts, by its id. No frame passes."""
        self._ask({"list_lines": True})
        return self._script_lines

    def look_up(self, lookup: Lookup) -> Findings:
        """Ask after what a walkthrough names. No frame passes."""
        return Findings(**self._ask({"look_up": lookup.model_dump()}).get("findings", {}))

    def view(self, wanted: Message) -> Message:
        """What runtime/session_driver.gd shows of the game. No frame passes."""
        return dict(self._ask({"view": wanted}).get("view", {}))

    def take_picture(self, file: Path, without: Sequence[str]) -> dict[str, list[list[float]]]:
        """Write the screen as a PNG, and give the rectangles of these nodes. No frame passes."""
        wanted = {"file": file.as_posix(), "without": without}
        return dict(self._ask({"screen": wanted}).get("screen", {}))

    def begin_checks(self, checks: Message) -> None:
        """Have the hooks look at a step's checks from now on. No frame passes."""
        self.check_results = []
        self._ask(checks)

    def pass_milestone(self, name: str) -> None:
        """A walkthrough's milestone counts as a stage, unless the game has named it so already."""
        if name not in self.stages:
            self._hear(events.StageEntered(stage=name))
            self.extras["picture"] = "stage"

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

    def _launch(self, **more: Any) -> None:
        __tracebackhide__ = True
        hooks = {"recording": self.recording.file.as_posix(), **self._hooks, **more}
        started = launch(
            self._settings, self._profile, self._log.folder, say=self._say, hooks=hooks
        )
        self.live = self._running.enter_context(started)
        self._connection = Connection(self.live, self._settings, self._hear, self._pulse)
        self.missing_files = self._connection.missing_files
        self.own_errors = self._connection.own_errors
        self._guidance = Guidance()

    def _give(self, order: Order) -> Outcome:
        """Have an order carried out. Guidance is sent, and is logged, only when it has changed."""
        is_new, self._guidance = order.guidance != self._guidance, order.guidance
        if is_new:
            self._hear(events.Guided(guidance=order.guidance))
        fields = order.model_dump(exclude=set() if is_new else {"guidance"})
        return self._take_reply(self._exchange({"order": fields}))

    def _ask(self, question: Message) -> Message:
        return {} if self.has_ended else self._exchange(question)

    def _exchange(self, command: Message) -> Message:
        extras = self.extras
        # A picture is taken only with an order.
        self.extras = {} if "order" in command else {k: extras[k] for k in {"picture"} & {*extras}}
        reply = self._reply = self._connection.exchange(command | extras)
        if "checks" in reply:
            self.check_results = list(map(CheckResult.model_validate, reply["checks"]))
        return reply

    def _take_reply(self, reply: Message) -> Outcome:
        self._keep_time()
        if not reply:
            return ENDED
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
        elif isinstance(event, events.LineShown):
            self.lines_shown.append(event.id)
        elif isinstance(event, events.LinesListed):
            self._script_lines |= {line.id: line for line in event.lines}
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
