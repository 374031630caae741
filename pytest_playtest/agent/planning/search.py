"""A forward search, for the few wants that chaining backwards cannot untangle."""

from collections import deque

from pytest_playtest.agent.planning.recipes import TIME, Book, Recipe
from pytest_playtest.core.observation import Amounts

MAX_STATES = 5000


def shortest_way(book: Book, stock: Amounts) -> tuple[Recipe, ...] | None:
    """The fewest recipes that meet the want, leaving out the waits between them."""
    names = [name for name in book.names if name not in TIME]
    seen: set[tuple[tuple[float, ...], frozenset[Recipe]]] = set()
    queue: deque[tuple[Amounts, tuple[Recipe, ...]]] = deque([(stock, ())])
    if book.want.lacks_only_time(stock):
        return ()
    while queue and len(seen) < MAX_STATES:
        before, way = queue.popleft()
        for recipe in _choices(book, before, way):
            after = book.after(recipe, before)
            longer = (*way, recipe)
            if book.want.lacks_only_time(after):
                return longer
            used = frozenset(taken for taken in longer if taken.once)
            state = (tuple(after.get(name, 0) for name in names), used)
            if state not in seen:
                seen.add(state)
                queue.append((after, longer))
    return None


def _choices(book: Book, stock: Amounts, way: tuple[Recipe, ...]) -> list[Recipe]:
    """The recipes that can be taken next, with only the first of any that are alike."""
    choices: list[Recipe] = []
    for recipe in book.recipes:
        if (recipe.once and recipe in way) or not recipe.lacks_only_time(stock):
            continue
        terms = (recipe.changes, recipe.bars, recipe.once)
        if all(terms != (other.changes, other.bars, other.once) for other in choices):
            choices.append(recipe)
    return choices
