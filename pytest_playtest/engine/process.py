"""Runs the engine as a process, logs its output, and reads errors and stacks from that output."""

import os
import re
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from pytest_playtest.core.errors import SetupError, explained
from pytest_playtest.core.text import without_digits
from pytest_playtest.engine.child_process import ChildProcess

StackFrame = tuple[str, int, str]
"""A script call's file, line and function."""

LOG_LIMIT = 2 * 1024 * 1024

_KEPT_AT_EACH_END = LOG_LIMIT // 4
_GAP = b"\n[... output left out here ...]\n"
_CRASH_HANDLER_SECONDS = 10
_CRASHED = "Program crashed"
_ANSI = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f]")
_MOST_ERRORS = 1000
_LONGEST_LINE = 65536
_MOST_CALLS = 20
_HEADLINE = re.compile(r"(SCRIPT )?ERROR: (.*)")
_LOCATION = re.compile(r"\s+at: .*? \((.*):(\d+)\)")
_CALL = re.compile(r"^\s*\[\d+\] (\S+) \((.*):(\d+)\)$", re.MULTILINE)
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


class GameProcess(ChildProcess):
    """A child process whose output goes to `log`. Of a long output, the middle is dropped."""

    def __init__(
        self, command: list[str], environment: Mapping[str, str], log: Path, cwd: Path
    ) -> None:
        __tracebackhide__ = True  # pytest would print the environment among the arguments.
        self._log = log
        self.errors = PrintedErrors()
        self.hide: Callable[[str], str] = str
        """Masks secrets in the output. It is applied late, as a secret may be printed first."""
        with explained(f"Cannot write {log}", "Free some space or use another folder."):
            log.parent.mkdir(parents=True, exist_ok=True)
            file = log.open("w+b", buffering=0)
        try:
            with explained(f"Cannot start {command[0]}", "Check that it exists and may be run."):
                super().__init__(command, environment, output=subprocess.PIPE, cwd=cwd)
        except SetupError:
            file.close()
            raise
        self._log_thread = threading.Thread(
            target=_copy_to_log, args=(self.process.stdout, file, self.errors), daemon=True
        )
        self._log_thread.start()

    def status(self) -> int | None:
        """Return the exit status, or None while the process runs."""
        return self.wait(0)

    def stop(self) -> None:
        """End the program and all that it started, and complete the log."""
        super().stop()
        self._log_thread.join(timeout=1)  # A descendant that left the group may hold the pipe.
        with suppress(OSError):
            output = self._log.read_bytes().decode(errors="surrogateescape")
            if (shown := self.hide(output)) != output:
                self._log.write_bytes(shown.encode(errors="surrogateescape"))

    def stuck_stack(self) -> list[StackFrame]:
        """End a hung game, and return the script calls that it was in, innermost first."""
        if sys.platform != "win32" and self.status() is None:
            # Godot's crash handler prints the GDScript stack for this signal, but not for SIGABRT.
            self.process.send_signal(signal.SIGILL)
            self.wait(_CRASH_HANDLER_SECONDS)
        self.stop()
        return self.crash_stack()

    def is_stuck_outside_scripts(self) -> bool:
        """End a hung game, and return whether its crash handler shows that no script was running.

        The handler prints nothing at all if the signal finds a script inside one of Godot's locks.
        """
        return not self.stuck_stack() and _CRASHED in self._text()

    def crash_stack(self) -> list[StackFrame]:
        """Return the script calls that the game printed as it crashed, innermost first."""
        _, crashed, dump = self._text().rpartition(_CRASHED)
        frames = _CALL.findall(dump.partition("GDScript backtrace")[2]) if crashed else []
        return [(file, int(line), function) for function, file, line in frames]

    def tail(self, lines: int) -> str:
        """Return the last lines of output, without terminal codes."""
        return "\n".join(self._text().rstrip().splitlines()[-lines:])

    def _text(self) -> str:
        try:
            return self.hide(_ANSI.sub("", self._log.read_bytes().decode(errors="replace")))
        except OSError:
            return ""


class PrintedErrors:
    """Collects the errors that the engine prints, each once, in the form that the hooks send.

    The hooks' logger misses some errors, such as a stack overflow and those raised at exit.
    """

    def __init__(self) -> None:
        self._found: dict[tuple[str, int, str], dict[str, Any]] = {}
        self._partial_line = b""
        self._pending: dict[str, Any] | None = None
        self._stack: list[str] = []

    def all(self) -> list[dict[str, Any]]:
        """Return the errors so far. This is safe while another thread calls `feed`."""
        return list(self._found.copy().values())

    def feed(self, chunk: bytes) -> None:
        """Parse the next piece of output."""
        whole, _, rest = (self._partial_line + chunk).rpartition(b"\n")
        self._partial_line = rest[-_LONGEST_LINE:]
        for line in _COLOUR.sub("", whole.decode(errors="replace")).splitlines():
            self._parse(line)

    def _parse(self, line: str) -> None:
        if headline := _HEADLINE.fullmatch(line):
            self._stack = []
            self._pending = {"script": bool(headline[1]), "message": headline[2]}
        elif self._pending and (at := _LOCATION.fullmatch(line)):
            error = self._pending | {"file": at[1], "line": int(at[2]), "stack": self._stack}
            if len(self._found) < _MOST_ERRORS or error["script"]:
                self._found.setdefault(error_key(error), error)
            self._pending = None
        elif (call := _CALL.fullmatch(line)) and len(self._stack) < _MOST_CALLS:
            self._stack.append(f"{call[2]}:{call[3]} in {call[1]}")


def error_key(error: dict[str, Any]) -> tuple[str, int, str]:
    """Return a key that is the same whether an error was logged by the hooks or printed."""
    headline = error["message"].partition("\n")[0].strip()
    return error["file"].removeprefix("./"), error["line"], without_digits(headline[:200])


def _copy_to_log(pipe: BinaryIO, file: BinaryIO, errors: PrintedErrors) -> None:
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
