"""Shows the progress of a long run in a terminal or a CI log."""

import shutil
import sys
import time
import unicodedata

from pytest_playtest.core.text import clock, one_line, speed, terminal_safe

_QUIET_SECONDS = 2
_LOG_EVERY_SECONDS = 10


class ProgressLine:
    """One line that is rewritten on a terminal, and added now and then to a log."""

    def __init__(self) -> None:
        self._on_terminal = False
        self._last = 0.0

    def is_due(self, wall_seconds: float) -> bool:
        """Return whether progress should be shown now, for a run that has taken this long."""
        return wall_seconds >= _QUIET_SECONDS and (
            self._on_terminal or time.monotonic() - self._last >= _LOG_EVERY_SECONDS
        )

    def show(self, text: str) -> None:
        """Replace the line."""
        self._last = time.monotonic()
        self._on_terminal = sys.stdout.isatty()
        if not self._on_terminal:
            self.say(text)
            return
        width = shutil.get_terminal_size().columns - 1
        text = one_line(text, width)
        while columns(text) > width:
            text = text[:-1]
        _write(f"\r\x1b[K{text}\r")

    def say(self, text: str) -> None:
        """Write a line that stays."""
        self.clear()
        _write(terminal_safe(text) + "\n")

    def clear(self) -> None:
        """Take the line off a terminal."""
        if self._on_terminal:
            _write("\x1b[K")


def describe(name: str, stage: str, game_seconds: float, wall_seconds: float) -> str:
    """Return a short description of a run in progress."""
    pace = speed(game_seconds, wall_seconds)
    return f"{name}: at {stage or 'the start'}, {clock(game_seconds)} of game time, {pace}"


def columns(text: str) -> int:
    """Return the width of text on a terminal."""
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in text)
    return len(text) + wide - sum(map(bool, map(unicodedata.combining, text)))


def _write(text: str) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    sys.stdout.write(text.encode(encoding, "backslashreplace").decode(encoding))
    sys.stdout.flush()
