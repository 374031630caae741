"""Finds the offers to take, in order, to get the amounts that a goal wants.

The bot plans afresh at every decision and takes only the first step, so plans must not undo each
other. They cannot: a plan is either the chainer's steps simulated to the end, whose tail is the
next plan, or else a shortest plan, whose successor is shorter.
"""

import math
from collections import deque
from collections.abc import Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple

from pytest_playtest.agent.planning.recipes import EPSILON, Recipe, RecipeBook
from pytest_playtest.core.observation import Amounts, Thing

# At most this many recipes are tried for one step, since alternatives multiply.
_MOST_EFFORT_PER_STEP = 2000
# At most this many recipes are tried for one plan, which allows some thousands of steps.
_MOST_EFFORT_PER_PLAN = 20_000
_MOST_STATES = 5000  # The forward search gives up after this many states.


class Link(NamedTuple):
    """One shortage in the chain from what is wanted to the step that is taken."""

    name: str
    need: float
    in_hand: bool = False


_Path = tuple[Link, ...]


class _Step(NamedTuple):
    """A recipe to take, with the shortages that lead to it."""

    recipe: Recipe
    path: _Path


class _DeadEnd(NamedTuple):
    """A path whose last link cannot be had."""

    path: _Path
    cycle: bool = False


_Snapshot = tuple[Amounts, Set[Recipe], int]


class _Chainer:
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
        self._jobs: list[tuple[Recipe, int, _Path]] = []

    def next_step(self) -> _Step | _DeadEnd:
        """Returns the step to take first. What is wanted must still be lacking."""
        start, recipe = self._snapshot(), self._book.want
        path: _Path = ()
        dead_end = self._prepare(recipe, 1, path, {})
        while dead_end is None:
            if self._jobs:
                recipe, path = self._first_job()
            if not (lacking := recipe.lacks(self._stock)):
                return _Step(recipe, path)
            link = Link(lacking[0], recipe.minimums[lacking[0]])
            self._restore(start)
            dead_end = self._provide(link, link.need, path, {})
        return dead_end

    def _first_job(self) -> tuple[Recipe, _Path]:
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

    def _provide(self, link: Link, target: float, path: _Path, held: Amounts) -> _DeadEnd | None:
        """Raises the simulated amount to `target`, using the first recipes that can."""
        name = link.name
        if any(earlier.name == name for earlier in path):
            return _DeadEnd((*path, link), cycle=True)
        path = (*path, link)
        if target > self._book.meters.get(name, math.inf) + EPSILON:
            return _DeadEnd(path)
        dead_ends: list[_DeadEnd] = []
        # When no recipe can supply the whole amount, several may do so between them.
        for in_bulk in (True, False):
            while self._take_any(target, in_bulk, path, held, dead_ends):
                if self._simulated[name] >= target - EPSILON:
                    return None
        return max(dead_ends, key=lambda it: (not it.cycle, len(it.path)), default=_DeadEnd(path))

    def _take_any(
        self, target: float, in_bulk: bool, path: _Path, held: Amounts, dead_ends: list[_DeadEnd]
    ) -> bool:
        """Simulates the first recipe that raises the amount. Returns whether there was one."""
        name = path[-1].name
        for recipe in self._book.givers[name]:
            if recipe in self._used:
                continue
            snapshot = self._snapshot()
            # The first round may lose more than it gains, by paying for a tool.
            for _ in range(1 if recipe.once else 2):
                if self.effort >= _MOST_EFFORT_PER_STEP:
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

    def _take(self, recipe: Recipe, times: int, path: _Path, held: Amounts) -> _DeadEnd | None:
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

    def _prepare(self, recipe: Recipe, times: int, path: _Path, held: Amounts) -> _DeadEnd | None:
        """Simulates getting all that `times` rounds of a recipe need."""
        if not recipe.minimums:
            return None
        names, snapshot = list(recipe.minimums), self._snapshot()
        dead_end = self._gather(names, recipe, times, path, held)
        if dead_end is None or (blocked := dead_end.path[len(path)].name) == names[0]:
            return dead_end
        # An earlier ingredient may have used up what the blocked one needs, so that one goes first.
        self._restore(snapshot)
        names.sort(key=lambda name: name != blocked)
        return self._gather(names, recipe, times, path, held) and dead_end

    def _gather(
        self, names: list[str], recipe: Recipe, times: int, path: _Path, held: Amounts
    ) -> _DeadEnd | None:
        """Simulates getting each ingredient. Amounts in `held` may be used but not used up."""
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


@dataclass(frozen=True, slots=True)
class Plan:
    """The offers to take. There are none if nothing is lacking, or if something is `missing`."""

    steps: tuple[Thing, ...] = ()
    chain: str = ""
    """Why the first step is taken, as in "planks 2/4 <- wood 0/4 <- axe in hand"."""
    missing: Link | None = None
    """The deepest link of which nothing gives enough, or which only a cycle gives."""
    is_a_cycle: bool = False


def plan(
    want: Amounts, stock: Amounts, offers: Sequence[Thing], *, meters: Amounts | None = None
) -> Plan:
    """Returns a plan to get `want`, preferring earlier offers. `meters` holds meter maximums."""
    whole = RecipeBook.of(want, offers, meters or {})
    if not whole.want.lacks(stock):
        return Plan()
    if book := whole.within_reach(stock):
        steps = _simulate(book, stock)
        if isinstance(steps, list):
            return _plan_of(steps, stock)
        if (recipes := _shortest_plan(book, stock)) is not None:
            first = book.want.lacks(stock)[0]
            return _plan_of([_Step(it, (Link(first, want[first]),)) for it in recipes], stock)
    # There is no plan, and only the recipes that are out of reach can explain why.
    steps = _simulate(whole, stock)
    if isinstance(steps, list):
        return _plan_of(steps, stock)
    return Plan((), _chain_in_words(steps.path, stock), steps.path[-1], steps.cycle)


def _simulate(book: RecipeBook, start: Amounts) -> list[_Step] | _DeadEnd:
    steps: list[_Step] = []
    stock, seen, effort = start, set(), 0
    used: frozenset[Recipe] = frozenset()
    while book.want.lacks(stock):
        chainer = _Chainer(book, stock, used)
        step = chainer.next_step()
        if isinstance(step, _DeadEnd):
            return step._replace(path=_as_seen_from(start, stock, step.path))
        state = (used, *[stock.get(name, 0) for name in book.names])
        effort += chainer.effort + 1
        if state in seen or effort > _MOST_EFFORT_PER_PLAN:
            return _DeadEnd(_as_seen_from(start, stock, step.path), cycle=True)
        seen.add(state)
        steps.append(step)
        stock = book.after(step.recipe, stock)
        if step.recipe.once:
            used |= {step.recipe}
    return steps


def _as_seen_from(start: Amounts, later: Amounts, path: _Path) -> _Path:
    """Adds to each need what was used up on the way, so that it compares with `start`."""
    return tuple(
        link._replace(need=link.need + max(start.get(link.name, 0) - later.get(link.name, 0), 0))
        for link in path
    )


def _plan_of(steps: list[_Step], stock: Amounts) -> Plan:
    offers = tuple(step.recipe.offer for step in steps if step.recipe.offer)
    return Plan(offers, _chain_in_words(steps[0].path, stock))


def _chain_in_words(path: _Path, stock: Amounts) -> str:
    return " <- ".join(
        f"{name} in hand" if in_hand else f"{name} {stock.get(name, 0):g}/{need:g}"
        for name, need, in_hand in path
    )


def _shortest_plan(book: RecipeBook, stock: Amounts) -> tuple[Recipe, ...] | None:
    """Searches forwards for the fewest recipes, in the few cases where chaining backwards fails."""
    seen: set[tuple[tuple[float, ...], frozenset[Recipe]]] = set()
    queue: deque[tuple[Amounts, tuple[Recipe, ...]]] = deque([(stock, ())])
    while queue and len(seen) < _MOST_STATES:
        before, recipes = queue.popleft()
        for recipe in _choices(book, before, recipes):
            after = book.after(recipe, before)
            longer = (*recipes, recipe)
            if not book.want.lacks(after):
                return longer
            used = frozenset(taken for taken in longer if taken.once)
            state = (tuple(after.get(name, 0) for name in book.names), used)
            if state not in seen:
                seen.add(state)
                queue.append((after, longer))
    return None


def _choices(book: RecipeBook, stock: Amounts, taken: tuple[Recipe, ...]) -> list[Recipe]:
    """Returns the recipes that can be taken next, with only the first of any that are alike."""
    choices: list[Recipe] = []
    for recipe in book.recipes:
        if (recipe.once and recipe in taken) or recipe.lacks(stock):
            continue
        terms = (recipe.changes, recipe.minimums, recipe.once)
        if all(terms != (other.changes, other.minimums, other.once) for other in choices):
            choices.append(recipe)
    return choices
