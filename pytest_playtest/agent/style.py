"""How one run's bot plays, where there is a choice. It depends on the seed alone."""

import random
from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

from pytest_playtest.core.settings import Settings

T = TypeVar("T")


class Style:
    """The options that rules heed."""

    def __init__(self, settings: Settings) -> None:
        self.wanders = settings.style == "wanderer"
        self.mashes = settings.style == "masher"
        self.is_hasty = settings.fail_fast
        self.choices = settings.choices
        self.language = settings.language.replace("-", "_").partition("_")[0].lower()
        self.detours: Counter[str] = Counter()
        """How many a wanderer has taken in each stage."""
        self._seed = settings.seed

    def ordered(self, items: Sequence[T], *salt: object) -> list[T]:
        """As they are, or for a wanderer in an order that depends only on the seed and `salt`."""
        ordered = list(items)
        if self.wanders:
            self.dice(*salt).shuffle(ordered)
        return ordered

    def dice(self, *salt: object) -> random.Random:
        """Random numbers that are the same whenever the seed and `salt` are."""
        return random.Random(f"{self._seed}{salt}")
