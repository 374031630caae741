"""A watched play as presses and moments, which can be looked up by frame."""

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
from pytest_playtest.model.parts import Change, Node, Spot
from pytest_playtest.recording.notes import Note

BUTTON = "*"
"""Begins the role of a button."""
TYPING = "\u2026\u2026"
"""Ends a text that is still being typed out."""
LOOK_FRAMES = 4
"""The hooks look at the game so often, and note what is new."""
REACTION_FRAMES = 30
"""What changes so soon after a press is taken to be its doing."""

_UNPROMPTED_CHANGES = 3
_MOSTLY = 0.6
_MOST_CHANGES = 30
_MOST_RETURNS = 1
_LONGEST_VALUE = 40
# An avatar that is further than this from one look to the next was put there, in 2D and in 3D.
_LEAP = {2: 120, 3: 4}
# Sentences change with the language, and serial numbers with every run.
_NO_NAME = re.compile(r"\s.*\s|@|\d{7}")


@dataclass
class Press:
    """A key or button, from its going down to its coming up."""

    note: Note
    release: Note | None = None

    @property
    def frame(self) -> int:
        """That of its going down."""
        return self.note.frame

    @property
    def end(self) -> float:
        """The frame of its coming up."""
        return self.release.frame if self.release else math.inf

    @property
    def target(self) -> Node | None:
        """The node that took it, unless that is a mere backdrop."""
        spot = self.note.spot
        return self.note.focus or (spot.node if spot and not spot.is_backdrop else None)

    @property
    def aim(self) -> tuple[str, ...]:
        """Equal for two presses of one key at one target."""
        node = self.target
        return self.note.key, *(
            (node.words if node.is_button and node.words else node.id,) if node else ()
        )


@dataclass(frozen=True)
class Moment:
    """The game at one look. `note` has what was new then."""

    note: Note
    scenes: tuple[str, ...] = ()
    place: Position | None = None
    near: tuple[Node, ...] = ()
    words: Any = None
    """By role, those of every label and button that shows."""
    hover: Spot | None = None
    has_walked: bool = False
    has_leapt: bool = False
    news: frozenset[str] = frozenset()
    """The roles that came, went or got other words, rather than being typed on."""

    @property
    def frame(self) -> int:
        """When it was."""
        return self.note.frame


class Timeline:
    """All that was noted of one play."""

    def __init__(self, notes: Sequence[Note]) -> None:
        self.presses = _presses_in(notes)
        self.moments = _moments_in(notes)
        self._frames = [it.frame for it in self.moments]
        self._pressed = [it.frame for it in self.presses]
        self.tooltips = self._tooltip_roles()
        """The roles that come to show when the pointer moves."""
        self.ambient = self._ambient_roles() | self.tooltips
        """The roles that change with no press, as a clock does."""
        self.changes_of = self._story_variables()
        """How often each variable changed that may hold the story."""

    def at(self, frame: int) -> Moment:
        """The latest moment up to a frame. A press on that frame has yet to be given."""
        return self.moments[max(bisect_right(self._frames, frame) - 1, 0)]

    def between(self, first: int, last: int) -> list[Moment]:
        """The moments after one frame, up to another."""
        return self.moments[bisect_right(self._frames, first) : bisect_right(self._frames, last)]

    def reaction_to(self, press: Press) -> list[Moment]:
        """The moments just after a press, and before the next."""
        index = bisect_right(self._pressed, press.frame)
        later = self._pressed[index : index + 1]
        return self.between(press.frame, min([press.frame + REACTION_FRAMES, *later]))

    def came_before(self, press: Press) -> tuple[str, ...]:
        """The roles that show at a press, and did not at the one before it."""
        earlier = self._last_press_before(press.frame)
        were = {} if earlier is None else self.at(earlier).words
        return tuple(sorted(self.at(press.frame).words.keys() - were.keys() - self.ambient))

    def shows_news(self, moment: Moment) -> bool:
        """Whether a player saw something happen then."""
        return bool(moment.note.scenes or moment.note.went or moment.news - self.ambient)

    def variables(self, moments: Sequence[Moment]) -> dict[str, Any]:
        """The story's variables that these moments left with another value."""
        first: dict[str, Any] = {}
        last: dict[str, Any] = {}
        for moment in moments:
            for name, (was, now) in (moment.note.variables or {}).items():
                if name in self.changes_of:
                    first.setdefault(name, was)
                    last[name] = now
        return {name: value for name, value in last.items() if value != first[name]}

    def change(self, first: int, last: int) -> Change | None:
        """What changed after one frame, up to another, if anything did."""
        before, after, moments = self.at(first), self.at(last), self.between(first, last)
        roles = {role for it in moments for role in it.news} - self.ambient
        # Only what was read at both ends is sure to differ in playback too.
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
        return frozenset(
            role for role, count in pointed.items() if count > max(1, came[role] * _MOSTLY)
        )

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
            name: len(held) - 1
            for name, held in values.items()
            if len(held) <= _MOST_CHANGES
            and len(held) - len(set(held)) <= _MOST_RETURNS
            and all(map(_may_hold_the_story, (name, *held)))
        }


def has_words(text: str | None) -> bool:
    """Whether it has more than numbers, signs and a letter or two."""
    return sum(map(str.isalpha, text or "")) > 2


def _may_hold_the_story(value: Any) -> bool:
    if isinstance(value, str):
        return len(value) <= 3 * _LONGEST_VALUE and not _NO_NAME.search(value)
    return not isinstance(value, int | float) or (value == round(value) and abs(value) < 10**6)


def _presses_in(notes: Sequence[Note]) -> list[Press]:
    presses, down = [], dict[str, Press]()
    for note in notes:
        if note.kind == "press":
            down[note.key] = Press(note)
            presses.append(down[note.key])
        elif note.kind == "release" and note.key in down:
            down.pop(note.key).release = note
    for press in [it for pair in pairwise(presses) if _follow_the_camera(*pair) for it in pair]:
        if press.note.spot and not press.note.spot.node:
            spot = press.note.spot.but(local=None)
            press.note = press.note.but(spot=spot)
    return presses


def _follow_the_camera(one: Press, other: Press) -> bool:
    """Whether a resting pointer clicked twice while the world moved under it."""
    a, b = one.note.spot, other.note.spot
    return bool(a and b and a.local and b.local and a.pixel == b.pixel and a.local != b.local)


def _moments_in(notes: Sequence[Note]) -> list[Moment]:
    moments, last = [], Moment(Note(kind="look", frame=0), words={})
    for note in (it for it in notes if it.kind == "look"):
        words = {k: v for k, v in (last.words | note.words).items() if v is not None}
        place = note.place if "place" in note.model_fields_set else last.place
        way = math.inf if place != last.place else 0.0
        if place and last.place and len(place) == len(last.place) and note.scenes is None:
            way = math.dist(place, last.place)
        has_leapt = way > _LEAP[len(place or (0, 0))]
        last = replace(
            last,
            note=note,
            scenes=last.scenes if note.scenes is None else note.scenes,
            place=place,
            near=last.near if note.near is None else note.near,
            words=words if note.words else last.words,
            hover=note.spot or last.hover,
            has_walked=way > 0 and not has_leapt,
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
