"""Groups beats into deeds: a press or a walk, with all that came of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from pytest_playtest.core.beats import Beat, Landmark
from pytest_playtest.core.observation import FPS, Mode, Position
from pytest_playtest.walkthroughs.cutting.gestures import (
    Gesture,
    gesture_of,
    is_walking,
)
from pytest_playtest.walkthroughs.cutting.traits import AFTERMATH_FRAMES, Traits, is_a_number

# A door may fade for a while between being touched and leading anywhere.
_TOUCH_FRAMES = 3 * FPS
_MOST_GONE_AT_ONCE = 5
_KNOWN_GROUND = {2: 48, 3: 2.5}
"""In pixels and in metres."""


@dataclass
class Deed:
    """With no gesture, it is a walk or a wait at whose end something happened."""

    start: int
    end: int
    gesture: Gesture | None = None
    level: str = ""
    position: Position = ()
    """Where the player was."""
    beyond: Position = ()
    """Where a walk had got to a moment later."""
    spots: tuple[Landmark, ...] = ()
    track: list[Beat] = field(default_factory=list)
    """The looks since the deed before, while the player was on the way."""
    touched: list[Landmark] = field(default_factory=list)
    steering_key: Beat | None = None
    times: int = 1
    last_input: int = 0
    delay: int = 0
    """The longest that an effect came after the last input."""

    changes: dict[str, tuple[Any, Any]] = field(default_factory=dict)
    led_to: str = ""
    went: dict[str, Landmark] = field(default_factory=dict)
    shown: dict[str, None] = field(default_factory=dict)
    """The things and labels that appeared, and stayed."""
    spoke: bool = False
    opened: Mode | None = None
    """The kind of screen that it first led to."""
    changed_the_screen: bool = False
    was_put: bool = False
    put_somewhere_new: bool = False
    marks: list[tuple[int, str]] = field(default_factory=list)
    at_the_mark: set[str] = field(default_factory=set)
    """The variables that changed along with a milestone."""

    @property
    def things(self) -> list[Landmark]:
        """What it may have been aimed at."""
        press = self.gesture.press if self.gesture else None
        return [*press.pointed, *press.things] if press else self.touched

    def add_changes(self, changes: dict[str, tuple[Any, Any]]) -> None:
        """Keep each variable's first and last value."""
        for name, (was, now) in changes.items():
            first = self.changes.pop(name, (was,))[0]
            if first != now:
                self.changes[name] = first, now


@dataclass
class Play:
    """All that one play came to."""

    deeds: list[Deed]
    traits: Traits
    spawned: set[tuple[str, str]]
    """The things that came during play, by level and id."""
    page_keys: list[Beat]
    steered_in: set[str]
    """The levels in which keys moved the player."""

    def is_spawned(self, level: str, thing: Landmark) -> bool:
        """Whether it is one of many that the game makes, whose names say nothing."""
        return (level, thing.id) in self.spawned and thing.is_a_copy


def read_play(beats: Sequence[Beat]) -> Play:
    """The deeds in these beats, whether or not they mattered."""
    reader = _Reader(Traits(beats))
    for beat in beats:
        getattr(reader, f"on_{beat.kind}")(beat)
    return reader.play


class _Reader:
    def __init__(self, traits: Traits) -> None:
        self.play = Play([], traits, set(), [], set())
        self._level = ""
        self._mode = Mode.BUSY
        self._position: Position = ()
        self._track: list[Beat] = []
        self._touches: list[Beat] = []
        self._ground: dict[str, list[Position]] = {}
        self._steering_key: Beat | None = None
        self._has_walked = False
        self._lately: list[Beat] = []
        self._down: dict[str, Gesture] = {}

    def on_press(self, beat: Beat) -> None:
        last = self.play.deeds[-1] if self.play.deeds else None
        if is_walking(beat):
            self._steering_key = beat
        elif (gesture := gesture_of(beat)) is None:
            self.play.page_keys.append(beat)
            if last:
                last.last_input = beat.frame
        elif last and last.gesture and last.gesture.takes(gesture):
            last.last_input = beat.frame
        else:
            self._down[beat.key] = gesture
            self._begin(beat.frame, gesture)

    def on_release(self, beat: Beat) -> None:
        if gesture := self._down.pop(beat.key, None):
            gesture.release = beat
            if (last := self.play.deeds[-1]).gesture is gesture:
                last.last_input = last.end = beat.frame

    def on_mark(self, beat: Beat) -> None:
        deed = self._deed_under_way(beat) or self._begin_a_walk(beat)
        deed.marks.append((beat.frame, beat.text))
        deed.end = max(deed.end, beat.frame)
        for look in self._lately:
            if beat.frame - look.frame <= AFTERMATH_FRAMES // 3:
                deed.at_the_mark.update(look.changes)
                if look.frame <= deed.start and deed.gesture is None:
                    unseen = {k: v for k, v in look.changes.items() if k not in deed.changes}
                    deed.add_changes(self._counted(unseen))

    def on_look(self, beat: Beat) -> None:
        self._lately = [*self._lately[-8:], beat]
        self._touches = [*self._touches[-3:], beat] if beat.things else self._touches
        if beat.steers:
            self._has_walked = True
            self.play.steered_in.add(self._level)
        self.play.spawned.update((self._level, name) for name in beat.came)
        deed = self._deed_under_way(beat)
        if deed is None and self._level and self._is_news(beat):
            deed = self._begin_a_walk(beat)
        if deed:
            self._take_in(deed, beat)
        last = self.play.deeds[-1] if self.play.deeds else None
        if last and beat.steers and 0 < beat.frame - last.start <= AFTERMATH_FRAMES // 2:
            last.beyond = beat.position or ()
        if beat.level or beat.is_put:
            self._track, self._touches, self._has_walked = [], [], False
        elif beat.position:
            self._track.append(beat)
        self._level, self._mode = beat.level or self._level, beat.mode
        if beat.position:
            self._position = beat.position
            self._ground.setdefault(self._level, []).append(beat.position)

    def _begin(self, frame: int, gesture: Gesture | None) -> Deed:
        position = (gesture.press.position or ()) if gesture else self._position
        deed = Deed(frame, frame, gesture, self._level, position, self._track, last_input=frame)
        self.play.deeds.append(deed)
        self._track, self._has_walked = [], False
        return deed

    def _begin_a_walk(self, beat: Beat) -> Deed:
        deed = self._begin(beat.frame, None)
        if beat.position and not (beat.level or beat.is_put):
            deed.position, deed.spots = beat.position, beat.spots
        touches = [it for it in self._touches[::-1] if beat.frame - it.frame <= _TOUCH_FRAMES]
        deed.touched = list({it.id: it for touch in touches for it in touch.things}.values())
        if (key := self._steering_key) and beat.frame - key.frame <= _TOUCH_FRAMES:
            deed.steering_key = key
        return deed

    def _deed_under_way(self, beat: Beat) -> Deed | None:
        """The last deed, unless the player has gone on since."""
        deed = self.play.deeds[-1] if self.play.deeds else None
        if deed is None:
            return None
        gesture = deed.gesture
        was_sent_there = gesture and (gesture.press.pointed or gesture.option)
        is_free = self._mode is Mode.WORLD or beat.steers or (gesture and gesture.is_by_pointer)
        touches = [it for it in self._touches if it.frame > deed.last_input]
        is_new = any(
            it.id not in {old.id for old in deed.things} for t in touches for it in t.things
        )
        if (
            is_new
            and is_free
            and (self._has_walked or not (was_sent_there or deed.end > deed.start))
        ):
            return None
        is_soon = beat.frame - max(deed.last_input, deed.end * (not gesture)) <= AFTERMATH_FRAMES
        has_gone_on = self._has_walked or (is_new and is_free and not was_sent_there)
        is_held = self._mode is not Mode.WORLD and not beat.steers and not has_gone_on
        return deed if is_soon or is_held or not has_gone_on else None

    def _is_news(self, beat: Beat) -> bool:
        if beat.level or beat.is_put or (self._mode is Mode.WORLD and beat.mode is not Mode.WORLD):
            return True
        recent = (it for it in self._touches if beat.frame - it.frame <= _TOUCH_FRAMES)
        touched = {thing.id for touch in recent for thing in touch.things}
        if any(thing.id in touched for thing in beat.went):
            return True
        for name, (was, now) in self._counted(beat.changes).items():
            is_local = name.startswith("$")
            if is_local and not any(name.startswith(f"${it}") for it in touched):
                continue
            is_counted = is_a_number(was) and is_a_number(now)
            if now > was and touched if is_counted else False:
                return True
            if self.play.traits.only_goes_on(name) and not (is_counted and now < was):
                return True
        return False

    def _take_in(self, deed: Deed, beat: Beat) -> None:
        changes = self._counted(beat.changes)
        deed.add_changes(changes)
        aimed_at = {thing.id for thing in deed.things}
        is_soon = beat.frame - deed.last_input <= AFTERMATH_FRAMES or beat.mode is not Mode.WORLD
        went = {
            thing.id: thing
            for thing in beat.went
            if thing.id in aimed_at
            or (is_soon and (self._level, thing.id) not in self.play.spawned)
        }
        deed.went |= went
        deed.went = {name: it for name, it in deed.went.items() if name not in beat.came}
        deed.shown |= dict.fromkeys((*beat.came, *beat.shown))
        gone = {*beat.hidden, *(thing.id for thing in beat.went)}
        deed.shown = {} if beat.level else {it: None for it in deed.shown if it not in gone}
        deed.spoke |= bool(beat.shown)
        if beat.level and self._level:
            deed.led_to = "" if beat.level == deed.level else beat.level
            deed.went = {}
            deed.changes = {k: v for k, v in deed.changes.items() if not k.startswith("$")}
        # A game may hide a whole area, and put the player in another.
        deed.was_put |= beat.is_put or len(beat.went) > _MOST_GONE_AT_ONCE
        deed.went = {} if deed.was_put else deed.went
        deed.put_somewhere_new |= beat.is_put and not self._is_known_ground(beat.position)
        if beat.screen:
            deed.changed_the_screen = True
            if beat.mode is not Mode.BUSY and deed.opened is None:
                deed.opened = beat.mode
        if deed.gesture and beat.text and deed.gesture.is_typing:
            deed.gesture.typed = beat.text
        if changes or went or beat.level or beat.screen or beat.is_put:
            deed.delay = max(deed.delay, beat.frame - deed.last_input)
            deed.end = beat.frame

    def _counted(self, changes: dict[str, tuple[Any, Any]]) -> dict[str, tuple[Any, Any]]:
        counts = self.play.traits.counts
        return {name: pair for name, pair in changes.items() if counts(name, pair[1])}

    def _is_known_ground(self, place: Position | None) -> bool:
        ground = (it for it in self._ground.get(self._level, ()) if place and len(it) == len(place))
        return any(math.dist(it, place or ()) < _KNOWN_GROUND[len(it)] for it in ground)
