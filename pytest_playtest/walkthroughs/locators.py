"""Describes a button or node as a step's target, and finds the one that a target means now."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

from pytest_playtest.core.lexicon import plain
from pytest_playtest.core.observation import Option, Sense
from pytest_playtest.core.text import without_digits
from pytest_playtest.model.lookups import LocatedNode
from pytest_playtest.model.steps import Target

_SAME_PLACE = {2: 4.0, 3: 0.25}
_NEARBY = {2: 32.0, 3: 1.0}
"""Distances in 2D pixels and 3D metres. A typed position is rough, and a character may stroll."""


class Match(NamedTuple):
    """The node that a target means, and whether it has been renamed."""

    found: LocatedNode
    is_healed: bool = False


def option_target(option: Option, options: Sequence[Option]) -> Target:
    """Returns the target by which a walkthrough names one of the options on a screen."""
    peers = _peers(option, options)
    is_given = option.name and "@" not in option.id.rpartition("/")[2]
    kind = option.name if is_given and option.name != option.label else ""
    place = (peers.index(option) + 1, len(peers)) if len(peers) > 1 else None
    return Target(name=option.label, kind=kind, place=place)


def node_target(node: LocatedNode) -> Target:
    """Returns a node's target. A node with a generated name is any node of its kind."""
    at = rounded(node.at or ())
    return Target(name="" if "@" in node.id else node.id, kind=node.kind, at=at)


def rounded(position: Sequence[float]) -> tuple[float, ...]:
    """Rounds a position to whole pixels in 2D, or to tenths of a metre in 3D."""
    return tuple(round(value, 1 if len(position) == 3 else 0) for value in position)


def option_by_words(target: Target, options: Sequence[Option]) -> Option | None:
    """Returns the option with the target's text, or else one that differs only in its numbers.

    A text that ends in three dots also matches the only option that begins with it.
    """
    for same in (str, plain, lambda text: plain(without_digits(text))):
        wanted = same(target.name)
        if wanted and (found := [it for it in options if same(it.label) == wanted]):
            is_a_count = same not in (str, plain)
            # "Slot 1" is not "Slot 2", so a button with another number must be in the same place.
            if is_a_count and not any(_is_in_its_place(target, it, options) for it in found):
                return None
            return max(found, key=lambda it: _similarity(target, it, options))
    start = beginning_of(target.name)
    found = [it for it in options if start and f"{plain(it.label)} ".startswith(f"{plain(start)} ")]
    return found[0] if len(found) == 1 else None


def beginning_of(words: str) -> str:
    """Returns the text before three closing dots, which shorten a long reply, or else ""."""
    return words.rstrip(".\u2026 ") if words.endswith(("...", "\u2026")) else ""


def option_by_place(
    target: Target, options: Sequence[Option], taken: Collection[str]
) -> Option | None:
    """Returns the option whose text has changed, if its node's name or its place identifies it.

    `taken` are the texts that other steps choose.
    """
    free = [it for it in options if it.label not in taken and it.sense is not Sense.HARMFUL]
    name = target.kind or target.name
    named = [it for it in options if it.name == name]
    # A name such as "Button2" only gives a position in a list, so it identifies nothing.
    if len(named) == 1 and named[0] in free and without_digits(name) == name:
        return named[0]
    placed = [it for it in free if not it.hud and _is_in_its_place(target, it, options)]
    return placed[0] if len(placed) == 1 else None


def node_among(
    target: Target, candidates: Sequence[LocatedNode], taken: Collection[str]
) -> Match | None:
    """Returns the target's node, even if it was renamed. `taken` are those of other steps."""
    if not target.name:
        return next((Match(it) for it in candidates if it.kind == target.kind), None)
    if candidates and candidates[0].id == target.name:
        return Match(candidates[0])
    if named := nodes_ending_in(target, candidates):
        named = [it for it in named if it.is_shown] or named
        return Match(named[0]) if len(named) == 1 else None
    free = [it for it in candidates if it.id not in taken]
    for alike in (
        [it for it in free if it.id.rpartition("/")[2] == target.name.rpartition("/")[2]],
        [it for it in free if it.kind == target.kind and _is_at(it, target, _SAME_PLACE)],
        [it for it in free if it.kind == target.kind and _is_at(it, target, _NEARBY)],
    ):
        if len(alike) == 1:
            return Match(alike[0], is_healed="@" not in alike[0].id)
    return None


def nodes_ending_in(target: Target, candidates: Sequence[LocatedNode]) -> list[LocatedNode]:
    """For a target with no hints, such as "Ann", returns the nodes whose paths end with it."""
    is_bare = not (target.kind or target.at)
    return [it for it in candidates if is_bare and f"/{it.id}".endswith(f"/{target.name}")]


def _peers(option: Option, options: Sequence[Option]) -> list[Option]:
    return [it for it in options if it.hud == option.hud]


def _is_in_its_place(target: Target, option: Option, options: Sequence[Option]) -> bool:
    peers = _peers(option, options)
    return (peers.index(option) + 1, len(peers)) == (target.place or (1, 1))


def _similarity(target: Target, option: Option, options: Sequence[Option]) -> tuple[bool, ...]:
    is_named = option.name == (target.kind or target.name)
    return not option.disabled, is_named, _is_in_its_place(target, option, options)


def _is_at(node: LocatedNode, target: Target, tolerance: dict[int, float]) -> bool:
    at = node.at or ()
    return len(at) == len(target.at) > 0 and math.dist(at, target.at) <= tolerance[len(at)]
