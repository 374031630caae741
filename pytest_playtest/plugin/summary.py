"""Formats the results of a pytest run: for the terminal, as Markdown, and as GitHub annotations."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pytest_playtest.core.failure import ScriptError
from pytest_playtest.core.summary import Summary
from pytest_playtest.core.text import clock, dollars, markdown_safe, one_line, speed, terminal_safe
from pytest_playtest.report.entries import ResultRow
from pytest_playtest.report.markdown import fenced, pipe_table
from pytest_playtest.report.writer import SUMMARY_FILE
from pytest_playtest.run.folders import launch_of
from pytest_playtest.run.progress_line import columns

# A heading that starts with ">" marks a column that is aligned to the right.
_HEADINGS = ("test", "result", "stage", ">game time", ">speed", ">cost", "folder")
_STAGE_LENGTH = 40
# GitHub refuses a summary above 1 MiB.
_MAX_DIAGNOSES = 50
_DIAGNOSIS_LENGTH = 4000
# GitHub shows no more annotations than this for one step.
_MAX_ANNOTATIONS = 10


def terminal_table(rows: Sequence[ResultRow], here: Path) -> list[str]:
    """Return a line of headings, then a line for each row."""
    table = [tuple(heading.removeprefix(">") for heading in _HEADINGS)]
    for row in rows:
        folder = Path(row.folder)
        table.append(_cells(row, folder.relative_to(here) if here in folder.parents else folder))
    widths = [max(map(columns, column)) for column in zip(*table, strict=True)]

    def padded(place: int, cell: str) -> str:
        padding = " " * (widths[place] - columns(cell))
        return padding + cell if _HEADINGS[place].startswith(">") else cell + padding

    return ["  ".join(map(padded, range(len(cells)), cells)).rstrip() for cells in table]


def markdown_table(rows: Sequence[ResultRow]) -> str:
    """Return the table, followed by the findings and the diagnosis of each failure."""
    passed = sum(row.verdict == "passed" for row in rows)
    table = pipe_table(_HEADINGS, (_cells(row, Path(Path(row.folder).name)) for row in rows))
    blocks = [f"### Playthroughs: {passed} of {len(rows)} passed", table]
    for row in [row for row in rows if row.caveats][:_MAX_DIAGNOSES]:
        listed = "\n".join(f"- {markdown_safe(caveat)}" for caveat in row.caveats)
        blocks += [f"**{markdown_safe(row.test)}**", listed]
    failures = [row for row in rows if row.verdict in ("failed", "error") and row.diagnosis]
    for row in failures[:_MAX_DIAGNOSES]:
        blocks += [f"**{markdown_safe(row.test)}**", fenced(row.diagnosis[:_DIAGNOSIS_LENGTH])]
    return "\n" + "\n\n".join(blocks) + "\n"


def _cells(row: ResultRow, folder: Path) -> tuple[str, ...]:
    cells = (
        row.test,
        f"{row.verdict}, assisted" if row.assisted else row.verdict,
        one_line(row.stage, _STAGE_LENGTH) or "-",
        clock(row.game_seconds),
        speed(row.game_seconds, row.wall_seconds),
        dollars(row.usd),
        str(folder) if row.folder else "-",
    )
    return tuple(terminal_safe(cell).replace("\n", " ") for cell in cells)


def annotations(rows: Sequence[ResultRow]) -> list[str]:
    """Return commands that make GitHub Actions show each script error at its file and line."""
    workspace = os.environ.get("GITHUB_WORKSPACE")
    if os.environ.get("GITHUB_ACTIONS") != "true" or not workspace:
        return []
    commands = []
    for folder in (Path(r.folder) for r in rows if r.folder and r.verdict in ("failed", "error")):
        with suppress(OSError, ValueError):
            summary = Summary.model_validate_json((folder / SUMMARY_FILE).read_bytes())
            game = Path(launched.folder) if (launched := launch_of(folder)) else None
            commands += [annotation(e, game, Path(workspace)) for e in summary.script_errors]
    return list(dict.fromkeys(commands))[:_MAX_ANNOTATIONS]


def annotation(error: ScriptError, game: Path | None, workspace: Path) -> str:
    """Return one workflow command, escaped so that the game's text cannot add another."""
    # A script that is built into a scene is named "scene.tscn::id", and has lines of its own.
    name, built_in, _ = error.file.removeprefix("res://").partition("::")
    file, top = Path(os.path.normpath((game or "") / Path(name))), workspace.resolve()
    fields = {"title": "Script error"}
    if name and file.is_relative_to(top):
        fields["file"] = file.relative_to(top).as_posix()
        fields["line"] = str(1 if built_in else max(error.line, 1))
    properties = ",".join(f"{key}={_escaped_property(value)}" for key, value in fields.items())
    return f"::error {properties}::{_escaped(f'{error.file}:{error.line}: {error.message}')}"


def _escaped(text: str) -> str:
    return one_line(text).replace("%", "%25").replace("::", ": :")


def _escaped_property(text: str) -> str:
    return _escaped(text).replace(":", "%3A").replace(",", "%2C")
