"""Chains backwards from a want to the one thing to do now."""

import math
from collections.abc import Set
from typing import NamedTuple

from pytest_playtest.agent.planning.recipes import EPSILON, Recipe, RecipeBook
from pytest_playtest.core.observation import Amounts

# At most this many recipes are tried for one step, since alternatives multiply.
MAX_EFFORT = 2000


class Link(NamedTuple):
    """One shortage in the chain from what is wanted to the step that is taken."""

    name: str
    need: float
    in_hand: bool = False


Path = tuple[Link, ...]


class Move(NamedTuple):
    """A recipe to take, with the shortages that lead to it."""

    recipe: Recipe
    path: Path


class DeadEnd(NamedTuple):
    """A path whose last link cannot be had."""

    path: Path
    cycle: bool = False


_Snapshot = tuple[Amounts, Set[Recipe], int]


class Chainer:
    """Works out the next step by chaining backwards, simulating all that has to be made.

    Items are summed over the whole tree of recipes. Meters are only checked to be within reach, and
    are refilled when the next step lacks them.
    """

    def __init__(self, book: RecipeBook, stock: Amounts, used: Set[Recipe]) -> None:
        self.effort = 0
        self._book = book
        self._stock = stock
        self._simulated = dict(stock)
        self._used = used
        self._jobs: list[tuple[Recipe, int, Path]] = []

    def next_move(self) -> Move | DeadEnd:
        """Returns the step to take first. What is wanted must still be lacking."""
        start = self._snapshot()
        recipe = self._book.want
        path: Path = ()
        dead_end = self._prepare(recipe, 1, path, {})
        while dead_end is None:
            if self._jobs:
                recipe, path = self._first_job()
            if not (lacking := recipe.lacks(self._stock)):
                return Move(recipe, path)
            link = Link(lacking[0], recipe.minimums[lacking[0]])
            self._restore(start)
            dead_end = self._provide(link, link.need, path, {})
        return dead_end

    def _first_job(self) -> tuple[Recipe, Path]:
        """Returns the first job whose ingredients are all gathered, with totals in its path."""
        made: Amounts = {}
        for _, _, path in self._jobs:
            made[path[-1].name] = max(made.get(path[-1].name, 0), path[-1].need)
        ready = (
            job
            for job in self._jobs
            if made.keys().isdisjoint(job[0].minimums)
            and all(name in self._book.meters for name in job[0].lacks(self._stock))
        )
        recipe, _, path = next(ready, self._jobs[0])
        return recipe, tuple(
            Link(name, max(need, made.get(name, 0)), in_hand) for name, need, in_hand in path
        )

    def _provide(self, link: Link, target: float, path: Path, held: Amounts) -> DeadEnd | None:
        """Raises the simulated amount to `target`, using the first recipes that can."""
        name = link.name
        if any(earlier.name == name for earlier in path):
            return DeadEnd((*path, link), cycle=True)
        path = (*path, link)
        if target > self._book.meters.get(name, math.inf) + EPSILON:
            return DeadEnd(path)
        dead_ends: list[DeadEnd] = []
        # When no giver can supply it all, several may do so between them.
        for in_bulk in (True, False):
            while self._take_any(target, in_bulk, path, held, dead_ends):
                if self._simulated[name] >= target - EPSILON:
                    return None
        return max(dead_ends, key=lambda end: (not end.cycle, len(end.path)), default=DeadEnd(path))

    def _take_any(
        self, target: float, in_bulk: bool, path: Path, held: Amounts, dead_ends: list[DeadEnd]
    ) -> bool:
        """Simulates the first recipe that raises the amount. Returns whether there was one."""
        name = path[-1].name
        for recipe in self._book.givers[name]:
            if recipe in self._used:
                continue
            snapshot = self._snapshot()
            # The first round may lose more than it gains, by paying for a tool.
            for _ in range(1 if recipe.once else 2):
                if self.effort >= MAX_EFFORT:
                    break
                before = self._simulated.get(name, 0)
                rounds = math.ceil((target - before) / recipe.changes[name] - EPSILON)
                times = max(rounds, 1) if in_bulk and not recipe.once else 1
                if dead_end := self._take(recipe, times, path, held):
                    dead_ends.append(dead_end)
                    break
                if self._simulated[name] > before:
                    return True
            self._restore(snapshot)
        return False

    def _take(self, recipe: Recipe, times: int, path: Path, held: Amounts) -> DeadEnd | None:
        self.effort += 1
        if recipe.once:
            self._used = {*self._used, recipe}
        if dead_end := self._prepare(recipe, times, path, held):
            return dead_end
        for name, change in recipe.changes.items():
            if name == path[-1].name or name not in self._book.meters:
                self._simulated[name] = self._simulated.get(name, 0) + change * times
        self._jobs.append((recipe, times, path))
        return None

    def _prepare(self, recipe: Recipe, times: int, path: Path, held: Amounts) -> DeadEnd | None:
        """Simulates getting all that `times` rounds of a recipe need."""
        if not recipe.minimums:
            return None
        names = list(recipe.minimums)
        snapshot = self._snapshot()
        dead_end = self._gather(names, recipe, times, path, held)
        if dead_end is None or (blocked := dead_end.path[len(path)].name) == names[0]:
            return dead_end
        # An earlier ingredient may have used up what the blocked one needs, so that one goes first.
        self._restore(snapshot)
        names.sort(key=lambda name: name != blocked)
        return self._gather(names, recipe, times, path, held) and dead_end

    def _gather(
        self, names: list[str], recipe: Recipe, times: int, path: Path, held: Amounts
    ) -> DeadEnd | None:
        """Simulates getting each ingredient. `held` is reserved: it may be used, but not used up."""
        held = dict(held)
        for name in names:
            is_meter = name in self._book.meters
            target = recipe.minimums[name]
            if not is_meter and (spent := -recipe.changes.get(name, 0)) > 0:
                target = max(target + spent * (times - 1), held.get(name, 0) + spent * times)
            short = target - self._simulated.get(name, 0)
            if short > EPSILON:
                link = Link(name, self._total(name) + short, name == recipe.hand and target == 1)
                snapshot = self._snapshot()
                if dead_end := self._provide(link, target, path, held):
                    return dead_end
                if is_meter:
                    self._restore(snapshot)
            held[name] = max(held.get(name, 0), target)
        return None

    def _total(self, name: str) -> float:
        """Returns the amount in stock, plus all that the jobs so far add to it."""
        gains = (max(recipe.changes.get(name, 0), 0) * times for recipe, times, _ in self._jobs)
        return self._stock.get(name, 0) + (0 if name in self._book.meters else sum(gains))

    def _snapshot(self) -> _Snapshot:
        return dict(self._simulated), self._used, len(self._jobs)

    def _restore(self, snapshot: _Snapshot) -> None:
        simulated, self._used, jobs = snapshot
        self._simulated = dict(simulated)
        del self._jobs[jobs:]
