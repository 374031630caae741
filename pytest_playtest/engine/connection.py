"""Exchanges messages with a launched game, and turns its errors and its end into failures."""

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
from pytest_playtest.engine.launch import LaunchedGame
from pytest_playtest.engine.wire import Disconnected, NoAnswer

Message = dict[str, Any]

# Loading a big game and compiling its shaders takes longer than any frame after it.
_START_SECONDS = 90
_FIRST_FRAME_FACTOR = 3
_WAYLAND_HANG = "The game had ended, but Godot hung as it closed its display, and was killed."


class Connection:
    """The connection to one launch. Events go to `emit`, and the first failure is kept."""

    def __init__(
        self,
        launched: LaunchedGame,
        settings: Settings,
        emit: Callable[[events.Event], None],
        on_pulse: Callable[[], None] = lambda: None,
    ) -> None:
        self.launched = launched
        self._emit = emit
        self._on_pulse = on_pulse
        self.frame = 0
        """The last frame that the game reported."""
        self.failure: Failure | None = None
        self.ending: Failure | None = None
        """The game's hang, crash or quit, which may come after another failure."""
        self.is_over = False
        """Whether the game can no longer answer."""
        self._errors = ErrorSorter(settings, launched.copy.folder, self._forward, self.fail)
        self.missing_files, self.own_errors = self._errors.missing_files, self._errors.own_errors
        self._settings = settings

    def open(self) -> Message:
        """Wait for the hooks' first message."""
        timeout = max(_START_SECONDS, self._settings.hang_seconds)
        try:
            self.launched.wire.accept(timeout, lambda: self.launched.process.status() is None)
        except (NoAnswer, Disconnected) as error:
            return self._handle_loss(error, timeout)
        return self._receive(self._settings.hang_seconds * _FIRST_FRAME_FACTOR)

    def exchange(self, command: Message) -> Message:
        """Send a command and wait for its answer, which is empty if the game was lost."""
        self.launched.wire.send(command)
        return self._receive(self._settings.hang_seconds)

    def await_exit(self) -> None:
        """Wait for a quitting game to exit. A hang, crash or error meanwhile is a failure too."""
        process, timeout = self.launched.process, self._settings.hang_seconds
        if self.ending is None and (status := self._exit_status(timeout)) != 0:
            self._end(failures.bad_exit(process, status, timeout))
        self.read_output()

    def read_output(self) -> None:
        """Report the script errors that appear only in the game's output, and not in its logger."""
        process = self.launched.process
        printed = [it | {"message": process.hide(it["message"])} for it in process.errors.all()]
        self._errors.sort_printed(printed)

    def fail(self, failure: Failure) -> None:
        """Record a failure. The first one is kept, unless it is a quit, which may be harmless."""
        if self.failure is None or self.failure.stop is Stop.GAME_QUIT:
            self.failure = failure

    def _exit_status(self, timeout: float) -> int | None:
        """Wait for a quitting game to exit, and return its status, or None if the game hangs."""
        process = self.launched.process
        status = process.wait(timeout)
        # Godot's Wayland driver can wait forever for its own thread (godotengine/godot#123059).
        # A game on Weston has no threads, so a hang outside its scripts is not the game's.
        if (
            status is None
            and self.launched.display.is_weston
            and process.is_stuck_outside_scripts()
        ):
            self._forward(events.Noted(topic="warning", text=_WAYLAND_HANG))
            return 0
        return status

    def _receive(self, timeout: float) -> Message:
        """Wait for the next answer. A "pulse" before it only shows that frames are passing."""
        # If the wait is interrupted, an unread answer remains, so nothing more may be asked.
        self.is_over = True
        try:
            while True:
                message = self.launched.wire.receive(timeout)
                timeout = self._settings.hang_seconds if message["frame"] else timeout
                self._handle_secrets(message.pop("secrets", None))
                for fields in message["events"]:
                    self._handle_event(fields)
                self.frame = message["frame"]
                if message["type"] != "pulse":
                    break
                self._on_pulse()
        except (NoAnswer, Disconnected) as error:
            return self._handle_loss(error, timeout)
        self.is_over = message["type"] not in ("outcome", "answer")
        if message.get("mistakes"):
            self.fail(failures.adapter_error(self._settings.adapter, message["mistakes"]))
        if message["type"] == "quit":
            status = self._exit_status(failures.QUIT_SECONDS)
            self._end(failures.early_quit(self.launched.process, status))
            self.read_output()
        return message

    def _handle_loss(self, error: Exception, timeout: float) -> Message:
        self.is_over = True
        process = self.launched.process
        hung = isinstance(error, NoAnswer)
        self._end(failures.hang(process, timeout) if hung else failures.crash(process, str(error)))
        return {}

    def _end(self, ending: Failure) -> None:
        self.ending = ending
        self.fail(ending)

    def _handle_secrets(self, secrets: Message | None) -> None:
        if secrets:
            typed_secrets.add_masks(self._settings, secrets["masks"])
            if secrets["unset"] and self.ending is None:
                self._end(typed_secrets.unset_failure(secrets["unset"][0]))

    def _handle_event(self, fields: Message) -> None:
        self.frame = fields["frame"]
        if fields["kind"] == "error":
            self._errors.sort(fields)
            return
        with suppress(ValidationError):
            self._forward(events.KINDS[fields["kind"]].model_validate(fields))

    def _forward(self, event: events.Event) -> None:
        event = event.but(frame=self.frame, elapsed=round(self.frame / FPS, 3))
        if isinstance(event, events.Noted):
            self.launched.notes.append(event)
        self._emit(event)
