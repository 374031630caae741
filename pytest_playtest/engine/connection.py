"""The one reader of the wire, for a run and for a replay alike."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from pytest_playtest.core import events
from pytest_playtest.core.assets import hooks_folder
from pytest_playtest.core.failure import Failure, ScriptError
from pytest_playtest.core.observation import FPS
from pytest_playtest.core.settings import Settings
from pytest_playtest.engine import failures
from pytest_playtest.engine.launch import Live
from pytest_playtest.engine.project.missing_files import missing_file
from pytest_playtest.engine.wire import Disconnected, Silence

Message = dict[str, Any]

# Loading a big game and compiling its shaders takes longer than any frame after it.
_START_SECONDS = 90
_FIRST_FRAME_FACTOR = 3
_EXIT_SECONDS = 5


class Connection:
    """One launch of the game. What it reports goes to `emit`, and the first failure stays."""

    def __init__(
        self, live: Live, settings: Settings, emit: Callable[[events.Event], None]
    ) -> None:
        self.live = live
        self.emit = emit
        self.on_pulse: Callable[[], None] = lambda: None
        self.frame = 0
        """As last heard."""
        self.failure: Failure | None = None
        self.ending: Failure | None = None
        """The game's hang, crash or quit, which may come after another failure."""
        self.is_over = False
        """Whether the game can be asked nothing more."""
        self.missing_files: list[str] = []
        """A sentence for each file of its own that the game asked for in vain."""
        self._settings = settings

    def open(self) -> Message:
        """Wait for the hooks' first message."""
        patience = max(_START_SECONDS, self._settings.hang_seconds)
        try:
            self.live.wire.accept(patience, lambda: self.live.process.status() is None)
        except (Silence, Disconnected) as trouble:
            return self._lose(trouble, patience)
        return self._receive(self._settings.hang_seconds * _FIRST_FRAME_FACTOR)

    def exchange(self, command: Message) -> Message:
        """Send a command and wait for its answer, which is empty if the game was lost."""
        self.live.wire.send(command)
        return self._receive(self._settings.hang_seconds)

    def await_exit(self) -> None:
        """Give a game that has said goodbye the time to quit."""
        self.live.process.wait(_EXIT_SECONDS)

    def fail(self, failure: Failure) -> None:
        """Keep the first cause: what follows it is only its effect."""
        self.failure = self.failure or failure

    def _receive(self, patience: float) -> Message:
        # Until the answer has come, an interruption would leave the two sides out of step.
        self.is_over = True
        try:
            while True:
                message = self.live.wire.receive(patience)
                patience = self._settings.hang_seconds if message["frame"] else patience
                for fields in message["events"]:
                    self._take_event(fields)
                self.frame = message["frame"]
                if message["type"] != "pulse":
                    break
                self.on_pulse()
        except (Silence, Disconnected) as trouble:
            return self._lose(trouble, patience)
        self.is_over = message["type"] not in ("outcome", "answer")
        if message.get("mistakes"):
            self.fail(failures.adapter_error(self._settings.adapter, message["mistakes"]))
        if message["type"] == "quit":
            self._end(failures.early_quit(self.live.process))
        return message

    def _lose(self, trouble: Exception, patience: float) -> Message:
        self.is_over = True
        process = self.live.process
        is_silent = isinstance(trouble, Silence)
        self._end(
            failures.hang(process, patience) if is_silent else failures.crash(process, str(trouble))
        )
        return {}

    def _end(self, ending: Failure) -> None:
        self.ending = ending
        self.fail(ending)

    def _take_event(self, fields: Message) -> None:
        self.frame = fields["frame"]
        when = {"frame": self.frame, "elapsed": round(self.frame / FPS, 3)}
        if fields["kind"] == "error":
            for event in self._sort_error(fields):
                self.emit(event.model_copy(update=when))
            return
        with suppress(ValidationError):
            self.emit(events.KINDS[fields["kind"]].model_validate(fields | when))

    def _sort_error(self, fields: Message) -> list[events.Event]:
        """Tell the game's script errors from the adapter's, our own and the engine's warnings."""
        hooks, adapter = hooks_folder().as_posix(), self._settings.adapter
        calls = [call for call in fields["stack"] if not call.startswith(hooks)]
        error = ScriptError.model_validate(fields | {"stack": calls})
        line = f"{error.file}:{error.line}: {error.message}"
        found: list[events.Event] = []
        missing = missing_file(error.message, self.live.copy.folder)
        if missing and missing not in self.missing_files:
            self.missing_files.append(missing)
            found.append(events.Noted(topic="finding", text=missing))
        if not fields["script"]:
            place = f" ({calls[0]})" if calls else ""
            found.append(events.Noted(topic="warning", text=error.message + place))
        elif error.file.startswith(hooks):
            found.append(events.Noted(topic="warning", text=f"In playtest's hooks: {line}"))
        elif adapter and any(
            it.startswith(adapter.parent.as_posix()) for it in (error.file, *calls)
        ):
            self.fail(failures.adapter_error(adapter, [line, *calls[:4]]))
        else:
            allowed = any(re.search(pattern, line) for pattern in self._settings.allow_errors)
            found.append(events.Errored(error=error, allowed=allowed))
            if not allowed:
                self.fail(failures.script_error(error))
        return found
