"""Where the player walked, area by area."""

import math
from itertools import groupby
from typing import NamedTuple

from pytest_playtest.core.events import Walked
from pytest_playtest.core.text import tame
from pytest_playtest.report.bounded import Tally, Thinned

_MOST_AREAS = 500
_MOST_POINTS = 2000
_JUMP = 4
"""A step this many times longer than both the next and all before it was not walked."""

Point = tuple[float, float]


class _Sample(NamedTuple):
    stroke: int
    point: Point


class Area:
    """One area and the route through it."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.visits = 0
        self.seconds = 0.0
        self.distance = 0.0
        self.samples: Thinned[_Sample] = Thinned(_MOST_POINTS)

    def strokes(self) -> list[list[Point]]:
        """The route, broken wherever the player left the area or was moved by the game."""
        runs = groupby(self.samples, key=lambda sample: sample.stroke)
        return [[sample.point for sample in run] for _, run in runs]


class Route:
    """Folds route samples into areas."""

    def __init__(self) -> None:
        self.areas: Tally[Area] = Tally(_MOST_AREAS, Area)
        self._area: Area | None = None
        self._at: Point = (0, 0)
        self._time = 0.0
        self._stroke = 0
        self._longest_step = 0.0
        self._doubted: tuple[Point, float] | None = None

    @property
    def distance(self) -> float:
        """The ground walked in all areas."""
        return sum(area.distance for area in self.areas.values())

    def add(self, event: Walked) -> None:
        """Take the next samples."""
        for time, x, y in event.points:
            area, point = self.areas[event.area], (tame(x), tame(y))
            if area is self._area:
                area.seconds += max(tame(time) - self._time, 0)
                self._step(area, point)
            else:
                area.visits += 1
                self._doubted = None
                self._begin_stroke(area, point)
            self._area, self._at, self._time = area, point, tame(time)

    def _begin_stroke(self, area: Area, point: Point) -> None:
        self._stroke += 1
        area.samples.add(_Sample(self._stroke, point))

    def _step(self, area: Area, point: Point) -> None:
        length = math.dist(self._at, point)
        if not length:
            return
        if self._doubted:
            # Only the step after a long one tells setting off from being teleported.
            (reached, doubted), self._doubted = self._doubted, None
            if doubted <= _JUMP * length:
                self._walk(area, reached, doubted)
            else:
                self._begin_stroke(area, reached)
        if length > _JUMP * self._longest_step:
            self._doubted = point, length
        else:
            self._walk(area, point, length)

    def _walk(self, area: Area, point: Point, length: float) -> None:
        area.distance += length
        area.samples.add(_Sample(self._stroke, point))
        self._longest_step = max(self._longest_step, length)
