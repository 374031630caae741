"""Has GitHub Actions show a script error at its file and line."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pytest_playtest.core.failure import ScriptError
from pytest_playtest.core.summary import Summary
from pytest_playtest.core.text import one_line
from pytest_playtest.report.rows import Standing
from pytest_playtest.report.writer import SUMMARY_FILE
from pytest_playtest.run.folders import launch_of

# GitHub shows no more for one step.
_MOST = 10


def annotations(rows: Iterable[Standing]) -> list[str]:
    """A workflow command for each different script error of the tests that failed."""
    workspace = os.environ.get("GITHUB_WORKSPACE")
    if os.environ.get("GITHUB_ACTIONS") != "true" or not workspace:
        return []
    commands = []
    for folder in (Path(r.folder) for r in rows if r.folder and r.verdict in ("failed", "error")):
        with suppress(OSError, ValueError):
            summary = Summary.model_validate_json((folder / SUMMARY_FILE).read_bytes())
            game = Path(launched.folder) if (launched := launch_of(folder)) else None
            commands += [annotation(e, game, Path(workspace)) for e in summary.script_errors]
    return list(dict.fromkeys(commands))[:_MOST]


def annotation(error: ScriptError, game: Path | None, workspace: Path) -> str:
    """One line, in which nothing that the game wrote can end the command or begin another."""
    # A script that is built into a scene is named "scene.tscn::id", and has lines of its own.
    name, built_in, _ = error.file.removeprefix("res://").partition("::")
    file, top = Path(os.path.normpath((game or "") / Path(name))), workspace.resolve()
    fields = {"title": "Script error"}
    if name and file.is_relative_to(top):
        fields["file"] = file.relative_to(top).as_posix()
        fields["line"] = str(1 if built_in else max(error.line, 1))
    properties = ",".join(f"{key}={_property(value)}" for key, value in fields.items())
    return f"::error {properties}::{_data(f'{error.file}:{error.line}: {error.message}')}"


def _data(text: str) -> str:
    return one_line(text).replace("%", "%25").replace("::", ": :")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
