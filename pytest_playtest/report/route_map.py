"""Lays out each area's route as a map, and draws it as a PNG. The page draws the same as SVG."""

import io
import math
from dataclasses import dataclass
from itertools import pairwise

from PIL import Image, ImageDraw, ImageFont

from pytest_playtest.core.text import one_line
from pytest_playtest.report.level import Level, Sight
from pytest_playtest.report.record import RunRecord
from pytest_playtest.report.route import Area, Point
from pytest_playtest.report.rows import StuckPoint

_MOST_MAPS = 12
_WIDTH = 720
_HEIGHTS = 300, 540
_MARGIN = 44
_SHADES = "#9ecae1", "#7fb6da", "#609fd0", "#4387c2", "#2b6fb0", "#1b5799", "#12407c", "#0b2c5c"
_PAPER, _GRID, _INK, _RED = "#fbfbf9", "#e6e7e3", "#5b6470", "#c62f2f"
_PATCHES = {".": "#cfe9d4", "#": "#b9bec6"}
_SIGHTS = {
    "thing": (_INK, ((-3, -3), (3, -3), (3, 3), (-3, 3))),
    "exit": ("#2e8b57", ((0, -7), (7, 5), (-7, 5))),
    "goal": ("#e08a00", ((0, -8), (8, 0), (0, 8), (-8, 0))),
    "death": (_RED, ((-7, -7), (0, -3), (7, -7), (3, 0), (7, 7), (0, 3), (-7, 7), (-3, 0))),
}
_MARK_RADIUS = 11
_LEAST_SQUARE = 40

Pixel = tuple[int, int]


@dataclass
class Mark:
    """Stuck points that lie too close together to be drawn apart."""

    at: Pixel
    points: list[StuckPoint]

    @property
    def label(self) -> str:
        """The first one's number, and a plus if there are more."""
        return f"{self.points[0].number}{'+' if len(self.points) > 1 else ''}"

    @property
    def radius(self) -> int:
        """Of a disc that holds the label."""
        return _MARK_RADIUS + 2 * (len(self.label) - 1)


@dataclass
class RouteMap:
    """An area's route in pixels."""

    title: str
    file: str
    area: Area
    size: Pixel
    grid: list[int]
    """Where the grid's lines are, across and down."""
    legend: str
    lines: list[tuple[str, list[Pixel]]]
    """Each with its colour, which darkens along the route."""
    ends: list[Pixel]
    """Where the route began and ended, if there is one."""
    marks: list[Mark]
    patches: list[tuple[str, Pixel, Pixel]]
    """Walls, and ground that was found reachable, each with its colour and two corners."""
    sights: list[tuple[str, str, list[Pixel]]]
    """Each with its colour, its name and its outline."""


def lay_out(record: RunRecord) -> list[RouteMap]:
    """Maps in order of first visit. Of many areas, those with trouble or most walking are kept."""
    stuck = [point for point in record.stuck if point.point]
    areas = dict(record.route.areas)
    areas |= {point.area: Area(point.area) for point in stuck if point.area not in areas}
    troubled = {point.area: point.number for point in stuck}
    ranked = sorted(areas, key=lambda name: (-troubled.get(name, 0), -areas[name].distance))
    chosen = set(ranked[:_MOST_MAPS])
    return [
        _map(area, record.levels.of.get(name) or Level(), number, stuck)
        for number, (name, area) in enumerate(areas.items(), 1)
        if name in chosen and (area.distance or name in troubled)
    ]


def _map(area: Area, level: Level, number: int, everywhere: list[StuckPoint]) -> RouteMap:
    stuck = [(it.point, it) for it in everywhere if it.point and it.area == area.name]
    strokes = area.strokes()
    places = [point for stroke in strokes for point in stroke]
    patches = [(shade, *ends) for mark, shade in _PATCHES.items() for ends in level.patches(mark)]
    shown = [*places, *(point for point, _ in stuck)]
    shown += [corner for patch in patches for corner in patch[1:]]
    shown += [sight.point for sight in level.sights.values() if sight.sort == "goal"]
    xs, ys = zip(*shown, strict=True)
    wide, high = max(max(xs) - min(xs), 1), max(max(ys) - min(ys), 1)
    scale = min((_WIDTH - 2 * _MARGIN) / wide, (_HEIGHTS[1] - 2 * _MARGIN) / high)
    height = max(round(high * scale) + 2 * _MARGIN, _HEIGHTS[0])
    middle_x, middle_y = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2

    def pixel(point: Point) -> Pixel:
        x, y = (point[0] - middle_x) * scale, (point[1] - middle_y) * scale
        return round(_WIDTH / 2 + x), round(height / 2 + y)

    square = _round_length(_LEAST_SQUARE / scale)
    return RouteMap(
        title=one_line(area.name, 80) or "(unnamed)",
        file=f"rota_{number:02}.png",
        area=area,
        size=(_WIDTH, height),
        grid=[round(line * square * scale) for line in range(1, _WIDTH // _LEAST_SQUARE + 1)],
        legend=f"1 square = {square:g} unit{'' if square == 1 else 's'}",
        lines=_shaded([[pixel(point) for point in stroke] for stroke in strokes]),
        ends=[pixel(places[0]), pixel(places[-1])] if places else [],
        marks=_marks([(pixel(point), it) for point, it in stuck]),
        patches=[(shade, pixel(first), pixel(last)) for shade, first, last in patches],
        sights=[
            _drawn(sight, (x, y))
            for sight in level.sights.values()
            for x, y in [pixel(sight.point)]
            if 0 <= x <= _WIDTH and 0 <= y <= height
        ],
    )


def _drawn(sight: Sight, at: Pixel) -> tuple[str, str, list[Pixel]]:
    shade, outline = _SIGHTS[sight.sort]
    return shade, sight.name, [(at[0] + x, at[1] + y) for x, y in outline]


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


def _marks(stuck: list[tuple[Pixel, StuckPoint]]) -> list[Mark]:
    marks: list[Mark] = []
    for at, point in stuck:
        near = next((mark for mark in marks if math.dist(mark.at, at) < 2 * _MARK_RADIUS), None)
        if near:
            near.points.append(point)
        else:
            marks.append(Mark(at, [point]))
    return marks


def draw_png(route_map: RouteMap) -> bytes:
    """The map as a picture. It holds no game text, since the built-in font has few letters."""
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
    for shade, _, outline in route_map.sights:
        draw.polygon(outline, shade)
    for shade, line in route_map.lines:
        draw.line(line, shade, width=3)
    for end, fill in zip(route_map.ends, (_PAPER, _SHADES[-1]), strict=False):
        disc(end, 6, fill, _SHADES[-1])
    for mark in route_map.marks:
        disc(mark.at, mark.radius, _RED, _PAPER)
        draw.text(mark.at, mark.label, _PAPER, font, anchor="mm")
    draw.text((10, height - 22), route_map.legend, _INK, font)
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=3, bits=8)
    return png.getvalue()
