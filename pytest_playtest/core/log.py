"""Writes a run's events to its log as they happen, and passes them to listeners."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.events import Event, Noted, Topic

EVENTS_FILE = "eventos.jsonl"


class EventLog:
    """Appends to a run's eventos.jsonl, flushing each line."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.elapsed = 0.0
        self.frame = 0
        self._listeners: list[Callable[[Event], None]] = []
        self._file = (folder / EVENTS_FILE).open("xb")

    def listen(self, listener: Callable[[Event], None]) -> None:
        """Have every later event passed to `listener`."""
        self._listeners.append(listener)

    def write(self, event: Event) -> None:
        """Log an event, at the game's latest time unless it has one of its own."""
        if "frame" not in event.model_fields_set:
            event = event.but(elapsed=self.elapsed, frame=self.frame)
        for listener in self._listeners:
            listener(event)
        try:
            self._file.write(event.model_dump_json().encode() + b"\n")
            self._file.flush()
        except OSError as error:
            raise SetupError(
                f"Cannot write to {self.folder}: {error.strerror}. Free some space, or choose "
                "another folder with --playtest-output."
            ) from None

    def note(self, topic: Topic, text: str) -> None:
        """Log something that does not fail the run."""
        self.write(Noted(topic=topic, text=text))

    def close(self) -> None:
        """Close the file. A write that failed has been reported already."""
        with suppress(OSError):
            self._file.close()
