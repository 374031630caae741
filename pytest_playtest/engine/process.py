"""A running engine: its life, its output and the stack that it dies with."""

import os
import re
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from pytest_playtest.core.errors import SetupError
from pytest_playtest.engine.child_process import ChildProcess
from pytest_playtest.engine.os_errors import explained
from pytest_playtest.engine.printed_errors import CALL, PrintedErrors

Frame = tuple[str, int, str]

LOG_LIMIT = 2 * 1024 * 1024

_KEPT_AT_EACH_END = LOG_LIMIT // 4
_GAP = b"\n[... output left out here ...]\n"
_CRASH_HANDLER_SECONDS = 10
_ANSI = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f]")


class GameProcess(ChildProcess):
    """A program that cannot outlive us, with the start and end of its output kept in `log`."""

    def __init__(
        self, command: list[str], environment: Mapping[str, str], log: Path, cwd: Path
    ) -> None:
        __tracebackhide__ = True  # pytest would print the environment among the arguments.
        self._log = log
        self.errors = PrintedErrors()
        self.hide: Callable[[str], str] = str
        """Takes secrets out of the output. Some become known only after they were printed."""
        with explained(f"Cannot write {log}", "Free some space or use another folder."):
            log.parent.mkdir(parents=True, exist_ok=True)
            file = log.open("w+b", buffering=0)
        try:
            with explained(f"Cannot start {command[0]}", "Check that it exists and may be run."):
                super().__init__(command, environment, output=subprocess.PIPE, cwd=cwd)
        except SetupError:
            file.close()
            raise
        self._recorder = threading.Thread(
            target=_record, args=(self.process.stdout, file, self.errors), daemon=True
        )
        self._recorder.start()

    def status(self) -> int | None:
        """The exit status, or None while it runs."""
        return self.wait(0)

    def stop(self) -> None:
        """End the program and all that it started, and complete the log."""
        super().stop()
        self._recorder.join(timeout=1)  # A descendant that left the group may hold the pipe.
        with suppress(OSError):
            output = self._log.read_bytes().decode(errors="surrogateescape")
            if (shown := self.hide(output)) != output:
                self._log.write_bytes(shown.encode(errors="surrogateescape"))

    def stuck_stack(self) -> list[Frame]:
        """End a hung game and return where its script was, innermost call first."""
        if sys.platform != "win32" and self.status() is None:
            # Godot's crash handler prints the GDScript stack for this signal, but not for SIGABRT.
            self.process.send_signal(signal.SIGILL)
            self.wait(_CRASH_HANDLER_SECONDS)
        self.stop()
        return self.crash_stack()

    def crash_stack(self) -> list[Frame]:
        """The (file, line, function) of each script call at the crash, innermost first."""
        _, crashed, dump = self._text().rpartition("Program crashed")
        frames = CALL.findall(dump.partition("GDScript backtrace")[2]) if crashed else []
        return [(file, int(line), function) for function, file, line in frames]

    def tail(self, lines: int) -> str:
        """The last lines of output, without terminal codes."""
        return "\n".join(self._text().rstrip().splitlines()[-lines:])

    def _text(self) -> str:
        try:
            return self.hide(_ANSI.sub("", self._log.read_bytes().decode(errors="replace")))
        except OSError:
            return ""


def _record(pipe: BinaryIO, file: BinaryIO, errors: PrintedErrors) -> None:
    """Copy the pipe to the file, cutting out the middle whenever the file is full."""
    with pipe, file:
        while chunk := os.read(pipe.fileno(), 65536):
            errors.feed(chunk)
            # On a full disk the pipe must still be emptied, or the game would seem to hang.
            with suppress(OSError):
                if file.tell() + len(chunk) > LOG_LIMIT:
                    file.seek(-_KEPT_AT_EACH_END, os.SEEK_END)
                    chunk = _GAP + file.read() + chunk
                    file.seek(_KEPT_AT_EACH_END)
                    file.truncate()
                file.write(chunk)
