"""Collects what a run saw of each area, for the maps: the route, the objects and the walls."""

import math
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Literal

from pytest_playtest.core.events import Acted, Walked
from pytest_playtest.core.observation import Observation, Position
from pytest_playtest.core.skills import LevelGrid, read_evidence
from pytest_playtest.core.text import clamped, one_line
from pytest_playtest.report.bounded import BoundedDict, EvenSample

_MOST_AREAS = 500
_MOST_POINTS = 2000
_MOST_MARKERS = 150
_MOST_CELLS = 200
_TELEPORT_RATIO = 4
"""A step is a teleport if it is this many times longer than the next step and all earlier ones."""

Point = tuple[float, float]
MarkerKind = Literal["thing", "exit", "goal", "death"]


def on_the_map(position: Position) -> Point:
    """Returns a 2D or 3D position as a point on a map that is seen from above."""
    return clamped(position[0]), clamped(position[-1])


class Area:
    """What a run saw of one area. Its walls are known only if a failure was diagnosed there."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.visits = 0
        self.seconds = 0.0
        self.distance = 0.0
        self.samples: EvenSample[tuple[int, Point]] = EvenSample(_MOST_POINTS)
        """The points of the route, each with the number of the unbroken stroke that it is on."""
        self.markers: dict[str, tuple[MarkerKind, str, Point]] = {}
        self.chart: LevelGrid | None = None

    def strokes(self) -> list[list[Point]]:
        """Returns the route, split wherever the player left the area or was teleported."""
        runs = groupby(self.samples, key=lambda sample: sample[0])
        return [[point for _, point in run] for _, run in runs]

    def mark(self, key: str, kind: MarkerKind, name: str, position: Position | None) -> None:
        """Adds a marker to the map, or moves the one that has this key."""
        if position and (key in self.markers or len(self.markers) < _MOST_MARKERS):
            self.markers[key] = kind, one_line(name, 60), on_the_map(position)

    def patches(self, sign: str) -> Iterator[tuple[Point, Point]]:
        """Yields two opposite corners of each horizontal run of grid cells that have this sign."""
        if self.chart is None:
            return
        (left, top), cell = map(clamped, self.chart.corner), clamped(self.chart.cell)
        for row, signs in enumerate(self.chart.rows[:_MOST_CELLS]):
            for run in re.finditer(f"{re.escape(sign)}+", signs[:_MOST_CELLS]):
                y = top + row * cell
                yield (left + run.start() * cell, y), (left + run.end() * cell, y + cell)


class Areas(BoundedDict[Area]):
    """The areas of a run by name, filled in from its events."""

    def __init__(self) -> None:
        super().__init__(_MOST_AREAS, Area)
        self._seen_in = ""
        self._lost_at: Position = ()
        self._walked_in: Area | None = None
        self._at: Point = (0, 0)
        self._time = 0.0
        self._stroke = 0
        self._longest_step = 0.0
        self._long_step = 0.0
        """The length of the last step, if it may have been a teleport."""

    @property
    def distance(self) -> float:
        """The distance walked in all areas."""
        return sum(area.distance for area in self.values())

    def add_observation(self, seen: Observation) -> None:
        """Marks an observation's objects and goals, and the place where the player vanished."""
        area = self[seen.area]
        if seen.position:
            # A player who vanished and is still in the same area did not leave by a door.
            if seen.area == self._seen_in:
                area.mark(str(self._lost_at), "death", "the player was lost here", self._lost_at)
            self._seen_in, self._lost_at = seen.area, ()
        for thing in seen.things:
            area.mark(thing.id, "thing" if thing.to is None else "exit", thing.name, thing.position)
        goals = (goal for goal in seen.goals if goal.area in ("", seen.area))
        for target in (target for goal in goals for target in goal.targets):
            area.mark(target.id, "goal", target.name, target.position)

    def add_outcome(self, event: Acted) -> None:
        """Notes the walls that an action found, and whether the player vanished during it."""
        if "chart" in event.evidence or "lost_at" in event.evidence:
            found, area = read_evidence(event.evidence), self[self._seen_in]
            is_by_a_door = event.result == "done"
            self._lost_at = () if is_by_a_door else found.lost_at
            area.chart = found.chart or area.chart

    def add_route(self, event: Walked) -> None:
        """Extends the route with the next position samples."""
        area = self[event.area]
        for time, x, y in event.points:
            point = on_the_map((x, y))
            if area is self._walked_in:
                area.seconds += max(clamped(time) - self._time, 0)
                self._step(area, point)
            else:
                area.visits += 1
                self._long_step = 0
                self._begin_stroke(area, point)
            self._walked_in, self._at, self._time = area, point, clamped(time)

    def _step(self, area: Area, point: Point) -> None:
        length = math.dist(self._at, point)
        if not length:
            return
        # Only the next step shows whether a long one was a teleport or the start of a fast walk.
        if self._long_step > _TELEPORT_RATIO * length:
            self._begin_stroke(area, self._at)
        elif self._long_step:
            self._extend_stroke(area, self._at, self._long_step)
        self._long_step = length if length > _TELEPORT_RATIO * self._longest_step else 0
        if not self._long_step:
            self._extend_stroke(area, point, length)

    def _begin_stroke(self, area: Area, point: Point) -> None:
        self._stroke += 1
        area.samples.add((self._stroke, point))

    def _extend_stroke(self, area: Area, point: Point, length: float) -> None:
        area.distance += length
        area.samples.add((self._stroke, point))
        self._longest_step = max(self._longest_step, length)
