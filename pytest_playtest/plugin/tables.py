"""The table of a session's playthroughs, for the terminal and for a CI job's summary page."""

from collections.abc import Sequence
from pathlib import Path

from pytest_playtest.core.text import clock, dollars, markdown_safe, one_line, speed, terminal_safe
from pytest_playtest.report.markdown import fenced, pipe_table
from pytest_playtest.report.rows import Standing
from pytest_playtest.run.progress_line import columns

# A heading that starts with ">" is of a column of figures.
_HEADINGS = ("test", "result", "stage", ">game time", ">speed", ">cost", "folder")
_STAGE_LENGTH = 40
# GitHub refuses a summary above 1 MiB.
_MOST_DIAGNOSES = 50
_DIAGNOSIS_LENGTH = 4000


def terminal_table(rows: Sequence[Standing], here: Path) -> list[str]:
    """A line of headings, then a line for each row."""
    table = [tuple(heading.removeprefix(">") for heading in _HEADINGS)]
    for row in rows:
        folder = Path(row.folder)
        table.append(_cells(row, folder.relative_to(here) if here in folder.parents else folder))
    widths = [max(map(columns, column)) for column in zip(*table, strict=True)]

    def padded(place: int, cell: str) -> str:
        padding = " " * (widths[place] - columns(cell))
        return padding + cell if _HEADINGS[place].startswith(">") else cell + padding

    return ["  ".join(map(padded, range(len(cells)), cells)).rstrip() for cells in table]


def markdown_table(rows: Sequence[Standing]) -> str:
    """The table, and under it the findings, and the diagnosis of each failure."""
    passed = sum(row.verdict == "passed" for row in rows)
    table = pipe_table(_HEADINGS, (_cells(row, Path(Path(row.folder).name)) for row in rows))
    blocks = [f"### Playthroughs: {passed} of {len(rows)} passed", table]
    for row in [row for row in rows if row.caveats][:_MOST_DIAGNOSES]:
        listed = "\n".join(f"- {markdown_safe(caveat)}" for caveat in row.caveats)
        blocks += [f"**{markdown_safe(row.test)}**", listed]
    failures = [row for row in rows if row.verdict in ("failed", "error") and row.diagnosis]
    for row in failures[:_MOST_DIAGNOSES]:
        blocks += [f"**{markdown_safe(row.test)}**", fenced(row.diagnosis[:_DIAGNOSIS_LENGTH])]
    return "\n" + "\n\n".join(blocks) + "\n"


def _cells(row: Standing, folder: Path) -> tuple[str, ...]:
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
