"""Reads beats in order, and gives each change to the deed that brought it about."""

import math
from collections.abc import Sequence

from pytest_playtest.core.beats import Beat, Landmark
from pytest_playtest.core.effects import Changes
from pytest_playtest.core.observation import FPS, Mode, Position
from pytest_playtest.walkthroughs.cutting.deeds import Deed, Play
from pytest_playtest.walkthroughs.cutting.gestures import Gesture, gesture_of
from pytest_playtest.walkthroughs.cutting.traits import AFTERMATH_FRAMES, Traits, is_a_number

# A door may fade for a while between being touched and leading anywhere.
_TOUCH_FRAMES = 3 * FPS
_MOST_GONE_AT_ONCE = 5
_KNOWN_GROUND = {2: 48, 3: 2.5}
"""In pixels and in metres."""


def read_play(beats: Sequence[Beat]) -> Play:
    """The deeds in these beats, whether or not they mattered."""
    reader = _Reader(Traits(beats))
    for beat in beats:
        getattr(reader, f"on_{beat.kind}")(beat)
    return reader.play


class _Reader:
    def __init__(self, traits: Traits) -> None:
        self.play = Play(traits)
        self._level = ""
        self._mode = Mode.BUSY
        self._position: Position = ()
        self._track: list[Beat] = []
        self._touches: list[Beat] = []
        self._ground: dict[str, list[Position]] = {}
        self._steering_key: Beat | None = None
        self._directions: dict[str, Beat] = {}
        self._facing: Beat | None = None
        self._has_walked = False
        self._click: Beat | None = None
        self._lately: list[Beat] = []
        self._down: dict[str, Gesture] = {}

    @property
    def _last(self) -> Deed | None:
        return self.play.deeds[-1] if self.play.deeds else None

    def on_press(self, beat: Beat) -> None:
        beat = beat.model_copy(update={"steers": self.play.traits.steers(beat)})
        last, gesture = self._last, gesture_of(beat)
        self._click = beat if beat.pointer is not None else None
        if gesture and last and last.gesture and last.gesture.takes(gesture):
            last.last_input = beat.frame
        elif gesture:
            self._down[beat.key] = gesture
            self._begin(beat.frame, gesture)
        elif beat.steers and (beat.mode is Mode.WORLD or "ui_accept" not in beat.actions):
            self._steering_key = self._facing = self._directions[beat.key] = beat
        elif beat.mode is Mode.DIALOGUE:
            self.play.page_keys.append(beat)
        if last and not gesture and beat.mode is not Mode.WORLD and not self._has_walked:
            last.last_input = beat.frame
            last.later_key = last.later_key if beat.mode is Mode.DIALOGUE else beat

    def on_release(self, beat: Beat) -> None:
        if self._directions.pop(beat.key, None):
            self._facing = next(reversed(self._directions.values()), self._facing)
        if (press := self._click) and beat.carried and not press.pointed:
            self._take_as_a_drag(press.model_copy(update={"pointed": beat.carried}), beat)
        if (gesture := self._down.pop(beat.key, None)) and (last := self._last):
            gesture.release = beat
            if last.gesture is gesture:
                last.last_input = last.end = beat.frame

    def on_mark(self, beat: Beat) -> None:
        deed = self._deed_under_way(beat) or self._begin_a_walk(beat)
        deed.marks.append((beat.frame, beat.text))
        deed.end = max(deed.end, beat.frame)
        has_talked = any(key.frame > deed.start for key in self.play.page_keys[-1:])
        deed.is_marked_after_a_talk = beat.mode is Mode.WORLD and (
            has_talked or self._was_talk(deed)
        )
        for look in self._lately:
            if beat.frame - look.frame <= AFTERMATH_FRAMES // 3:
                deed.at_the_mark.update(look.changes)
                if look.frame <= deed.start and deed.gesture is None:
                    unseen = {k: v for k, v in look.changes.items() if k not in deed.changes}
                    deed.add_changes(self._counted(unseen))

    def on_look(self, beat: Beat) -> None:
        self._lately = [*self._lately[-8:], beat]
        self._touches = [*self._touches[-3:], beat] if beat.things else self._touches
        self._note_the_world(beat)
        deed = self._deed_under_way(beat)
        if deed is None and self._level and self._is_news(beat):
            deed = self._begin_a_walk(beat)
        if deed:
            self._take_in(deed, beat)
        last = self._last
        if last and beat.steers and 0 < beat.frame - last.start <= AFTERMATH_FRAMES // 2:
            last.beyond = beat.position or ()
        if beat.level or beat.is_put:
            self._track, self._touches = [], []
        elif beat.position:
            self._track.append(beat)
        if beat.level or beat.is_put or (beat.mode is not self._mode and deed):
            self._has_walked = False
        self._level, self._mode = beat.level or self._level, beat.mode
        if beat.position:
            self._position = beat.position
            self._ground.setdefault(self._level, []).append(beat.position)

    def _take_as_a_drag(self, press: Beat, release: Beat) -> None:
        if not Gesture(press, release=release).is_a_drag:
            return
        if gesture := self._down.get(press.key):
            gesture.press = press
        else:
            self._down[press.key] = Gesture(press)
            self._begin(press.frame, self._down[press.key])

    def _was_talk(self, deed: Deed) -> bool:
        return any(
            it.mode in (Mode.DIALOGUE, Mode.MENU) and it.frame >= deed.start for it in self._lately
        )

    def _note_the_world(self, beat: Beat) -> None:
        play = self.play
        if beat.steers:
            self._has_walked = True
            play.steps_by_clicks += self._click is not None
            play.steps_by_keys += self._click is None
        for thing in beat.came:
            play.came.setdefault((self._level, thing.kind), []).append(thing.id)
        play.wanderers.update(thing.id for thing in beat.near)

    def _begin(self, frame: int, gesture: Gesture | None) -> Deed:
        position = (gesture.press.position or ()) if gesture else self._position
        deed = Deed(
            frame, frame, gesture, self._level, position, track=self._track, last_input=frame
        )
        deed.facing = self._facing
        touches = [it for it in self._touches[::-1] if frame - it.frame <= _TOUCH_FRAMES]
        deed.touched = list({it.id: it for touch in touches for it in touch.things}.values())
        self.play.deeds.append(deed)
        self._track, self._has_walked = [], False
        return deed

    def _begin_a_walk(self, beat: Beat) -> Deed:
        deed = self._begin(beat.frame, None)
        if beat.position and not (beat.level or beat.is_put):
            deed.position, deed.spots = beat.position, beat.spots
        if (key := self._steering_key) and beat.frame - key.frame <= _TOUCH_FRAMES:
            deed.steering_key = key
        return deed

    def _deed_under_way(self, beat: Beat) -> Deed | None:
        """The last deed, unless the player has gone on since."""
        if (deed := self._last) is None:
            return None
        known = {thing.id for thing in deed.things}
        touches = (it for it in self._touches if it.frame > deed.last_input)
        has_touched = any(thing.id not in known for touch in touches for thing in touch.things)
        # A game may walk the player somewhere after a click, or in a cutscene.
        is_led = deed.gesture is not None and deed.gesture.is_by_pointer
        is_led |= self._mode is not Mode.WORLD or deed.changed_the_screen
        is_past_its_mark = deed.marks and self._has_walked and beat.frame > deed.marks[-1][0] + 2
        if is_past_its_mark or (has_touched and (self._has_walked or not is_led)):
            return None
        since = deed.last_input if deed.gesture else max(deed.last_input, deed.end)
        return deed if beat.frame - since <= AFTERMATH_FRAMES or not self._has_walked else None

    def _is_news(self, beat: Beat) -> bool:
        if beat.level or beat.is_put or (self._mode is Mode.WORLD and beat.mode is not Mode.WORLD):
            return True
        recent = (it for it in self._touches if beat.frame - it.frame <= _TOUCH_FRAMES)
        touched = {thing.id for touch in recent for thing in touch.things}
        if any(
            it.id in touched and self._is_for_good(it, beat, is_aimed_at=True) for it in beat.went
        ):
            return True
        for name, (was, now) in self._counted(beat.changes).items():
            is_counted = is_a_number(was) and is_a_number(now)
            if is_counted and now > was and touched:
                return True
            is_near = not name.startswith("$") or any(name.startswith(f"${it}") for it in touched)
            if is_near and self.play.traits.only_goes_on(name) and not (is_counted and now < was):
                return True
        return False

    def _take_in(self, deed: Deed, beat: Beat) -> None:
        changes = self._counted(beat.changes)
        deed.add_changes(changes)
        went = self._take_in_things(deed, beat)
        if beat.level and self._level:
            deed.led_to = "" if beat.level == deed.level else beat.level
            deed.changes = {k: v for k, v in deed.changes.items() if not k.startswith("$")}
        deed.put_somewhere_new |= beat.is_put and not self._is_known_ground(beat.position)
        if beat.screen and not (beat.steers and beat.mode is Mode.WORLD):
            deed.changed_the_screen = True
            if beat.mode is not Mode.BUSY and deed.opened is None:
                deed.opened = beat.mode
        if deed.gesture and beat.text and deed.gesture.is_typing:
            deed.gesture.typed = beat.text
        if changes or went or beat.level or beat.screen or beat.is_put:
            deed.delay = max(deed.delay, beat.frame - deed.last_input)
            deed.reaction = deed.reaction or beat.frame - deed.start
            deed.end = beat.frame

    def _take_in_things(self, deed: Deed, beat: Beat) -> bool:
        """Returns whether any went that may be the deed's doing."""
        aimed_at = {thing.id for thing in deed.things}
        is_soon = beat.frame - deed.last_input <= AFTERMATH_FRAMES or beat.mode is not Mode.WORLD
        went = {
            thing.id: thing
            for thing in beat.went
            if self._is_for_good(thing, beat, is_aimed_at=thing.id in aimed_at)
            and (is_soon or thing.id in aimed_at)
        }
        came = [thing.id for thing in beat.came]
        # A game may hide a whole area, and put the player in another.
        deed.was_put |= bool(beat.is_put or beat.level) or len(beat.went) > _MOST_GONE_AT_ONCE
        gone = {} if deed.was_put else deed.went | went
        deed.went = {
            name: thing
            for name, thing in gone.items()
            if name not in came and not any(name.startswith(f"{whole}/") for whole in gone)
        }
        hidden = {*beat.hidden, *(thing.id for thing in beat.went)}
        shown = () if beat.level else (*deed.shown, *came, *beat.shown)
        deed.shown = dict.fromkeys(name for name in shown if name not in hidden)
        return bool(went)

    def _is_for_good(self, thing: Landmark, beat: Beat, *, is_aimed_at: bool) -> bool:
        """Unlike a spark, or the furniture of a room that is loaded again."""
        if is_aimed_at and thing.is_a_copy:
            return True
        return not self.play.traits.comes_after(thing.id, beat.frame if is_aimed_at else -1)

    def _counted(self, changes: Changes) -> Changes:
        counts = self.play.traits.counts
        return {name: pair for name, pair in changes.items() if counts(name, pair[1])}

    def _is_known_ground(self, place: Position | None) -> bool:
        ground = (it for it in self._ground.get(self._level, ()) if place and len(it) == len(place))
        return any(math.dist(it, place or ()) < _KNOWN_GROUND[len(it)] for it in ground)
