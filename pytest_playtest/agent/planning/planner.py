"""Finds the offers to take, in order, to get the amounts that a goal wants.

The bot plans afresh at every decision and takes only the first step, so plans must not undo each
other. They cannot: a plan is either the chainer's steps simulated to the end, whose tail is the
next plan, or else a shortest plan, whose successor is shorter.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from pytest_playtest.agent.planning.chaining import Chainer, DeadEnd, Link, Move, Path
from pytest_playtest.agent.planning.recipes import Recipe, RecipeBook
from pytest_playtest.core.observation import Amounts, Thing

# At most this many recipes are tried for one plan, which allows some thousands of steps.
MAX_TOTAL_EFFORT = 20_000
MAX_STATES = 5000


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
    """Returns a plan to get `want`, preferring earlier offers. `meters` has each meter's maximum."""
    whole = RecipeBook.of(want, offers, meters or {})
    if not whole.want.lacks(stock):
        return Plan()
    book = whole.within_reach(stock)
    if book is not None:
        moves = _play_out(book, stock)
        if isinstance(moves, list):
            return _written(moves, stock)
        if (way := _shortest_way(book, stock)) is not None:
            first = book.want.lacks(stock)[0]
            return _written([Move(recipe, (Link(first, want[first]),)) for recipe in way], stock)
    # There is no plan, and only the recipes that are out of reach can explain why.
    moves = _play_out(whole, stock)
    if isinstance(moves, list):
        return _written(moves, stock)
    return Plan((), _words(moves.path, stock), moves.path[-1], moves.cycle)


def _play_out(book: RecipeBook, start: Amounts) -> list[Move] | DeadEnd:
    moves: list[Move] = []
    stock = start
    used: frozenset[Recipe] = frozenset()
    seen = set()
    effort = 0
    while book.want.lacks(stock):
        chainer = Chainer(book, stock, used)
        move = chainer.next_move()
        if isinstance(move, DeadEnd):
            return move._replace(path=_as_seen_from(start, stock, move.path))
        state = (used, *[stock.get(name, 0) for name in book.names])
        effort += chainer.effort + 1
        if state in seen or effort > MAX_TOTAL_EFFORT:
            return DeadEnd(_as_seen_from(start, stock, move.path), cycle=True)
        seen.add(state)
        moves.append(move)
        stock = book.after(move.recipe, stock)
        if move.recipe.once:
            used |= {move.recipe}
    return moves


def _as_seen_from(start: Amounts, later: Amounts, path: Path) -> Path:
    """Adds to each need what was used up on the way, so that it compares with `start`."""
    return tuple(
        link._replace(need=link.need + max(start.get(link.name, 0) - later.get(link.name, 0), 0))
        for link in path
    )


def _written(moves: list[Move], stock: Amounts) -> Plan:
    offers = tuple(move.recipe.offer for move in moves if move.recipe.offer)
    return Plan(offers, _words(moves[0].path, stock))


def _words(path: Path, stock: Amounts) -> str:
    return " <- ".join(
        f"{name} in hand" if in_hand else f"{name} {stock.get(name, 0):g}/{need:g}"
        for name, need, in_hand in path
    )


def _shortest_way(book: RecipeBook, stock: Amounts) -> tuple[Recipe, ...] | None:
    """Searches forwards for the fewest recipes, in the few cases where chaining backwards fails."""
    seen: set[tuple[tuple[float, ...], frozenset[Recipe]]] = set()
    queue: deque[tuple[Amounts, tuple[Recipe, ...]]] = deque([(stock, ())])
    while queue and len(seen) < MAX_STATES:
        before, way = queue.popleft()
        for recipe in _choices(book, before, way):
            after = book.after(recipe, before)
            longer = (*way, recipe)
            if not book.want.lacks(after):
                return longer
            used = frozenset(taken for taken in longer if taken.once)
            state = (tuple(after.get(name, 0) for name in book.names), used)
            if state not in seen:
                seen.add(state)
                queue.append((after, longer))
    return None


def _choices(book: RecipeBook, stock: Amounts, way: tuple[Recipe, ...]) -> list[Recipe]:
    """Returns the recipes that can be taken next, with only the first of any that are alike."""
    choices: list[Recipe] = []
    for recipe in book.recipes:
        if (recipe.once and recipe in way) or recipe.lacks(stock):
            continue
        terms = (recipe.changes, recipe.minimums, recipe.once)
        if all(terms != (other.changes, other.minimums, other.once) for other in choices):
            choices.append(recipe)
    return choices
