"""Collections that stay small however long a run is."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

T = TypeVar("T")
OTHERS = "(all others)"


class Ends(Generic[T]):
    """The first and the last items of a series."""

    def __init__(self, first: int, last: int) -> None:
        self.count = 0
        self.first: list[T] = []
        self.last: deque[T] = deque(maxlen=last)
        self._room = first

    def add(self, item: T) -> None:
        """Take the next item."""
        self.count += 1
        (self.first if len(self.first) < self._room else self.last).append(item)

    @property
    def left_out(self) -> int:
        """How many fell between the two ends."""
        return self.count - len(self.first) - len(self.last)

    def __iter__(self) -> Iterator[T]:
        yield from self.first
        yield from self.last


class Thinned(Generic[T]):
    """Evenly spaced items of a series, with its first and its last."""

    def __init__(self, most: int) -> None:
        self.count = 0
        self._most = most
        self._stride = 1
        self._kept: list[T] = []
        self._latest: list[T] = []

    def add(self, item: T) -> None:
        """Take the next item."""
        if self.count % self._stride:
            self._latest = [item]
        else:
            if len(self._kept) == self._most // 2 * 2:
                del self._kept[1::2]
                self._stride *= 2
            self._kept.append(item)
            self._latest = []
        self.count += 1

    def __iter__(self) -> Iterator[T]:
        yield from self._kept
        yield from self._latest


class Tally(dict[str, T]):
    """A row for each name, made on first use. Past a limit, new names share one row."""

    def __init__(self, most: int, new_row: Callable[[str], T]) -> None:
        self._most = most
        self._new_row = new_row

    def __missing__(self, name: str) -> T:
        if len(self) >= self._most and name != OTHERS:
            return self[OTHERS]
        row = self[name] = self._new_row(name)
        return row
