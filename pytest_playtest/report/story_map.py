"""story_map.svg: a search's choices and where they lead, read from the top down.

Each place is drawn once, under the first choice that leads to it, and later choices point to its
number. The longest branch of a place goes straight on, so a long story stays narrow.
"""

from dataclasses import dataclass
from functools import cache
from html import escape

from pytest_playtest.core.coverage import Branch, Coverage, Place
from pytest_playtest.core.text import one_line

MAP_FILE = "story_map.svg"

_WIDTH, _ROW, _INDENT, _LETTER = 1100, 24, 22, 7.2
_DEEPEST = 22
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


@dataclass
class _Row:
    depth: int
    parent: int | None
    """The row that it hangs from."""
    place: int | None = None
    branch: Branch | None = None


def draw_story_map(coverage: Coverage) -> str:
    """The text of the file."""
    rows = _lay_out(coverage.map)
    shown = (row.place for row in rows if row.place is not None)
    numbers = {place: number for number, place in enumerate(shown, start=1)}
    lines, marks = [], []
    for index, row in enumerate(rows):
        x, y = _point(row, index)
        if row.parent is not None:
            left, top = _point(rows[row.parent], row.parent)
            lines.append(f"M{left} {top}V{y}H{x}")
        if row.place is not None:
            marks.append(_place(coverage.map[row.place], numbers[row.place], x, y))
        elif row.branch:
            below = {it.place for it in rows[index + 1 :] if it.parent == index}
            marks.append(_branch(row.branch, coverage.map, numbers, below, x, y))
    height = (len(rows) + 1) * _ROW
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" width="{_WIDTH}" '
        f'font-family="system-ui, sans-serif" font-size="13" fill="{_INK}">'
        f'<rect width="100%" height="100%" fill="#fbfbf9"/>'
        f'<path d="{"".join(lines)}" fill="none" stroke="{_LINE}" stroke-width="1.5"/>'
        f"{''.join(marks)}</svg>\n"
    )


def _lay_out(places: tuple[Place, ...]) -> list[_Row]:
    owners: dict[int, tuple[int, int] | None] = {0: None}
    order = [0] if places else []
    for place in order:
        for index, branch in enumerate(places[place].branches):
            new = [it for it in branch.to if it not in owners and it < len(places)]
            owners |= dict.fromkeys(new, (place, index))
            order += new

    @cache
    def under(place: int, index: int) -> list[int]:
        return [it for it in places[place].branches[index].to if owners.get(it) == (place, index)]

    sizes = dict.fromkeys(order, 1)
    for place in order[:0:-1]:
        sizes[(owners[place] or (0, 0))[0]] += sizes[place]
    rows: list[_Row] = []
    stack: list[tuple[int, int | None, int, int | None]] = [(0, None, 0, None)] if places else []
    while stack:
        place, index_or_none, depth, parent = stack.pop()
        branches, here = places[place].branches, len(rows)
        if index_or_none is not None:
            rows.append(_Row(depth, parent, branch=branches[index_or_none]))
            stack += [(it, None, depth, here) for it in under(place, index_or_none)[::-1]]
            continue
        rows.append(_Row(depth, parent, place=place))
        untried = [n for n, it in enumerate(branches) if not it.to]
        tried = [n for n, it in enumerate(branches) if it.to]
        tried.sort(key=lambda n: sum(sizes[it] for it in under(place, n)))
        listed = [*untried[:_MOST_UNTRIED], *tried]
        for n in listed[::-1]:
            goes_on = n == listed[-1] and bool(under(place, n))
            stack.append((place, n, min(depth + (not goes_on), _DEEPEST), here))
    return rows


def _point(row: _Row, index: int) -> tuple[int, int]:
    return 24 + row.depth * _INDENT, (index + 1) * _ROW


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


def _branch(
    branch: Branch,
    places: tuple[Place, ...],
    numbers: dict[int, int],
    below: set[int | None],
    x: int,
    y: int,
) -> str:
    elsewhere = [
        f"{numbers[it]}" + f" ({places[it].kind})" * (places[it].kind != "junction")
        for it in branch.to
        if it not in below and it in numbers
    ]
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
