"""The one reader of the wire, for a run and for a replay alike."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from pytest_playtest.core import events
from pytest_playtest.core.failure import Failure, Stop
from pytest_playtest.core.observation import FPS
from pytest_playtest.core.settings import Settings
from pytest_playtest.engine import failures, typed_secrets
from pytest_playtest.engine.error_sorter import ErrorSorter
from pytest_playtest.engine.launch import Live
from pytest_playtest.engine.wire import Disconnected, Silence

Message = dict[str, Any]

# Loading a big game and compiling its shaders takes longer than any frame after it.
_START_SECONDS = 90
_FIRST_FRAME_FACTOR = 3


class Connection:
    """One launch of the game. What it reports goes to `emit`, and the first failure stays."""

    def __init__(
        self,
        live: Live,
        settings: Settings,
        emit: Callable[[events.Event], None],
        on_pulse: Callable[[], None] = lambda: None,
    ) -> None:
        self.live = live
        self._emit = emit
        self._on_pulse = on_pulse
        self.frame = 0
        """As last heard."""
        self.failure: Failure | None = None
        self.ending: Failure | None = None
        """The game's hang, crash or quit, which may come after another failure."""
        self.is_over = False
        """Whether the game can be asked nothing more."""
        self._errors = ErrorSorter(settings, live.copy.folder, self._hear, self.fail)
        self.missing_files, self.own_errors = self._errors.missing_files, self._errors.own_errors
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
        """Wait for a game that is quitting to end. What goes wrong meanwhile counts too."""
        process, patience = self.live.process, self._settings.hang_seconds
        if self.ending is None and (status := process.wait(patience)) != 0:
            self._end(failures.bad_exit(process, status, patience))
        self.read_output()

    def read_output(self) -> None:
        """Take in the errors that the game printed, and of which the hooks could not tell."""
        process = self.live.process
        printed = [it | {"message": process.hide(it["message"])} for it in process.errors.all()]
        self._errors.sort_printed(printed)

    def fail(self, failure: Failure) -> None:
        """Keep the first cause: what follows it is only its effect. A quit may be no failure."""
        if self.failure is None or self.failure.stop is Stop.GAME_QUIT:
            self.failure = failure

    def _receive(self, patience: float) -> Message:
        # Until the answer has come, an interruption would leave the two sides out of step.
        self.is_over = True
        try:
            while True:
                message = self.live.wire.receive(patience)
                patience = self._settings.hang_seconds if message["frame"] else patience
                self._take_secrets(message.pop("secrets", None))
                for fields in message["events"]:
                    self._take_event(fields)
                self.frame = message["frame"]
                if message["type"] != "pulse":
                    break
                self._on_pulse()
        except (Silence, Disconnected) as trouble:
            return self._lose(trouble, patience)
        self.is_over = message["type"] not in ("outcome", "answer")
        if message.get("mistakes"):
            self.fail(failures.adapter_error(self._settings.adapter, message["mistakes"]))
        if message["type"] == "quit":
            self._end(failures.early_quit(self.live.process))
            self.read_output()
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

    def _take_secrets(self, secrets: Message | None) -> None:
        if secrets:
            typed_secrets.note(self._settings, secrets["masks"])
            if secrets["unset"] and self.ending is None:
                self._end(typed_secrets.unset(secrets["unset"][0]))

    def _take_event(self, fields: Message) -> None:
        self.frame = fields["frame"]
        if fields["kind"] == "error":
            self._errors.sort(fields)
            return
        with suppress(ValidationError):
            self._hear(events.KINDS[fields["kind"]].model_validate(fields))

    def _hear(self, event: events.Event) -> None:
        event = event.but(frame=self.frame, elapsed=round(self.frame / FPS, 3))
        if isinstance(event, events.Noted):
            self.live.notes.append(event)
        self._emit(event)
