"""An area may be in parts, each with its own ways in. The bot learns them by failing to walk."""

from collections import defaultdict

Entrance = tuple[str, str]
"""The area that the player came from, and the door that was taken there."""

GOAL = "the goal"
"""Stands for the goal's target, whose id is not known from another area."""


class Parts:
    """What could not be walked to from where."""

    def __init__(self) -> None:
        self._out_of_reach: defaultdict[str, dict[Entrance, set[str]]] = defaultdict(dict)
        self._left_for: defaultdict[tuple[str, Entrance], set[str]] = defaultdict(set)

    def mark_out_of_reach(self, area: str, entrance: Entrance, thing: str) -> None:
        """All the ground on this side was searched for a way to the thing."""
        self._out_of_reach[area].setdefault(entrance, set()).add(thing)

    def mark_left(self, area: str, entrance: Entrance, beyond: str) -> None:
        """The way back from there is taken to lead to this same part."""
        self._left_for[area, entrance].add(beyond)

    def forget(self) -> None:
        """The story has moved."""
        self._out_of_reach.clear()

    def forget_doors(self) -> None:
        """Something may have opened. The goal is tried again anyway, once no door is left."""
        for entrances in self._out_of_reach.values():
            for things in entrances.values():
                things &= {GOAL}

    def is_out_of_reach(self, area: str, entrance: Entrance, thing: str) -> bool:
        """Whether it is known to lie in another part than this entrance."""
        return any(
            thing in things and self._are_together(area, entrance, other)
            for other, things in self._out_of_reach.get(area, {}).items()
        )

    def is_divided(self, area: str) -> bool:
        """Whether anything in it was out of reach."""
        return area in self._out_of_reach

    def was_ever_out_of_reach(self, area: str, thing: str) -> bool:
        """The same, for any entrance."""
        return any(thing in things for things in self._out_of_reach.get(area, {}).values())

    def _are_together(self, area: str, one: Entrance, other: Entrance) -> bool:
        if one[0] == other[0]:
            return one == other
        return other[0] in self._left_for[area, one] or one[0] in self._left_for[area, other]
