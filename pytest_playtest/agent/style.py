"""The bot's play style, and its random choices, which depend on the seed alone."""

import random
from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

from pytest_playtest.core.settings import Settings

T = TypeVar("T")


class Style:
    """The settings that affect how the rules play."""

    def __init__(self, settings: Settings) -> None:
        self.wanders = settings.style == "wanderer"
        self.mashes = settings.style == "masher"
        self.is_hasty = settings.fail_fast
        self.choices = settings.choices
        self.language = settings.language.replace("-", "_").partition("_")[0].lower()
        self.detours: Counter[str] = Counter()
        """How many detours a wanderer has taken in each stage."""
        self._seed = settings.seed

    def ordered(self, items: Sequence[T], *salt: object) -> list[T]:
        """Returns the items as they are, or for a wanderer shuffled by the seed and `salt`."""
        ordered = list(items)
        if self.wanders:
            self.rng(*salt).shuffle(ordered)
        return ordered

    def rng(self, *salt: object) -> random.Random:
        """Returns a random generator that depends only on the seed and `salt`."""
        return random.Random(f"{self._seed}{salt}")
