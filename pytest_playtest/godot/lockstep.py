"""A running game: carries out actions in it, and logs all that it reports."""

import re
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from pytest_playtest import events
from pytest_playtest.assets import hooks_folder
from pytest_playtest.errors import PlaythroughFailed
from pytest_playtest.godot import mishaps
from pytest_playtest.godot.launch import FPS, Live
from pytest_playtest.godot.mishaps import Mishap
from pytest_playtest.godot.missing import missing_file
from pytest_playtest.godot.wire import Disconnected, Silence
from pytest_playtest.log import EventLog
from pytest_playtest.model import Action, Observation, Outcome, Result, ScriptError, Story
from pytest_playtest.settings import Settings

# Loading a big game and compiling its shaders takes longer than any frame after it.
_START_SECONDS = 90
_EXIT_SECONDS = 5
# What a game does in answer to the last action, such as raising an error, belongs to the run.
_LAST_FRAMES = Action(skill="wait", options={"seconds": 3 / FPS})
_BY_HAND = Action(skill="by_hand", seconds=10**7)


class StoppedByPerson(PlaythroughFailed):
    """The person who watches pressed F8, or closed the window."""


class Lockstep:
    """Our side of the hooks. The game stands still between actions."""

    def __init__(self, live: Live, settings: Settings, log: EventLog) -> None:
        self.live = live
        self._settings = settings
        self._log = log
        self.observation = Observation()
        self.story = Story()
        self.stages: list[str] = []
        """Each stage that has been seen, even for one frame, in order."""
        self.stage = ""
        """The stage as last heard, which is later than `observation` if the game died."""
        self.mishap: Mishap | None = None
        self.missing_files: list[str] = []
        """A sentence for each file of its own that the game asked for in vain."""
        self._over = False
        self._ended: float | None = None
        self._logged_things: list[str] = []
        self.extras: dict[str, Any] = {}
        """Sent along with the next action."""
        self.on_pulse: Callable[[float, str], None] = lambda _elapsed, _stage: None
        self.stopped = False
        """Whether the person who watches has ended the run."""
        self.handovers = 0
        """How often that person has had the controls."""
        self._request = ""
        self._moved_on = False

    @property
    def elapsed(self) -> float:
        """Game seconds since launch, as last heard."""
        return self._log.elapsed

    def do(self, action: Action) -> Outcome:
        """Carry out one action. Once the game has failed, nothing more happens."""
        if self._over or self.mishap:
            return Outcome(result=Result.GONE, detail="the game has ended")
        __tracebackhide__ = True
        began = self._log.elapsed
        if self._moved_on:
            self._moved_on, reply = False, {}
            outcome = Outcome(result=Result.INTERRUPTED, detail="a person had the controls")
        else:
            reply = self._exchange({"action": action.model_dump()})
            outcome = self._outcome_in(reply)
        acted = events.Acted(
            action=action.id,
            seconds=round(self._log.elapsed - began, 3),
            slowest_frame_wall_ms=reply.get("slowest_ms", 0),
            **dict(outcome),
        )
        self._log.write(acted)
        self._log_observation()
        self._obey()
        return outcome

    def variables(self) -> dict[str, Any]:
        """The script variables of the autoloads, the scene's root and the player."""
        return dict(self._ask({"variables": True}).get("variables", {}))

    def keep_responding(self) -> None:
        """Call this often during a long wait, so that a window is drawn and its keys work."""
        if self._settings.display == "window":
            self._ask({"keys": True})
            handovers = self.handovers
            self._obey()
            # Whatever is being decided is about a game that has moved on.
            self._moved_on = self._moved_on or self.handovers > handovers

    def start(self) -> None:
        """Wait for the first frame."""
        live = self.live
        reply: dict[str, Any] = {}
        patience = max(_START_SECONDS, self._settings.hang_seconds)
        try:
            live.wire.accept(patience, lambda: live.process.status() is None)
        except (Silence, Disconnected) as trouble:
            self._lose(trouble, patience)
        else:
            reply = self._await_reply(self._settings.hang_seconds * 3)
        self._outcome_in(reply)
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

    def finish(self) -> None:
        """Take the last picture, and let the game quit as it would for a player."""
        if not self._over:
            self.live.wire.send({"action": _LAST_FRAMES.model_dump(), "finish": True})
            self._await_reply(self._settings.hang_seconds)
            self.live.process.wait(_EXIT_SECONDS)
        self._over = True
        self._ended = self._ended or time.monotonic()

    @property
    def wall_seconds(self) -> float:
        """From the launch until the game's exit, or until now."""
        return (self._ended or time.monotonic()) - self.live.began

    def _ask(self, question: dict[str, Any]) -> dict[str, Any]:
        return {} if self._over or self.mishap else self._exchange(question)

    def _exchange(self, command: dict[str, Any]) -> dict[str, Any]:
        self.live.wire.send(command | self.extras)
        # A picture is taken only with an action.
        kept = () if "action" in command else ("picture",)
        self.extras = {name: self.extras[name] for name in kept if name in self.extras}
        return self._await_reply(self._settings.hang_seconds)

    def _obey(self) -> None:
        """Do what the person who watches has asked for."""
        __tracebackhide__ = True
        while self._request == "controls" and not (self._over or self.mishap):
            self._hand_over()
        if self._request == "stop" and not self.mishap:
            self.stopped, self._moved_on, self._request = True, False, ""
            self.extras["stopping"] = True
            raise StoppedByPerson("The run was ended by hand.")

    def _hand_over(self) -> None:
        since, before = self._log.elapsed, self.observation
        outcome = self._outcome_in(self._exchange({"action": _BY_HAND.model_dump()}))
        changes = _differences(before, self.observation) | outcome.changes
        self._log.write(events.Handled(since=since, changes=changes))
        self._log_observation()
        self.handovers += 1

    def _await_reply(self, patience: float) -> dict[str, Any]:
        # Until the reply has come, an interruption would leave the two sides out of step.
        self._over = True
        try:
            while True:
                message = self.live.wire.receive(patience)
                self._take_events(message)
                if message["type"] != "pulse":
                    break
                self.on_pulse(self._log.elapsed, self.stage)
        except (Silence, Disconnected) as trouble:
            self._lose(trouble, patience)
            return {}
        self._over = message["type"] not in ("outcome", "answer")
        self._request = message.get("request", "")
        if message.get("mistakes"):
            self._fail(mishaps.adapter_error(self._settings.adapter, message["mistakes"]))
        if message["type"] == "quit":
            self._fail(mishaps.early_quit(self.live.process))
        return message

    def _lose(self, trouble: Exception, patience: float) -> None:
        self._over = True
        process = self.live.process
        if isinstance(trouble, Silence):
            self._fail(mishaps.hang(process, patience))
        else:
            self._fail(mishaps.crash(process, str(trouble)))

    def _fail(self, mishap: Mishap) -> None:
        """Keep the first cause: what follows it is only its effect."""
        self.mishap = self.mishap or mishap

    def _outcome_in(self, reply: dict[str, Any]) -> Outcome:
        if not reply:
            return Outcome(result=Result.GONE, detail="the game has ended")
        seen = reply["observation"]
        seen["elapsed"] = self._log.elapsed
        seen["gameplay_seconds"] = round(seen["gameplay_frames"] / FPS, 3)
        try:
            self.observation = Observation.model_validate(seen)
            self.story = Story.model_validate(reply["story"])
            return Outcome.model_validate(reply["outcome"])
        except ValidationError as error:
            problems = [f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:5]]
        self._fail(mishaps.adapter_error(self._settings.adapter, problems))
        return Outcome(result=Result.GONE)

    def _take_events(self, message: dict[str, Any]) -> None:
        for fields in message["events"]:
            self._log.frame = fields["frame"]
            self._log.elapsed = fields["elapsed"] = round(fields["frame"] / FPS, 3)
            if fields["kind"] == "error":
                self._take_error(fields)
                continue
            with suppress(ValidationError):
                self._log.write(events.KINDS[fields["kind"]].model_validate(fields))
            if fields["kind"] == "stage":
                self.stage = fields["stage"]
                self.stages += [self.stage] * (self.stage not in self.stages)
        self._log.frame = message["frame"]
        self._log.elapsed = round(message["frame"] / FPS, 3)

    def _take_error(self, fields: dict[str, Any]) -> None:
        hooks, adapter = hooks_folder().as_posix(), self._settings.adapter
        calls = [call for call in fields["stack"] if not call.startswith(hooks)]
        error = ScriptError.model_validate(fields | {"stack": calls})
        line = f"{error.file}:{error.line}: {error.message}"
        if missing := missing_file(error.message, self.live.copy.folder):
            self._note_once(missing)
        if not fields["script"]:
            place = f" ({calls[0]})" if calls else ""
            self._log.write(events.Noted(topic="warning", text=error.message + place))
        elif error.file.startswith(hooks):
            self._log.write(events.Noted(topic="warning", text=f"In playtest's hooks: {line}"))
        elif adapter and any(
            place.startswith(adapter.parent.as_posix()) for place in (error.file, *calls)
        ):
            self._fail(mishaps.adapter_error(adapter, [line, *calls[:4]]))
        else:
            allowed = any(re.search(pattern, line) for pattern in self._settings.allow_errors)
            self._log.write(events.Errored(error=error, allowed=allowed))
            if not allowed:
                self._fail(mishaps.script_error(error))

    def _note_once(self, finding: str) -> None:
        if finding not in self.missing_files:
            self.missing_files.append(finding)
            self._log.write(events.Noted(topic="finding", text=finding))

    def _log_observation(self) -> None:
        seen = self.observation
        ids = [thing.id for thing in seen.things]
        if ids == self._logged_things:
            seen = seen.model_copy(update={"things": ()})
        self._logged_things = ids
        self._log.write(events.Observed(observation=seen))


def _differences(before: Observation, after: Observation) -> dict[str, tuple[Any, Any]]:
    pairs = {
        name: (getattr(before, name), getattr(after, name))
        for name in ("stage", "area", "position")
    }
    for item in before.items | after.items:
        pairs[item] = (before.items.get(item, 0), after.items.get(item, 0))
    return {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}
