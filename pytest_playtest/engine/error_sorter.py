"""Sorts errors by their source: the game's scripts, the adapter, the hooks or the engine."""

import glob
import re
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

from pytest_playtest.core import events
from pytest_playtest.core.assets import hooks_folder
from pytest_playtest.core.failure import Failure, ScriptError
from pytest_playtest.core.settings import Settings
from pytest_playtest.engine import failures
from pytest_playtest.engine.process import error_key
from pytest_playtest.engine.project.checkout_faults import missing_file
from pytest_playtest.engine.project.sources import visible_files

# The engine reports these as its own errors, but each means that a script did not run.
_NEVER_RAN = re.compile(
    r"Error calling |Could not call function |Attempt to open script "
    r"|Script '.*' contains invalid unicode|Script inherits from native type"
)
_LOGGER = "core/errors.gd"
_GETTER = re.compile(r"^res://.* in (_get|_get_property_list|_to_string|@\w+_getter)$")
_SCRIPT_PATH = re.compile(r"'((?:res|user)://[^']+)'")
_SCRIPT_NAME = re.compile(r"\(([^()/]+\.gd)\)::")


class ErrorSorter:
    """Sorts the errors of one launch into events for `emit`, and failures for `fail`."""

    def __init__(
        self,
        settings: Settings,
        game: Path,
        emit: Callable[[events.Event], None],
        fail: Callable[[Failure], None],
    ) -> None:
        self.missing_files: list[str] = []
        """A sentence for each of its own files that the game could not load."""
        self.own_errors: list[str] = []
        """The errors in the hooks' own scripts."""
        self._settings, self._game, self._emit, self._fail = settings, game, emit, fail
        self._hooks = hooks_folder().as_posix()
        self._redirected = (f"{self._hooks}/stand_ins/calls/", f"{self._hooks}/containment/")
        self._seen: set[tuple[str, int, str]] = set()

    def sort_printed(self, printed: list[dict[str, Any]]) -> None:
        """Sort the printed script errors that the hooks' logger did not report."""
        for fields in printed:
            has_failed = fields["script"] or _NEVER_RAN.match(fields["message"])
            if has_failed and error_key(fields) not in self._seen:
                self.sort(fields)

    def sort(self, fields: dict[str, Any]) -> None:
        """Sort one error, in the form that the hooks send."""
        self._seen.add(error_key(fields))
        # After a stack overflow in the game, the logger's own call overflows too, which is ignored.
        is_in_logger = fields["file"] == f"{self._hooks}/{_LOGGER}"
        if fields.get("muted") or is_in_logger or self._is_in_probed_getter(fields["stack"]):
            return
        calls = [call for call in fields["stack"] if not call.startswith(self._hooks)]
        error = ScriptError.model_validate(fields | {"stack": calls})
        missing = missing_file(error.message, self._game)
        if missing and missing not in self.missing_files:
            self.missing_files.append(missing)
            self._emit(events.Noted(topic="finding", text=missing))
        # An error in a redirected call is reported at the line of the game that made the call.
        if error.file.startswith(self._redirected) and calls:
            file, line = _file_and_line(calls[0])
            error = error.but(file=file, line=line)
        in_hooks = bool(fields["stack"]) and fields["stack"][0].startswith(self._hooks)
        mismatches = fields.get("mismatches", {})
        failed = (
            error if fields["script"] else self._unrun_script_error(error, mismatches, in_hooks)
        )
        if failed:
            self._report_script_error(failed)
            return
        text = error.message + (f" ({calls[0]})" if calls else "")
        is_mild = fields.get("mild") or in_hooks or self._is_allowed(text)
        self._emit(events.Noted(topic="warning", text=text, is_error=not is_mild))

    def _report_script_error(self, error: ScriptError) -> None:
        adapter, line = self._settings.adapter, f"{error.file}:{error.line}: {error.message}"
        if error.file.startswith(self._hooks):
            self.own_errors.append(line)
            self._emit(events.Noted(topic="warning", text=f"In playtest's hooks: {line}"))
        elif adapter and any(
            it.startswith(adapter.parent.as_posix()) for it in (error.file, *error.stack)
        ):
            self._fail(failures.adapter_error(adapter, [line, *error.stack[:4]]))
        else:
            allowed = self._is_allowed(line)
            self._emit(events.Errored(error=error, allowed=allowed))
            if not allowed:
                self._fail(failures.script_error(error))

    def _unrun_script_error(
        self, error: ScriptError, mismatches: dict[str, str], in_hooks: bool
    ) -> ScriptError | None:
        """If an engine error means that a script did not run, return it at that script.

        `mismatches` maps each script that does not fit its node's class to that node.
        """
        if not _NEVER_RAN.match(error.message):
            return None
        files, line, message = [], 0, error.message
        if path := _SCRIPT_PATH.search(message):
            files = [path[1]]
        elif mismatches:
            files = list(mismatches)
            message += f" See the node {', or '.join(mismatches.values())}."
        elif error.stack and not in_hooks:
            file, line = _file_and_line(error.stack[0])
            files = [file]
        elif name := _SCRIPT_NAME.search(message):
            if not (files := self._scripts_named(name[1])):
                return None
        elif in_hooks:
            return None
        if len(files) > 1:
            files, message = [], f"{message} The script is {' or '.join(files)}."
        return error.but(file="".join(files), line=line, message=message)

    def _scripts_named(self, name: str) -> list[str]:
        """Return the paths of scripts with this name. Ignored ones count only as a last resort."""
        visible = [file for file in visible_files(self._game) if file.name == name]
        found = sorted(visible or self._game.rglob(glob.escape(name)))
        return [f"res://{file.relative_to(self._game).as_posix()}" for file in found]

    def _is_in_probed_getter(self, stack: list[str]) -> bool:
        """Return whether the hooks called a getter of the game's, which no player could do."""
        return any(
            _GETTER.search(callee) and caller.startswith(self._hooks)
            for callee, caller in pairwise(stack)
        )

    def _is_allowed(self, text: str) -> bool:
        return any(re.search(pattern, text) for pattern in self._settings.allow_errors)


def _file_and_line(call: str) -> tuple[str, int]:
    file, _, line = call.rpartition(" in ")[0].rpartition(":")
    return file, int(line)
