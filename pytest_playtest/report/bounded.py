"""Collections that stay small however long a run is."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Generic, TypeVar

T = TypeVar("T")
OTHERS = "(all others)"


class HeadAndTail(Generic[T]):
    """Keeps the first and the last few items of a series, and counts them all."""

    def __init__(self, first: int, last: int) -> None:
        self.count = 0
        self.first: list[T] = []
        self.last: deque[T] = deque(maxlen=last)
        self._room = first

    def add(self, item: T) -> None:
        """Adds the next item."""
        self.count += 1
        (self.first if len(self.first) < self._room else self.last).append(item)

    @property
    def left_out(self) -> int:
        """The number of items that were dropped from the middle."""
        return self.count - len(self.first) - len(self.last)

    def __iter__(self) -> Iterator[T]:
        return chain(self.first, self.last)


class EvenSample(Generic[T]):
    """Keeps a limited number of evenly spaced items of a series, including its first and last."""

    def __init__(self, most: int) -> None:
        self.count = 0
        self._most = most
        self._stride = 1
        self._kept: list[T] = []
        self._latest: list[T] = []

    def add(self, item: T) -> None:
        """Adds the next item. When the sample is full, every second item is dropped from it."""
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
        return chain(self._kept, self._latest)


class BoundedDict(dict[str, T]):
    """A dict that creates a value on first use. Past `most` keys, new keys share one value."""

    def __init__(self, most: int, new_value: Callable[[str], T]) -> None:
        self._most = most
        self._new_value = new_value

    def __missing__(self, name: str) -> T:
        if len(self) >= self._most and name != OTHERS:
            return self[OTHERS]
        value = self[name] = self._new_value(name)
        return value
