"""How good the walker's routes are, and how their cost grows with the map.

Run it from a checkout: python benchmarks/routes.py
"""

import heapq
import itertools
import math
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pytest_playtest.core.decisions import Action, Outcome
from pytest_playtest.core.settings import Settings
from pytest_playtest.run.game import Game
from pytest_playtest.run.playthrough import Playthrough

GAMES = Path(__file__).parents[1] / "tests" / "games"
CELL = 32
# The player is a square, so a wall grown by this much is exactly where its middle cannot be.
HALF_WIDTH = 8

Point = tuple[float, float]
Box = tuple[float, float, float, float]


def level(width: int, height: int, seed: int) -> list[str]:
    """A walled field of straight walls that never touch, so that there is always a way across."""
    dice = random.Random(seed)
    walls: set[tuple[int, int]] = set()
    for _ in range(width * height // 4):
        x, y, length = dice.randrange(width), dice.randrange(height), dice.randint(2, 7)
        wall = [(x + n, y) if length % 2 else (x, y + n) for n in range(length)]
        around = {(a + i, b + j) for a, b in wall for i in (-1, 0, 1) for j in (-1, 0, 1)}
        if not around & walls and all(1 < a < width - 2 and 1 < b < height - 2 for a, b in wall):
            walls.update(wall)
    marks = dict.fromkeys(walls, "#")
    marks[1, dice.randrange(1, height - 1)] = "P"
    marks[width - 2, dice.randrange(1, height - 1)] = "G"
    return [
        "".join(
            "#" if x in (0, width - 1) or y in (0, height - 1) else marks.get((x, y), ".")
            for x in range(width)
        )
        for y in range(height)
    ]


def shortest(rows: list[str], start: Point, end: Point) -> float:
    """The exact length of the shortest way, at any angle, by A* over the walls' corners."""
    # A hair less than the body, so that a line along a wall does not count as through it.
    grow = HALF_WIDTH - 0.01
    cells = [(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "#"]
    boxes = [
        (x * CELL - grow, y * CELL - grow, (x + 1) * CELL + grow, (y + 1) * CELL + grow)
        for x, y in cells
    ]
    corners = {end}
    for (x, y), i, j in itertools.product(cells, (-1, 1), (-1, 1)):
        inside = 0 < x < len(rows[0]) - 1 and 0 < y < len(rows) - 1
        if inside and rows[y][x + i] != "#" and rows[y + j][x] != "#":
            reach = CELL / 2 + HALF_WIDTH
            corners.add(((x + 0.5) * CELL + i * reach, (y + 0.5) * CELL + j * reach))
    queue = [(0.0, 0.0, start, start)]
    while queue:
        _, length, here, before = heapq.heappop(queue)
        if here != start and (here not in corners or any(_cuts(b, before, here) for b in boxes)):
            continue
        if here == end:
            return length
        corners.discard(here)
        for corner in corners:
            onward = length + math.dist(here, corner)
            heapq.heappush(queue, (onward + math.dist(corner, end), onward, corner, here))
    raise ValueError(f"There is no way from {start} to {end}.")


def _cuts(box: Box, start: Point, end: Point) -> bool:
    enters, leaves = 0.0, 1.0
    for axis in (0, 1):
        low, high = box[axis] - start[axis], box[axis + 2] - start[axis]
        span = end[axis] - start[axis] or 1e-12
        first, last = sorted((low / span, high / span))
        enters, leaves = max(enters, first), min(leaves, last)
    return enters < leaves


@contextmanager
def _playing(rows: list[str]) -> Iterator[Game]:
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(
            root=Path(folder),
            output=Path(folder),
            game=GAMES,
            adapter=GAMES / "motion" / "adapter.gd",
            display="headless",
            env={
                "PLAYTEST_SCENE": "motion/mixed",
                "MOTION_PLAYER": "box tiles",
                "MOTION_LEVEL": "/".join(rows),
            },
        )
        playthrough = Playthrough(settings, "routes", say=print, again="benchmarks/routes.py")
        try:
            game = playthrough.launch(playthrough.new_profile())
            _ask(game, "nudge")
            yield game
        finally:
            playthrough.finish()


def _ask(game: Game, call: str, position: Point | None = None) -> Outcome:
    return game.do(Action(skill="walker", position=position, seconds=600, options={"call": call}))


def _place(game: Game) -> Point:
    x, y = game.observation.position or ()
    return x, y


def route_ratios(maps: int = 10) -> list[float]:
    """For each random map, the distance walked divided by the shortest possible."""
    ratios = []
    for seed in range(maps):
        rows = level(30, 20, seed)
        with _playing(rows) as game:
            start = _place(game)
            evidence = _ask(game, "go").evidence
            if not evidence["won"]:
                raise RuntimeError(f"The walker did not cross map {seed}: {evidence}")
            ratios.append(evidence["walked"] / shortest(rows, start, _place(game)))
    return ratios


def route_excess(maps: int = 10) -> float:
    """By what share the worst of the routes is longer than the shortest: 0.1 is 10%."""
    return max(route_ratios(maps)) - 1


def cost_growth(width: int = 30, height: int = 20) -> dict[str, float]:
    """How many times longer it takes, on ten times the area, to cross a map and to give up."""
    seconds: dict[str, list[float]] = {"cross": [], "give up": []}
    for scale in (1, math.sqrt(10)):
        with _playing(level(round(width * scale), round(height * scale), 0)) as game:
            for name, position in (("cross", None), ("give up", (-200.0, -200.0))):
                began = time.perf_counter()
                _ask(game, "go", position)
                seconds[name].append(time.perf_counter() - began)
    return {name: large / small for name, (small, large) in seconds.items()}


if __name__ == "__main__":
    measured = route_ratios()
    mean, worst = statistics.mean(measured) - 1, max(measured) - 1
    print(f"Routes are {mean:.1%} longer than the shortest; the worst, {worst:.1%} (target: 15%)")
    for task, growth in cost_growth().items():
        print(f"On ten times the area, to {task} takes {growth:.1f} times as long (target: 10)")
