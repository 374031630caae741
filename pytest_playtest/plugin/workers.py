"""What passes between the host and the runners, and how xdist's workers share the work."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import pytest

Message = tuple[Any, ...]
"""A topic, then plain data. Anything else cannot travel between processes."""
Send = Callable[[Message], None]


class Briefing(NamedTuple):
    """What the host tells a runner before any test."""

    total_budget: float | None = None
    """The part of the total that is counted in `ledger`."""
    ledger: str | None = None
    """None for a runner that shares it with nobody, and so keeps its own."""
    remote: bool = False
    durations: Mapping[str, float] = {}
    """Wall seconds that playthroughs took last time, by node id."""


def plays(item: pytest.Item) -> bool:
    """Whether a test asks for a playthrough."""
    return "_playthrough" in getattr(item, "fixturenames", ())


def longest_first(
    items: list[pytest.Item], durations: Mapping[str, float], workers: int, chunk_limit: int | None
) -> list[pytest.Item]:
    """Order tests so that each worker starts on a long playthrough. New ones count as long."""

    def seconds(item: pytest.Item) -> float:
        return durations.get(item.nodeid, math.inf if plays(item) else 0)

    ranked = sorted(items, key=seconds, reverse=True)
    if len(ranked) < 2 * workers:
        return ranked
    # xdist first hands each worker a block of neighbours, which would give one all the longest.
    block = max(2, min(len(ranked) // workers // 4, chunk_limit or len(ranked)))
    hands: list[list[pytest.Item]] = [[] for _ in range(workers)]
    for place, item in enumerate(ranked[: block * workers]):
        lap, seat = divmod(place, workers)
        hands[-1 - seat if lap % 2 else seat].append(item)
    return [item for hand in hands for item in hand] + ranked[block * workers :]
