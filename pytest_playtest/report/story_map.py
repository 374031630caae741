"""Draws story_map.svg: a card for each passage of a story, with its choices and where they lead.

A card is placed to the right of the one that first leads to it, and wraps to the left of the page
when the row is full. Each choice names the card that it leads to. A line is drawn only to a nearby
card in the next column, so a large story has no more crossing lines than a small one.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from html import escape
from textwrap import wrap
from unicodedata import east_asian_width

from pytest_playtest.core.coverage import Branch, Coverage, Place
from pytest_playtest.core.text import counted, one_line

MAP_FILE = "story_map.svg"

# Sizes in pixels.
_COLUMNS, _CARD_WIDTH, _GUTTER, _MARGIN, _GAP, _ROW = 4, 262, 36, 14, 12, 16
_PAGE_WIDTH = _COLUMNS * (_CARD_WIDTH + _GUTTER) - _GUTTER + 2 * _MARGIN
_LONGEST_LINE, _MOST_COLUMN_LEAD = 170, 240
_LETTERS_IN_A_ROW, _BOLD_LETTERS_IN_A_ROW = 37, 32
_MOST_UNTRIED, _MOST_TARGETS, _MOST_QUESTIONS, _MOST_IN_LEGEND = 4, 3, 8, 24
_INK, _FAINT, _LINE, _RED = "#1b222c", "#66707d", "#9aa5b4", "#c62f2f"
_BOLD, _ITALIC, _AT_THE_RIGHT = ' font-weight="600"', ' font-style="italic"', ' text-anchor="end"'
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
    """One line of a card. `link` is the text at its right end, which leads to the `targets`."""

    text: str
    colour: str = _INK
    link: str = ""
    targets: tuple[int, ...] = ()
    style: str = ""


@dataclass(eq=False)
class _Card:
    """The card of one passage. `places` and a row's `targets` are indexes into the story's map."""

    places: list[int]
    is_continued: bool
    children: list["_Card"] = field(default_factory=list)
    """The cards that this one is the first to lead to."""
    parent: "_Card | None" = None
    number: int = 0
    heading: list[str] = field(default_factory=list)
    rows: list[_Row] = field(default_factory=list)
    column: int = 0
    top: int = 0

    @property
    def left(self) -> int:
        return _MARGIN + self.column * (_CARD_WIDTH + _GUTTER)

    @property
    def height(self) -> int:
        return self.offset_of(len(self.rows)) + 4 if self.rows else self.heading_height

    @property
    def heading_height(self) -> int:
        return len(self.heading) * _ROW + 6

    def offset_of(self, row: int) -> int:
        return self.heading_height + 3 + row * _ROW


def draw_story_map(coverage: Coverage) -> str:
    """Returns the story map as SVG text."""
    return _StoryMap(coverage.map).svg()


class _StoryMap:
    def __init__(self, places: tuple[Place, ...]) -> None:
        self._places = places
        self._card_of = _cards_by_place(places)
        self._cards = self._in_reading_order() if places else []
        for card in self._cards:
            self._fill(card)

    def svg(self) -> str:
        ends = self._legend()
        top = 2 * _MARGIN + (1 + -(-len(ends) // _COLUMNS)) * _ROW
        height = _lay_out(self._cards, top) + _MARGIN
        key = f"{counted(len(self._cards), 'card')}. Begin at 1. A grey choice was never tried."
        parts = [_text(_MARGIN, _MARGIN, key, _FAINT)]
        for number, (text, colour) in enumerate(ends):
            row, column = divmod(number, _COLUMNS)
            left = _MARGIN + column * (_CARD_WIDTH + _GUTTER)
            parts.append(_text(left, _MARGIN + (row + 1) * _ROW + 4, text, colour))
        parts += map(self._lines_from, self._cards)
        parts += map(self._card_svg, self._cards)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_PAGE_WIDTH} {height}" '
            f'width="{_PAGE_WIDTH}" font-family="system-ui, sans-serif" font-size="12">'
            f'<rect width="100%" height="100%" fill="#f4f4f0"/>{"".join(parts)}</svg>\n'
        )

    def _in_reading_order(self) -> list[_Card]:
        """Numbers the cards, short branches first. Stories can be too deep for recursion."""
        first = self._card_of[0]
        sizes, queue = {first: 1}, [first]
        for card in queue:
            branches = (it for place in card.places for it in self._places[place].branches)
            for child in (self._card_of.get(place) for it in branches for place in it.to):
                if child and child not in sizes:
                    child.parent, sizes[child] = card, 1
                    card.children.append(child)
                    queue.append(child)
        for card in reversed(queue):
            sizes[card] += sum(sizes[it] for it in card.children)
        order, stack = list[_Card](), [first]
        while stack:
            order.append(card := stack.pop())
            card.number = len(order)
            stack += sorted(card.children, key=sizes.__getitem__)[::-1]
        return order

    def _fill(self, card: _Card) -> None:
        first = self._places[card.places[0]]
        is_an_end = first.kind != "junction"
        name = f"{first.kind.capitalize()}: {first.text}" if is_an_end else first.passage
        name = name or first.text or first.stage
        name += " (continued)" * card.is_continued
        card.heading = _wrapped(f"{card.number} \u00b7 {name}", 3, _BOLD_LETTERS_IN_A_ROW)
        for index in card.places:
            place = self._places[index]
            if place.passage:
                number = f"{self._number_of(index)} " * (len(card.places) > 1)
                card.rows += [_Row(it, style=_ITALIC) for it in _wrapped(number + place.text, 2)]
            untried = [it for it in place.branches if not it.to]
            for branch in (*(it for it in place.branches if it.to), *untried[:_MOST_UNTRIED]):
                card.rows += self._rows_of(branch, card)
            if more := untried[_MOST_UNTRIED:]:
                card.rows.append(_Row(f"\u25e6 and {len(more)} more", _FAINT))

    def _rows_of(self, branch: Branch, card: _Card) -> list[_Row]:
        colour = _RED if branch.is_fatal else _INK if branch.to else _FAINT
        label = f"{branch.label}{' (makes a dead end)' * branch.is_fatal}"
        bullet = "\u2022" if branch.to else "\u25e6"
        rows = [_Row(it, colour) for it in _wrapped(f"{bullet} {label}", 3) if branch.label]
        targets = [it for it in branch.to if it in self._card_of]
        for place in targets[:_MOST_TARGETS]:
            link = self._link_to(place, card)
            if not rows or rows[-1].link or _width(rows[-1].text + link) >= _LETTERS_IN_A_ROW:
                rows.append(_Row(""))
            rows[-1].link, rows[-1].targets = link, (place,)
        if more := targets[_MOST_TARGETS:]:
            link = one_line(f"or {', '.join(map(self._number_of, more))}", _LETTERS_IN_A_ROW)
            rows.append(_Row("", link=link, targets=tuple(more)))
        return rows

    def _link_to(self, index: int, source: _Card) -> str:
        place = self._places[index]
        name = place.kind if place.kind != "junction" else place.passage.rpartition("/")[2]
        name = one_line(name, 22) * (self._card_of[index] is not source)
        return f"\u2192 {self._number_of(index)} {name}".strip()

    def _number_of(self, place: int) -> str:
        card = self._card_of[place]
        return f"{card.number}" + f".{card.places.index(place) + 1}" * (len(card.places) > 1)

    def _colour_of(self, place: int) -> str:
        return _COLOURS[self._places[place].kind]

    def _legend(self) -> list[tuple[str, str]]:
        """Returns the legend: each ending, dead end and error, with its colour."""
        ends = []
        for card in self._cards:
            for index in card.places:
                place, number = self._places[index], self._number_of(index)
                if place.kind != "junction":
                    text = f"{number} \u00b7 {place.kind}: {place.text}"
                    ends.append((text, self._colour_of(index)))
                fatal = (it.label for it in place.branches if it.is_fatal)
                ends += [(f"{number} \u00b7 dead end: {label}", _RED) for label in fatal]
        ends.sort(key=lambda it: list(_COLOURS.values()).index(it[1]))
        extra = len(ends) - _MOST_IN_LEGEND
        more = [(f"and {extra} more", _FAINT)] if extra > 0 else []
        return [(_wrapped(text, 1)[0], colour) for text, colour in ends[:_MOST_IN_LEGEND]] + more

    def _lines_from(self, card: _Card) -> str:
        curves, left = [], card.left + _CARD_WIDTH
        for number, row in enumerate(card.rows):
            start = card.top + card.offset_of(number) + _ROW // 2
            for target in (self._card_of[it] for it in row.targets):
                end, middle = target.top + 11, left + _GUTTER // 2
                if target.column == card.column + 1 and abs(end - start) <= _LONGEST_LINE:
                    bend = f"{middle} {start} {middle} {end}"
                    curves.append(f"M{left} {start}C{bend} {target.left} {end}")
        return f'<path d="{"".join(curves)}" fill="none" stroke="{_LINE}" stroke-width="1.5"/>'

    def _card_svg(self, card: _Card) -> str:
        """Returns a card as a nested SVG, which clips any text that a wide font makes too long."""
        colour = self._colour_of(card.places[0])
        is_an_end = self._places[card.places[0]].kind != "junction"
        band, ink = (colour, "#fff") if is_an_end else ("#dce8f5", _INK)
        parts = [
            '<rect width="100%" height="100%" fill="#fff"/>',
            f'<rect width="100%" height="{card.heading_height}" fill="{band}"/>',
        ]
        for number, text in enumerate(card.heading):
            parts.append(_text(7, 3 + number * _ROW, text, ink, _BOLD))
        for number, row in enumerate(card.rows):
            top = card.offset_of(number)
            parts += [_text(7, top, row.text, row.colour, row.style)] * bool(row.text)
            for place in row.targets[:1]:
                link = _text(_CARD_WIDTH - 6, top, row.link, self._colour_of(place), _AT_THE_RIGHT)
                parts.append(f'<a href="#card{self._card_of[place].number}">{link}</a>')
        parts.append(f'<rect width="100%" height="100%" fill="none" stroke="{_LINE}"/>')
        return (
            f'<svg x="{card.left}" y="{card.top}" width="{_CARD_WIDTH}" height="{card.height}">'
            f'<g id="card{card.number}">{"".join(parts)}</g></svg>'
        )


def _cards_by_place(places: tuple[Place, ...]) -> dict[int, _Card]:
    """Returns the card of each place. A long passage is split over several cards."""
    passages: defaultdict[str | int, list[int]] = defaultdict(list)
    for index, place in enumerate(places):
        passages[place.passage or index].append(index)
    cards = (
        _Card(indexes[first : first + _MOST_QUESTIONS], is_continued=first > 0)
        for indexes in passages.values()
        for first in range(0, len(indexes), _MOST_QUESTIONS)
    )
    return {index: card for card in cards for index in card.places}


def _lay_out(cards: list[_Card], top: int) -> int:
    """Positions each card, and returns the bottom edge of the lowest."""
    bottoms = [top] * _COLUMNS
    for card in cards:
        card.column = (card.parent.column + 1) % _COLUMNS if card.parent else 0
        if bottoms[card.column] > min(bottoms) + _MOST_COLUMN_LEAD:
            card.column = bottoms.index(min(bottoms))
        is_beside = card.parent and card.column == card.parent.column + 1
        card.top = max(bottoms[card.column], card.parent.top if card.parent and is_beside else 0)
        bottoms[card.column] = card.top + card.height + _GAP
    return max(bottoms)


def _wrapped(text: str, most_rows: int, letters: int = _LETTERS_IN_A_ROW) -> list[str]:
    text = one_line(text)
    letters = int(letters * len(text) / max(_width(text), 1))
    rows = wrap(text, letters or 1, subsequent_indent="\u2002")
    if len(rows) > most_rows:
        rows[most_rows - 1 :] = [f"{rows[most_rows - 1]}\u2026"]
    return rows


def _width(text: str) -> float:
    """Estimates a text's width in lowercase Latin letters. Capitals and other scripts are wider."""
    return sum(
        2 if east_asian_width(it) in "WF" else 1.2 if it.isupper() or not it.isascii() else 1
        for it in text
    )


def _text(left: int, top: int, text: str, colour: str, style: str = "") -> str:
    return f'<text x="{left}" y="{top + 12}" fill="{colour}"{style}>{escape(text)}</text>'
