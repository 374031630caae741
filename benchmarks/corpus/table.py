"""The corpus's results: as a table, as a file, and against earlier ones."""

import json
from dataclasses import asdict
from pathlib import Path

from cells import COLUMNS, Cell
from games import Game

FORMAT = 1
Results = dict[str, dict[str, Cell]]
"""By game, then by column."""

_HEADINGS = {"none": "No adapter", "plain": "Plain adapter"}
# From the best to the worst. Any other verdict wrongly reports a fault.
_HONEST = ("passed", "bot stuck")


def save(results: Results, file: Path) -> None:
    """Write the results as JSON."""
    games = {name: {c: asdict(cell) for c, cell in row.items()} for name, row in results.items()}
    file.write_text(json.dumps({"format": FORMAT, "games": games}, indent=1) + "\n", "utf-8")


def load(file: Path) -> Results:
    """Read what `save` wrote."""
    games = json.loads(file.read_text("utf-8"))["games"]
    return {name: {c: Cell(**cell) for c, cell in row.items()} for name, row in games.items()}


def markdown(results: Results, games: dict[str, Game]) -> str:
    """One row for each game, and one of totals."""
    columns = [column for column in COLUMNS if any(column in row for row in results.values())]
    headings = [text for column in columns for text in (_HEADINGS[column], "Verdict")]
    rows = [["Game", "Goal", *headings, "Lines", "Speed"]]
    rows.append(["---"] * len(rows[0]))
    for name, game in games.items():
        if row := results.get(name):
            told = [text for column in columns for text in _told(row.get(column))]
            share = row["plain"].against_replay if "plain" in row else None
            speed = f"{share:.0%}" if share else ""
            rows.append([f"`{name}`", game.goal, *told, str(game.adapter_lines), speed])
    totals = [text for column in columns for text in _totals(results, column)]
    rows.append(["**All**", "", *totals, "", ""])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def losses(before: Results, after: Results) -> list[str]:
    """Each cell that gets less far than before, or has a worse verdict."""
    found = []
    for name, row in after.items():
        for column, new in row.items():
            old = before.get(name, {}).get(column)
            if old and (new.rank < old.rank or _badness(new) > _badness(old)):
                found.append(
                    f"{name}, {column}: {', '.join(_told(old))} -> {', '.join(_told(new))}"
                )
    return found


def _badness(cell: Cell) -> int:
    verdict = "bot stuck" if cell.verdict == "too slow" else cell.verdict
    return _HONEST.index(verdict) if verdict in _HONEST else len(_HONEST)


def _told(cell: Cell | None) -> list[str]:
    if cell is None:
        return ["", ""]
    point = f"{cell.furthest or 'nothing'} ({cell.rank} of {cell.stages})"
    return ["**reached**" if cell.reached else point, cell.verdict + " (wrongly)" * cell.blamed]


def _totals(results: Results, column: str) -> list[str]:
    cells = [row[column] for row in results.values() if column in row]
    reached, blamed = sum(cell.reached for cell in cells), sum(cell.blamed for cell in cells)
    return [f"{reached} of {len(cells)} reached", f"{blamed} blamed"]
