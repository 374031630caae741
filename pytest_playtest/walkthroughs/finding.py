"""Which of today's buttons or things a step means."""

import math
from collections.abc import Collection, Sequence
from typing import Generic, NamedTuple, TypeVar

from pytest_playtest.core.lexicon import plain
from pytest_playtest.core.observation import Option, Sense
from pytest_playtest.core.text import without_digits
from pytest_playtest.model.lookups import Landmark
from pytest_playtest.model.steps import Target

T = TypeVar("T")

_SAME_SPOT = {2: 4.0, 3: 0.25}
_NEARBY = {2: 32.0, 3: 1.0}
"""In pixels and in metres. A person reads a place off the screen, and a character may stroll."""


class Match(NamedTuple, Generic[T]):
    """What was found, and whether it goes by another name now."""

    found: T
    is_healed: bool = False


def option_target(option: Option, options: Sequence[Option]) -> Target:
    """How a walkthrough names one of the options on a screen."""
    peers = _peers(option, options)
    is_given = option.name and "@" not in option.id.rpartition("/")[2]
    kind = option.name if is_given and option.name != option.label else ""
    place = (peers.index(option) + 1, len(peers)) if len(peers) > 1 else None
    return Target(name=option.label, kind=kind, place=place)


def thing_target(thing: Landmark) -> Target:
    """How it names a node. What the game made or named in play is any one of its kind."""
    at = rounded(thing.at or ())
    return Target(name="" if "@" in thing.id else thing.id, kind=thing.kind, at=at)


def rounded(position: Sequence[float]) -> tuple[float, ...]:
    """To a pixel, or to a tenth of a metre."""
    return tuple(round(value, 1 if len(position) == 3 else 0) for value in position)


def option_by_words(target: Target, options: Sequence[Option]) -> Option | None:
    """The one with the same words, or failing that with the same but for a count or a price.

    Words that end in three dots also fit the only one that begins with them.
    """
    for same in (str, plain, lambda text: plain(without_digits(text))):
        wanted = same(target.name)
        if wanted and (found := [it for it in options if same(it.label) == wanted]):
            is_a_count = same not in (str, plain)
            # "Slot 1" is not "Slot 2".
            if is_a_count and not any(_is_in_its_place(target, it, options) for it in found):
                return None
            return max(found, key=lambda it: _likeness(target, it, options))
    start = beginning_of(target.name)
    found = [it for it in options if start and f"{plain(it.label)} ".startswith(f"{plain(start)} ")]
    return found[0] if len(found) == 1 else None


def beginning_of(words: str) -> str:
    """What stands before three dots at the end, which stand for the rest of a long reply."""
    return words.rstrip(".\u2026 ") if words.endswith(("...", "\u2026")) else ""


def option_by_place(
    target: Target, options: Sequence[Option], taken: Collection[str]
) -> Option | None:
    """The one that has other words now, if its node's name or its place leaves no doubt.

    `taken` are the words that other steps choose.
    """
    free = [it for it in options if it.label not in taken and it.sense is not Sense.HARMFUL]
    name = target.kind or target.name
    named = [it for it in options if it.name == name]
    # A numbered name only tells a place.
    if len(named) == 1 and named[0] in free and without_digits(name) == name:
        return named[0]
    placed = [it for it in free if not it.hud and _is_in_its_place(target, it, options)]
    return placed[0] if len(placed) == 1 else None


def thing_among(
    target: Target, candidates: Sequence[Landmark], taken: Collection[str]
) -> Match[Landmark] | None:
    """The thing itself, or the one that it has become. `taken` are those that other steps name."""
    if not target.name:
        return next((Match(it) for it in candidates if it.kind == target.kind), None)
    if candidates and candidates[0].id == target.name:
        return Match(candidates[0])
    if named := named_by_their_end(target, candidates):
        named = [it for it in named if it.is_shown] or named
        return Match(named[0]) if len(named) == 1 else None
    free = [it for it in candidates if it.id not in taken]
    for alike in (
        [it for it in free if it.id.rpartition("/")[2] == target.name.rpartition("/")[2]],
        [it for it in free if it.kind == target.kind and _is_at(it, target, _SAME_SPOT)],
        [it for it in free if it.kind == target.kind and _is_at(it, target, _NEARBY)],
    ):
        if len(alike) == 1:
            return Match(alike[0], is_healed="@" not in alike[0].id)
    return None


def named_by_their_end(target: Target, candidates: Sequence[Landmark]) -> list[Landmark]:
    """A person may write "Hermit" for "Valley/People/Hermit". A line with hints has whole paths."""
    is_bare = not (target.kind or target.at)
    return [it for it in candidates if is_bare and f"/{it.id}".endswith(f"/{target.name}")]


def _peers(option: Option, options: Sequence[Option]) -> list[Option]:
    return [it for it in options if it.hud == option.hud]


def _is_in_its_place(target: Target, option: Option, options: Sequence[Option]) -> bool:
    peers = _peers(option, options)
    return (peers.index(option) + 1, len(peers)) == (target.place or (1, 1))


def _likeness(target: Target, option: Option, options: Sequence[Option]) -> tuple[bool, ...]:
    is_named = option.name == (target.kind or target.name)
    return not option.disabled, is_named, _is_in_its_place(target, option, options)


def _is_at(thing: Landmark, target: Target, leeway: dict[int, float]) -> bool:
    at = thing.at or ()
    return len(at) == len(target.at) > 0 and math.dist(at, target.at) <= leeway[len(at)]
