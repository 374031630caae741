"""The table of a session's playthroughs, for the terminal and for a CI job's summary page."""

import re
from collections.abc import Sequence
from pathlib import Path

from pytest_playtest.core.text import (
    clock,
    dollars,
    markdown_safe,
    one_line,
    speed,
    terminal_safe,
)
from pytest_playtest.plugin.workers import Row
from pytest_playtest.run.progress_line import columns

_HEADINGS = ("test", "result", "stage", "game time", "speed", "cost", "folder")
_FIGURES = range(3, 6)
_STAGE_LENGTH = 40
# GitHub refuses a summary above 1 MiB.
_MOST_DIAGNOSES = 50
_DIAGNOSIS_LENGTH = 4000


def terminal_table(rows: Sequence[Row], here: Path) -> list[str]:
    """A line of headings, then a line for each row."""
    table: list[tuple[str, ...]] = [_HEADINGS]
    for row in rows:
        folder = Path(row.folder)
        table.append(_cells(row, folder.relative_to(here) if here in folder.parents else folder))
    widths = [max(map(columns, column)) for column in zip(*table, strict=True)]

    def padded(place: int, cell: str) -> str:
        padding = " " * (widths[place] - columns(cell))
        return padding + cell if place in _FIGURES else cell + padding

    return ["  ".join(map(padded, range(len(cells)), cells)).rstrip() for cells in table]


def markdown_table(rows: Sequence[Row]) -> str:
    """The table, and under it the findings, and the diagnosis of each failure."""
    passed = sum(row.verdict == "passed" for row in rows)
    rule = ["--:" if place in _FIGURES else "---" for place in range(len(_HEADINGS))]
    lines = ["", f"### Playthroughs: {passed} of {len(rows)} passed", ""]
    cells = [
        [markdown_safe(cell) for cell in _cells(row, Path(Path(row.folder).name))] for row in rows
    ]
    lines += [f"| {' | '.join(line)} |" for line in (_HEADINGS, rule, *cells)]
    for row in [row for row in rows if row.caveats][:_MOST_DIAGNOSES]:
        lines += ["", f"**{markdown_safe(row.test)}**", ""]
        lines += [f"- {markdown_safe(caveat)}" for caveat in row.caveats]
    failures = [row for row in rows if row.verdict in ("failed", "error") and row.diagnosis]
    for row in failures[:_MOST_DIAGNOSES]:
        text = terminal_safe(row.diagnosis[:_DIAGNOSIS_LENGTH])
        fence = "```" + max(re.findall("`+", text), key=len, default="")
        lines += ["", f"**{markdown_safe(row.test)}**", "", f"{fence}text", text, fence]
    return "\n".join(lines) + "\n"


def _cells(row: Row, folder: Path) -> tuple[str, ...]:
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
