"""Reduces offers to recipes: the amounts that each one needs, and those that it changes."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from pytest_playtest.core.observation import Amounts, Thing

DAY = "day"
HOUR = "hour"
EPSILON = 1e-9  # This tolerance lets ten gains of 0.1 add up to 1.
"""Ten gifts of 0.1 must add up to 1."""


def price_of(offer: Thing) -> Amounts:
    """Returns the amounts that the player must have to take an offer."""
    needs, costs = offer.needs, offer.costs
    return {name: max(needs.get(name, 0), costs.get(name, 0)) for name in needs | costs}


def lacking(want: Amounts, stock: Amounts) -> list[str]:
    """Returns the names of which the stock has less than is wanted."""
    return [name for name, least in want.items() if stock.get(name, 0) < least - EPSILON]


@dataclass(slots=True, eq=False)
class Recipe:
    """An offer as amounts. The recipe with no offer stands for what is wanted."""

    offer: Thing | None
    minimums: Amounts
    """The amounts that the player must have to take it."""
    changes: Amounts
    once: bool = False
    hand: str = ""

    @classmethod
    def of(cls, offer: Thing) -> "Recipe":
        """Returns the recipe for taking an offer once, ignoring the day and hour that it needs."""
        price = {name: least for name, least in price_of(offer).items() if name not in (DAY, HOUR)}
        minimums = ({offer.hand: 1.0} if offer.hand else {}) | price
        changes = dict(offer.gives)
        for name, amount in offer.costs.items():
            changes[name] = changes.get(name, 0) - amount
        return cls(offer, minimums, changes, offer.once, offer.hand)

    def lacks(self, stock: Amounts) -> list[str]:
        """Returns the names of which the stock has too little for this recipe."""
        return lacking(self.minimums, stock)


class RecipeBook:
    """The recipes that can contribute to what is wanted, the preferred first."""

    def __init__(self, want: Recipe, recipes: Sequence[Recipe], meters: Amounts) -> None:
        self.want = want
        self.meters = meters
        self.givers: dict[str, list[Recipe]] = defaultdict(list)
        for recipe in recipes:
            for name, change in recipe.changes.items():
                if change > 0:
                    self.givers[name].append(recipe)
        self.names = list(want.minimums)
        useful: set[Recipe] = set()
        for name in self.names:
            for recipe in self.givers[name]:
                useful.add(recipe)
                self.names.extend(other for other in recipe.minimums if other not in self.names)
        self.recipes = [recipe for recipe in recipes if recipe in useful]

    @classmethod
    def of(cls, want: Amounts, offers: Sequence[Thing], meters: Amounts) -> "RecipeBook":
        """Builds the book. Of identical repeatable offers, only the first is kept."""
        recipes = []
        endless = set()
        for offer in offers:
            terms = (offer.hand, *offer.needs.items(), 0, *offer.costs.items(), 0)
            terms += tuple(offer.gives.items())
            if offer.gives and terms not in endless:
                recipes.append(Recipe.of(offer))
                if not offer.once:
                    endless.add(terms)
        return cls(Recipe(None, dict(want), {}), recipes, meters)

    def after(self, recipe: Recipe, stock: Amounts) -> Amounts:
        """Returns the stock after a recipe has been taken."""
        changes = recipe.changes.items()
        return stock | {name: self.changed(name, stock.get(name, 0), by) for name, by in changes}

    def changed(self, name: str, amount: float, change: float) -> float:
        """Returns an amount after a change. A meter does not rise past its maximum."""
        return min(amount + change, max(amount, self.meters.get(name, math.inf)))

    def within_reach(self, stock: Amounts) -> "RecipeBook | None":
        """Returns the recipes that could be taken if nothing were used up, or None if too few."""
        most = dict(stock)
        locked = self.recipes
        while opened := [recipe for recipe in locked if not recipe.lacks(most)]:
            locked = [recipe for recipe in locked if recipe not in opened]
            for recipe in opened:
                for name, change in recipe.changes.items():
                    if change > 0:
                        gain = change if recipe.once else math.inf
                        most[name] = self.changed(name, most.get(name, 0), gain)
        if self.want.lacks(most):
            return None
        if not locked:
            return self
        return RecipeBook(self.want, [r for r in self.recipes if r not in locked], self.meters)
