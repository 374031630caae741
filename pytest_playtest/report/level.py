"""What a run saw of each area's level: its walls, its things, and where the player was lost."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from pytest_playtest.core.events import Acted
from pytest_playtest.core.observation import Observation, Position
from pytest_playtest.core.skills import Chart, read_evidence
from pytest_playtest.core.text import one_line, tame
from pytest_playtest.report.bounded import Tally
from pytest_playtest.report.route import Point

_MOST_AREAS = 100
_MOST_SIGHTS = 150
_MOST_CELLS = 200

Sort = Literal["thing", "exit", "goal", "death"]


class Sight(NamedTuple):
    """Something to mark on a map."""

    sort: Sort
    name: str
    point: Point


class Level:
    """One area. It has a chart only if a failure was diagnosed there."""

    def __init__(self, _name: str = "") -> None:
        self.chart: Chart | None = None
        self.sights: dict[str, Sight] = {}

    def mark(self, key: str, sort: Sort, name: str, position: Position | None) -> None:
        """Add a sight, or move it."""
        if position and (key in self.sights or len(self.sights) < _MOST_SIGHTS):
            self.sights[key] = Sight(
                sort, one_line(name, 60), (tame(position[0]), tame(position[-1]))
            )

    def patches(self, mark: str) -> Iterator[tuple[Point, Point]]:
        """The opposite corners of each run of cells with this mark."""
        if self.chart is None:
            return
        (left, top), cell = map(tame, self.chart.corner), tame(self.chart.cell)
        for row, marks in enumerate(self.chart.rows[:_MOST_CELLS]):
            for run in re.finditer(f"{re.escape(mark)}+", marks[:_MOST_CELLS]):
                y = top + row * cell
                yield (left + run.start() * cell, y), (left + run.end() * cell, y + cell)


class Levels:
    """Folds observations and outcomes into levels."""

    def __init__(self) -> None:
        self.of: Tally[Level] = Tally(_MOST_AREAS, Level)
        self._area = ""
        self._lost_at: Position = ()

    def see(self, seen: Observation) -> None:
        """A player who vanished and is still in the same area did not leave by a door."""
        level = self.of[seen.area]
        if self._lost_at and seen.area == self._area and seen.position:
            level.mark(str(self._lost_at), "death", "the player was lost here", self._lost_at)
        if seen.position:
            self._area, self._lost_at = seen.area, ()
        for thing in seen.things:
            level.mark(
                thing.id, "thing" if thing.to is None else "exit", thing.name, thing.position
            )
        goals = (goal for goal in seen.goals if goal.area in ("", seen.area))
        for target in (target for goal in goals for target in goal.targets):
            level.mark(target.id, "goal", target.name, target.position)

    def follow(self, event: Acted) -> None:
        """Take in an outcome."""
        if "chart" in event.evidence or "lost_at" in event.evidence:
            found = read_evidence(event.evidence)
            is_by_a_door = event.result == "done"
            self._lost_at = () if is_by_a_door else found.lost_at
            self.of[self._area].chart = found.chart or self.of[self._area].chart
