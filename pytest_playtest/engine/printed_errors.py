"""Errors as the engine prints them. Its logger misses some: a stack overflow, and those at exit."""

import re
from typing import Any

from pytest_playtest.core.text import without_digits

CALL = re.compile(r"^\s*\[\d+\] (\S+) \((.*):(\d+)\)$", re.MULTILINE)
"""A line of a printed stack, with its function, file and line."""

_MOST_ERRORS = 1000
_LONGEST_UNREAD = 65536
_DEEPEST = 20
_HEADLINE = re.compile(r"(SCRIPT )?ERROR: (.*)")
_PLACE = re.compile(r"\s+at: .*? \((.*):(\d+)\)")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def identity(error: dict[str, Any]) -> tuple[str, int, str]:
    """The same for an error from the logger and for its print."""
    headline = error["message"].partition("\n")[0].strip()
    return error["file"].removeprefix("./"), error["line"], without_digits(headline[:200])


class PrintedErrors:
    """Is fed the output as it comes, and keeps each error once, in the form that the hooks send."""

    def __init__(self) -> None:
        self._found: dict[tuple[str, int, str], dict[str, Any]] = {}
        self._unread = b""
        self._opened: dict[str, Any] | None = None
        self._stack: list[str] = []

    def all(self) -> list[dict[str, Any]]:
        """Those so far. Another thread may be feeding it."""
        return list(self._found.copy().values())

    def feed(self, chunk: bytes) -> None:
        """Take the next piece of output."""
        whole, _, unread = (self._unread + chunk).rpartition(b"\n")
        self._unread = unread[-_LONGEST_UNREAD:]
        for line in _COLOUR.sub("", whole.decode(errors="replace")).splitlines():
            self._take(line)

    def _take(self, line: str) -> None:
        if headline := _HEADLINE.fullmatch(line):
            self._stack = []
            self._opened = {"script": bool(headline[1]), "message": headline[2]}
        elif self._opened and (place := _PLACE.fullmatch(line)):
            error = self._opened | {"file": place[1], "line": int(place[2]), "stack": self._stack}
            if len(self._found) < _MOST_ERRORS or error["script"]:
                self._found.setdefault(identity(error), error)
            self._opened = None
        elif (call := CALL.fullmatch(line)) and len(self._stack) < _DEEPEST:
            self._stack.append(f"{call[2]}:{call[3]} in {call[1]}")
