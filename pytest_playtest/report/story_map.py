"""story_map.svg: a search's choices and where they lead, read from the top down.

Each place is drawn once, under the first choice that leads to it, and later choices point to its
number. The longest branch of a place goes straight on, so a long story stays narrow.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape

from pytest_playtest.core.coverage import Branch, Coverage, Place
from pytest_playtest.core.text import one_line

MAP_FILE = "story_map.svg"

_WIDTH, _ROW, _INDENT, _LETTER = 1100, 24, 22, 7.2
_LEFT, _RIGHTMOST = 24, 508
_MOST_UNTRIED = 4
_INK, _FAINT, _LINE, _RED = "#1b222c", "#6b7684", "#b9c1cc", "#c62f2f"
_COLOURS = {
    "junction": "#2b6fb0",
    "ending": "#1a7f45",
    "dead end": _RED,
    "error": _RED,
    "game over": "#9a6400",
    "unexplored": _FAINT,
}

_Pixel = tuple[int, int]


@dataclass
class _Row:
    """A place by its index, or one of its branches, with the rows that hang from it."""

    item: int | Branch
    below: list["_Row"] = field(default_factory=list)
    size: int = 0
    """How many places it is or leads to."""


def draw_story_map(coverage: Coverage) -> str:
    """The text of the file."""
    places = coverage.map
    rows = list(_from_the_top(_tree(places))) if places else []
    shown = (row.item for row, *_ in rows if isinstance(row.item, int))
    numbers = {place: number for number, place in enumerate(shown, start=1)}
    lines, marks = [], []
    for row, (x, y), (left, top) in rows:
        lines.append(f"M{left} {top}V{y}H{x}")
        if isinstance(row.item, int):
            marks.append(_place(places[row.item], numbers[row.item], x, y))
        else:
            elsewhere = [
                f"{numbers[it]}" + f" ({places[it].kind})" * (places[it].kind != "junction")
                for it in row.item.to
                if it in numbers and all(it != each.item for each in row.below)
            ]
            marks.append(_branch(row.item, elsewhere, x, y))
    height = (len(rows) + 1) * _ROW
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" width="{_WIDTH}" '
        f'font-family="system-ui, sans-serif" font-size="13" fill="{_INK}">'
        f'<rect width="100%" height="100%" fill="#fbfbf9"/>'
        f'<path d="{"".join(lines)}" fill="none" stroke="{_LINE}" stroke-width="1.5"/>'
        f"{''.join(marks)}</svg>\n"
    )


def _tree(places: tuple[Place, ...]) -> _Row:
    """The row of the first place. A story may be too deep for recursion."""
    rows, order = {0: _Row(0)}, [0]
    for place in order:
        branches = places[place].branches
        untried = [it for it in branches if not it.to][:_MOST_UNTRIED]
        for branch in (*untried, *(it for it in branches if it.to)):
            new = {it: _Row(it) for it in branch.to if it not in rows and 0 <= it < len(places)}
            rows[place].below.append(_Row(branch, list(new.values())))
            rows |= new
            order += new
    for row in reversed(rows.values()):
        for it in row.below:
            it.size = sum(each.size for each in it.below)
        row.below.sort(key=lambda it: it.size)
        row.size = 1 + sum(it.size for it in row.below)
    return rows[0]


def _from_the_top(first: _Row) -> Iterator[tuple[_Row, _Pixel, _Pixel]]:
    """Each row with its place on the map, and that of the row that it hangs from."""
    stack, y = [(first, _LEFT, (_LEFT, _ROW))], 0
    while stack:
        row, x, parent = stack.pop()
        y += _ROW
        yield row, (x, y), parent
        for it in reversed(row.below):
            goes_on = isinstance(it.item, int) or (it is row.below[-1] and it.below)
            stack.append((it, x if goes_on else min(x + _INDENT, _RIGHTMOST), (x, y)))


def _place(place: Place, number: int, x: int, y: int) -> str:
    colour, untried = _COLOURS[place.kind], sum(not it.to for it in place.branches)
    kind = "" if place.kind == "junction" else f"{place.kind.capitalize()}: "
    aside = [place.stage] * (place.stage not in place.text)
    aside += [f"{untried - _MOST_UNTRIED} more never tried"] * (untried > _MOST_UNTRIED)
    words = _fitted(f"{kind}{place.text}", x, " \u00b7 ".join(aside))
    return (
        f'<circle cx="{x}" cy="{y}" r="10.5" fill="{colour}"/>'
        f'<text x="{x}" y="{y + 3.5}" font-size="10" fill="#fff" text-anchor="middle">'
        f"{number}</text>"
        f'<text x="{x + 16}" y="{y + 4}" font-weight="600" fill="{colour if kind else _INK}">'
        f"{words}</text>"
    )


def _branch(branch: Branch, elsewhere: list[str], x: int, y: int) -> str:
    notes = ["makes a dead end"] * branch.is_fatal + ["never tried"] * (not branch.to)
    notes += [f"\u2192 {', '.join(elsewhere)}"] * bool(elsewhere)
    colour = _RED if branch.is_fatal else _INK if branch.to else _FAINT
    fill = colour if branch.to else "#fbfbf9"
    return (
        f'<circle cx="{x}" cy="{y}" r="3" fill="{fill}" stroke="{colour}"/>'
        f'<text x="{x + 16}" y="{y + 4}" fill="{colour}">'
        f"{_fitted(branch.label, x, ', '.join(notes))}</text>"
    )


def _fitted(text: str, x: int, note: str) -> str:
    note = one_line(note, 60)
    room = max(int((_WIDTH - x - 40) / _LETTER) - len(note), 12)
    aside = f'<tspan dx="10" font-weight="400" fill="{_FAINT}">{escape(note)}</tspan>'
    return escape(one_line(text, room)) + aside
