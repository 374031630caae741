"""Lays out a map of the route in each area, and draws it as a PNG. The HTML page uses SVG."""

import io
import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from pytest_playtest.core.text import one_line
from pytest_playtest.report.areas import Area, Point, on_the_map
from pytest_playtest.report.record import RunRecord

_MOST_MAPS = 12
_WIDTH = 720
_HEIGHTS = 300, 540
_MARGIN = 44
_SHADES = "#9ecae1", "#7fb6da", "#609fd0", "#4387c2", "#2b6fb0", "#1b5799", "#12407c", "#0b2c5c"
_PAPER, _GRID, _INK, _RED = "#fbfbf9", "#e6e7e3", "#5b6470", "#c62f2f"
_PATCHES = {".": "#cfe9d4", "#": "#b9bec6"}
_MARKERS = {
    "thing": (_INK, ((-3, -3), (3, -3), (3, 3), (-3, 3))),
    "exit": ("#2e8b57", ((0, -7), (7, 5), (-7, 5))),
    "goal": ("#e08a00", ((0, -8), (8, 0), (0, 8), (-8, 0))),
    "death": (_RED, ((-7, -7), (0, -3), (7, -7), (3, 0), (7, 7), (0, 3), (-7, 7), (-3, 0))),
}
_STUCK_RADIUS = 11
_LEAST_SQUARE = 40

Pixel = tuple[int, int]
_StuckPoint = tuple[int, Point, str]
"""A stuck point's number, position and reason."""


class StuckMarker(NamedTuple):
    """The red disc for a stuck point, or for several that are too close to draw apart."""

    at: Pixel
    label: str
    """The number of the first stuck point, followed by a plus if there are more."""
    reason: str
    """The reason for the last stuck point."""
    radius: int


class RouteMap:
    """The map of one area, in pixels. Lines, patches and markers begin with their colour."""

    def __init__(self, area: Area, number: int, stuck: list[_StuckPoint]) -> None:
        self.area = area
        self.title = one_line(area.name, 80) or "(unnamed)"
        self.file = f"rota_{number:02}.png"
        strokes = area.strokes()
        route = [point for stroke in strokes for point in stroke]
        patches = [(shade, *it) for sign, shade in _PATCHES.items() for it in area.patches(sign)]
        shown = [*route, *(point for _, point, _ in stuck)]
        shown += [corner for patch in patches for corner in patch[1:]]
        shown += [point for kind, _, point in area.markers.values() if kind == "goal"]
        xs, ys = zip(*shown, strict=True)
        wide, high = max(max(xs) - min(xs), 1), max(max(ys) - min(ys), 1)
        self._scale = min((_WIDTH - 2 * _MARGIN) / wide, (_HEIGHTS[1] - 2 * _MARGIN) / high)
        self._middle = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
        self.size = _WIDTH, max(round(high * self._scale) + 2 * _MARGIN, _HEIGHTS[0])

        square = _round_length(_LEAST_SQUARE / self._scale)
        self.legend = f"1 square = {square:g} unit{'' if square == 1 else 's'}"
        self.grid = [round(n * square * self._scale) for n in range(1, _WIDTH // _LEAST_SQUARE + 1)]
        self.lines = _shaded([list(map(self._pixel, stroke)) for stroke in strokes])
        self.ends = [self._pixel(point) for point in route[:1] + route[-1:]]
        self.patches = [(shade, self._pixel(a), self._pixel(b)) for shade, a, b in patches]
        """Walls, and ground that was found reachable, each with two opposite corners."""
        self.markers = list(self._markers())
        self.stuck_markers = self._stuck_markers(stuck)

    def _pixel(self, point: Point) -> Pixel:
        x, y = ((at - middle) * self._scale for at, middle in zip(point, self._middle, strict=True))
        return round(self.size[0] / 2 + x), round(self.size[1] / 2 + y)

    def _markers(self) -> Iterator[tuple[str, str, list[Pixel]]]:
        """Yields the colour, name and outline of each marker that is within the map."""
        for kind, name, point in self.area.markers.values():
            (x, y), (shade, outline) = self._pixel(point), _MARKERS[kind]
            if 0 <= x <= self.size[0] and 0 <= y <= self.size[1]:
                yield shade, name, [(x + right, y + down) for right, down in outline]

    def _stuck_markers(self, stuck: list[_StuckPoint]) -> list[StuckMarker]:
        marks: dict[Pixel, StuckMarker] = {}
        for number, point, reason in stuck:
            at, label = self._pixel(point), str(number)
            if near := next((it for it in marks if math.dist(it, at) < 2 * _STUCK_RADIUS), None):
                at, label = near, marks[near].label.rstrip("+") + "+"
            radius = _STUCK_RADIUS + 2 * (len(label) - 1)
            marks[at] = StuckMarker(at, label, one_line(reason), radius)
        return list(marks.values())


def lay_out(record: RunRecord) -> list[RouteMap]:
    """Returns the maps in order of first visit. Areas with stuck points are kept first."""
    stuck: defaultdict[str, list[_StuckPoint]] = defaultdict(list)
    for number, it in record.stuck:
        if it.position:
            stuck[it.area].append((number, on_the_map(it.position), it.reason))
    last_stuck = {name: points[-1][0] for name, points in stuck.items()}
    areas = {name: it for name, it in record.areas.items() if it.visits}
    areas |= {name: record.areas.get(name) or Area(name) for name in stuck}
    ranked = sorted(areas, key=lambda name: (-last_stuck.get(name, 0), -areas[name].distance))
    return [
        RouteMap(area, number, stuck[name])
        for number, (name, area) in enumerate(areas.items(), 1)
        if name in ranked[:_MOST_MAPS] and (area.distance or name in last_stuck)
    ]


def _round_length(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next((power * step for step in (1, 2, 5) if power * step >= least), power * 10)


def _shaded(strokes: list[list[Pixel]]) -> list[tuple[str, list[Pixel]]]:
    steps = [step for stroke in strokes for step in pairwise(stroke) if step[0] != step[1]]
    lines: list[tuple[str, list[Pixel]]] = []
    for index, (start, end) in enumerate(steps):
        shade = _SHADES[index * len(_SHADES) // len(steps)]
        if not lines or lines[-1][0] != shade or lines[-1][1][-1] != start:
            lines.append((shade, [start]))
        lines[-1][1].append(end)
    return lines


def draw_png(route_map: RouteMap) -> bytes:
    """Returns the map as a PNG. It shows no game text, since the built-in font has few letters."""
    width, height = route_map.size
    image = Image.new("P", route_map.size, _PAPER)
    draw = ImageDraw.Draw(image)
    font = ImageFont.load_default(13)

    def disc(at: Pixel, radius: int, fill: str, outline: str) -> None:
        box = at[0] - radius, at[1] - radius, at[0] + radius, at[1] + radius
        draw.ellipse(box, fill, outline, width=2)

    for offset in route_map.grid:
        draw.line((offset, 0, offset, height), _GRID)
        draw.line((0, offset, width, offset), _GRID)
    for shade, first, last in route_map.patches:
        draw.rectangle((*first, *last), shade)
    for shade, _, outline in route_map.markers:
        draw.polygon(outline, shade)
    for shade, line in route_map.lines:
        draw.line(line, shade, width=3)
    for end, fill in zip(route_map.ends, (_PAPER, _SHADES[-1]), strict=False):
        disc(end, 6, fill, _SHADES[-1])
    for mark in route_map.stuck_markers:
        disc(mark.at, mark.radius, _RED, _PAPER)
        draw.text(mark.at, mark.label, _PAPER, font, anchor="mm")
    draw.text((10, height - 22), route_map.legend, _INK, font)
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=3, bits=8)
    return png.getvalue()
