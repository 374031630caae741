"""Indexes a recording's notes by frame, as presses and as snapshots of the game."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from pytest_playtest.core.observation import Position
from pytest_playtest.core.text import without_digits
from pytest_playtest.model.parts import Change, Node, Pointer
from pytest_playtest.recording.notes import Note

BUTTON = "*"
"""The prefix of a button's role."""
TYPING = "\u2026\u2026"
"""The suffix of a text that is still being typed out."""
LOOK_FRAMES = 4
"""The hooks look at the game once in this many frames, and note what is new."""
REACTION_FRAMES = 30
"""A change within this many frames of a press counts as the effect of that press."""

_UNPROMPTED_CHANGES = 3
_MOSTLY = 0.6
# A variable is part of the story only if it seldom changes, and seldom returns to an old value.
_MOST_CHANGES = 30
_MOST_RETURNS = 1
_LONGEST_VALUE = 120
# An avatar that moves further than this between two looks, in 2D and in 3D, was teleported.
_TELEPORT_DISTANCE = {2: 120, 3: 4}
# Sentences change with the language and serial numbers with the run, so neither can be checked.
_UNSTABLE_TEXT = re.compile(r"\s.*\s|@|\d{7}")


@dataclass
class Press:
    """One press of a key or button, with its release."""

    note: Note
    release: Note | None = None

    @property
    def frame(self) -> int:
        """The frame on which the key went down."""
        return self.note.frame

    @property
    def end(self) -> float:
        """The frame on which the key was released, or infinity."""
        return self.release.frame if self.release else math.inf

    @property
    def target(self) -> Node | None:
        """The node that received the press, unless that is only a backdrop."""
        spot = self.note.spot
        return self.note.focus or (spot.node if spot and not spot.is_backdrop else None)

    @property
    def aim(self) -> tuple[str, ...]:
        """A value that is equal for two presses of the same key on the same target."""
        node = self.target
        if node is None:
            return (self.note.key,)
        return self.note.key, node.words if node.is_button and node.words else node.id


@dataclass(frozen=True)
class Moment:
    """A snapshot of the game at one look. `note` has what was new then."""

    note: Note
    scenes: tuple[str, ...] = ()
    place: Position | None = None
    near: tuple[Node, ...] = ()
    words: Any = None
    """The text of every label and button that shows, by role."""
    hover: Pointer | None = None
    has_walked: bool = False
    has_leapt: bool = False
    news: frozenset[str] = frozenset()
    """The roles that appeared, disappeared or got a new text. Typing on does not count."""

    @property
    def frame(self) -> int:
        """The frame of the look."""
        return self.note.frame


class Timeline:
    """The presses and moments of one recording, which can be looked up by frame."""

    def __init__(self, notes: Sequence[Note]) -> None:
        self.presses = _presses_in(notes)
        self.moments = _moments_in(notes)
        self._frames = [it.frame for it in self.moments]
        self._pressed = [it.frame for it in self.presses]
        self.tooltips = self._tooltip_roles()
        """The roles that appear when the pointer moves."""
        self.ambient = self._ambient_roles() | self.tooltips
        """The roles that change with no press, as a clock does."""
        self.changes_of = self._story_variables()
        """How often each variable that may be part of the story changed."""

    def at(self, frame: int) -> Moment:
        """Returns the latest moment up to a frame. It comes before any press on that frame."""
        return self.moments[max(bisect_right(self._frames, frame) - 1, 0)]

    def between(self, first: int, last: int) -> list[Moment]:
        """Returns the moments after the frame `first`, up to and including `last`."""
        return self.moments[bisect_right(self._frames, first) : bisect_right(self._frames, last)]

    def reaction_to(self, press: Press) -> list[Moment]:
        """Returns the moments just after a press, and before the next press."""
        index = bisect_right(self._pressed, press.frame)
        later = self._pressed[index : index + 1]
        return self.between(press.frame, min([press.frame + REACTION_FRAMES, *later]))

    def came_before(self, press: Press) -> tuple[str, ...]:
        """Returns the roles that show at a press, and did not show at the previous press."""
        earlier = self._last_press_before(press.frame)
        were = {} if earlier is None else self.at(earlier).words
        return tuple(sorted(self.at(press.frame).words.keys() - were.keys() - self.ambient))

    def shows_news(self, moment: Moment) -> bool:
        """Returns whether a player saw something happen at that moment."""
        return bool(moment.note.scenes or moment.note.went or moment.news - self.ambient)

    def variables(self, moments: Sequence[Moment]) -> dict[str, Any]:
        """Returns the new values of the story's variables that changed over these moments."""
        first: dict[str, Any] = {}
        last: dict[str, Any] = {}
        for moment in moments:
            for name, (was, now) in (moment.note.variables or {}).items():
                if name in self.changes_of:
                    first.setdefault(name, was)
                    last[name] = now
        return {name: value for name, value in last.items() if value != first[name]}

    def change(self, first: int, last: int) -> Change | None:
        """Returns what changed after the frame `first`, up to `last`, if anything did."""
        before, after, moments = self.at(first), self.at(last), self.between(first, last)
        roles = {role for it in moments for role in it.news} - self.ambient
        # Only a variable that was read at both ends is sure to change in playback too.
        is_read = all(it.note.variables is not None for it in (before, after))
        variables = self.variables(moments) if is_read and after.frame == last else {}
        scenes = after.scenes * (after.scenes != before.scenes)
        if not (roles or variables or scenes):
            return None
        return Change(scenes=scenes, roles=tuple(sorted(roles)), variables=variables)

    def _last_press_before(self, frame: int) -> int | None:
        index = bisect_left(self._pressed, frame)
        return self._pressed[index - 1] if index else None

    def _tooltip_roles(self) -> frozenset[str]:
        came, pointed = Counter[str](), Counter[str]()
        for moment in self.moments:
            came.update(moment.note.labels.keys())
            if moment.note.has_pointed and not moment.has_walked:
                pointed.update(it for it in moment.note.labels if not it.startswith(BUTTON))
        return frozenset(it for it, count in pointed.items() if count > max(1, came[it] * _MOSTLY))

    def _ambient_roles(self) -> frozenset[str]:
        unprompted, prompted = Counter[str](), Counter[str]()
        for moment in self.moments:
            latest = self._last_press_before(moment.frame)
            is_prompted = latest is not None and moment.frame - latest <= 2 * REACTION_FRAMES
            is_prompted = (is_prompted and not moment.has_walked) or bool(moment.note.scenes)
            (prompted if is_prompted else unprompted).update(moment.news)
        often = (role for role, count in unprompted.items() if count >= _UNPROMPTED_CHANGES)
        return frozenset(role for role in often if unprompted[role] > prompted[role])

    def _story_variables(self) -> dict[str, int]:
        values: dict[str, list[Any]] = {}
        for moment in self.moments:
            for name, (was, now) in (moment.note.variables or {}).items():
                values.setdefault(name, [was]).append(now)
        return {
            name: len(history) - 1
            for name, history in values.items()
            if len(history) <= _MOST_CHANGES
            and len(history) - len(set(history)) <= _MOST_RETURNS
            and all(map(_is_stable_value, (name, *history)))
        }


def has_words(text: str | None) -> bool:
    """Returns whether a text has more than numbers, signs and a letter or two."""
    return sum(map(str.isalpha, text or "")) > 2


def _is_stable_value(value: Any) -> bool:
    if isinstance(value, str):
        return len(value) <= _LONGEST_VALUE and not _UNSTABLE_TEXT.search(value)
    return not isinstance(value, int | float) or (value == round(value) and abs(value) < 10**6)


def _presses_in(notes: Sequence[Note]) -> list[Press]:
    presses, down = [], dict[str, Press]()
    for note in notes:
        if note.kind == "press":
            down[note.key] = Press(note)
            presses.append(down[note.key])
        elif note.kind == "release" and note.key in down:
            down.pop(note.key).release = note
    for press in [it for pair in pairwise(presses) if _camera_moved(*pair) for it in pair]:
        if press.note.spot and not press.note.spot.node:
            press.note = press.note.but(spot=press.note.spot.but(local=None))
    return presses


def _camera_moved(one: Press, other: Press) -> bool:
    """Returns whether a resting pointer clicked twice while the world moved under it."""
    a, b = one.note.spot, other.note.spot
    return bool(a and b and a.local and b.local and a.pixel == b.pixel and a.local != b.local)


def _moments_in(notes: Sequence[Note]) -> list[Moment]:
    moments, last = [], Moment(Note(kind="look", frame=0), words={})
    for note in (it for it in notes if it.kind == "look"):
        words = {k: v for k, v in (last.words | note.words).items() if v is not None}
        place = note.place if "place" in note.model_fields_set else last.place
        moved = math.inf if place != last.place else 0.0
        if place and last.place and len(place) == len(last.place) and note.scenes is None:
            moved = math.dist(place, last.place)
        has_leapt = moved > _TELEPORT_DISTANCE[len(place or (0, 0))]
        last = replace(
            last,
            note=note,
            scenes=last.scenes if note.scenes is None else note.scenes,
            place=place,
            near=last.near if note.near is None else note.near,
            words=words if note.words else last.words,
            hover=note.spot or last.hover,
            has_walked=moved > 0 and not has_leapt,
            has_leapt=has_leapt,
            news=frozenset(k for k, v in note.words.items() if _is_news(last.words.get(k), v)),
        )
        moments.append(last)
    return moments


def _is_news(was: str | None, now: str | None) -> bool:
    if was is None or now is None:
        return True
    is_typed_on = has_words(without_digits(now)) and now.startswith(was.removesuffix(TYPING))
    return not is_typed_on
