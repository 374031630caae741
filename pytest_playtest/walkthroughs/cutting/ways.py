"""The ways in which a deed could be written as steps, the plainest first."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from pytest_playtest.core.beats import Beat, Landmark
from pytest_playtest.core.lexicon import says
from pytest_playtest.core.observation import FPS, Mode, Position
from pytest_playtest.walkthroughs.cutting.deeds import Deed, Play
from pytest_playtest.walkthroughs.cutting.gestures import Gesture, is_for_using, key_of
from pytest_playtest.walkthroughs.finding import option_target, rounded, thing_target
from pytest_playtest.walkthroughs.steps import Step, Target, Verb

_HELD_FRAMES = 40
_MOST_THINGS = 3
_TALKS = (Mode.DIALOGUE, Mode.MENU)
_LEAST_LOOKS_TO_FOLLOW = 8
_LOOKS_PER_WAYPOINT = 5
_MOST_WAYPOINTS = 12


def ways_to(deed: Deed, play: Play, track: Sequence[Beat] = ()) -> list[Step]:
    """Each is one step. `track` is the walk that led up to it."""
    gesture = deed.gesture
    if gesture is None:
        steps = list(_walks(deed, play, track or deed.track))
    elif gesture.is_a_drag:
        steps = list(_drags(deed, gesture, play))
    elif gesture.option:
        steps = list(_choices(gesture))
    elif gesture.is_by_pointer and (gesture.press.pointed or not _is_captured(gesture)):
        steps = list(_clicks(deed, gesture, play))
    else:
        steps = list(_presses(deed, gesture, play))
    if gesture and gesture.frames > _HELD_FRAMES and not (gesture.option or gesture.is_a_drag):
        held = [step.but(seconds=round(gesture.frames / FPS, 1)) for step in steps[:2]]
        is_needed = deed.end - deed.start > _HELD_FRAMES
        steps = held + steps[:2] if is_needed else steps[:2] + held + steps[2:]
    steps = [it.but(times=deed.times) for step in steps for it in _turned(step, deed)]
    if gesture and not gesture.option and deed.position:
        # The press may only have fallen while a door or a pickup was taking its time.
        walks = [Step(verb=Verb.GO, target=_target(it, deed, play)) for it in deed.touched[:1]]
        is_doubtful = not (is_for_using(gesture.press) or deed.opened in _TALKS) and deed.led_to
        steps = walks + steps if is_doubtful else steps[:2] + walks + steps[2:]
    return steps


def waypoints(track: Sequence[Beat]) -> list[Step]:
    """Places along a walk, less its loops."""
    places = [beat.position for beat in track if beat.position]
    strides = sorted(math.dist(*pair) for pair in pairwise(places))
    near = strides[len(strides) // 2] * 0.6 if strides else 0
    way: list[Position] = []
    for place in places:
        again = next((n for n, it in enumerate(way) if math.dist(it, place) < near), len(way))
        way = [*way[:again], place]
    every = max(_LOOKS_PER_WAYPOINT, len(way) // _MOST_WAYPOINTS)
    return [Step(verb=Verb.GO, target=Target(at=rounded(it))) for it in way[every::every]]


def _turned(step: Step, deed: Deed) -> Iterator[Step]:
    """A tool that is swung on the spot hits what the player faces."""
    if len(step.stand) == 2 and deed.facing:
        yield step.but(facing=key_of(deed.facing))
    yield step


def _walks(deed: Deed, play: Play, track: Sequence[Beat]) -> Iterator[Step]:
    if not (deed.position and track):
        yield Step(verb=Verb.WAIT)
        return
    things = _likeliest(deed, deed.touched)
    leaves = deed.led_to or deed.put_somewhere_new
    if leaves:  # A foe may well be at the player's heels.
        things.sort(key=lambda thing: thing.id in play.wanderers)
    if not (leaves or deed.went) and (leader := _leader(track)):
        yield Step(verb=Verb.FOLLOW, target=_target(leader, deed, play))
    yield from (Step(verb=Verb.GO, target=_target(it, deed, play)) for it in things[:2])
    if not leaves:
        yield from (Step(verb=Verb.GO, target=_target(it, deed, play)) for it in deed.spots)
    if deed.beyond and not leaves:
        yield Step(verb=Verb.GO, target=Target(at=rounded(deed.beyond)))
    yield Step(verb=Verb.PASS if leaves else Verb.GO, target=Target(at=rounded(deed.position)))
    if not leaves:
        yield Step(verb=Verb.PASS, target=Target(at=rounded(deed.position)))
    for thing in things[:1] if deed.steering_key else ():
        key = key_of(deed.steering_key) if deed.steering_key else ""
        yield Step(verb=Verb.USE, target=_target(thing, deed, play), key=key)


def _drags(deed: Deed, gesture: Gesture, play: Play) -> Iterator[Step]:
    press, release = gesture.press, gesture.release or gesture.press
    sources = _likeliest(deed, press.pointed)[:2]
    taken = {thing.id for thing in press.pointed}
    ends = [_target(it, deed, play) for it in release.pointed if it.id not in taken][:2]
    for source in sources:
        for end in (*ends, _spot(release)):
            yield Step(
                verb=Verb.DRAG, target=_target(source, deed, play), onto=end, screen=press.mode
            )
    yield from _choices(gesture) if gesture.option else _clicks(deed, gesture, play)


def _choices(gesture: Gesture) -> Iterator[Step]:
    press = gesture.press
    assert gesture.option is not None
    target = option_target(gesture.option, press.options)
    if gesture.is_typing:
        yield Step(verb=Verb.TYPE, target=target, text=gesture.typed, submits=gesture.submits)
        return
    yield Step(verb=Verb.CHOOSE, target=target)
    if gesture.is_by_pointer:
        yield Step(verb=Verb.CLICK, target=_spot(press, on_screen=True), screen=press.mode)
    else:
        yield Step(verb=Verb.PRESS, key=gesture.key, screen=press.mode)


def _clicks(deed: Deed, gesture: Gesture, play: Play) -> Iterator[Step]:
    press = gesture.press
    key = "" if gesture.key == "mouse:1" else gesture.key
    click = Step(verb=Verb.CLICK, key=key, screen=press.mode)
    things = [_target(it, deed, play) for it in _likeliest(deed, press.pointed)[:2]]
    if (
        play.steps_by_keys <= play.steps_by_clicks
        or press.mode is not Mode.WORLD
        or not deed.position
    ):
        yield from (click.but(target=thing) for thing in things)
        yield click.but(target=_spot(press))
        return
    # Where keys walk the player, a click often counts only from nearby.
    stand = rounded(deed.position)
    if _has_own_effect(deed, deed.things) or deed.opened in _TALKS:
        yield from _uses(deed, gesture, play, _likeliest(deed, deed.things)[:1])
    yield click.but(target=_spot(press), stand=stand)
    yield from (Step(verb=Verb.USE, target=thing, key=gesture.key) for thing in things[:1])
    yield from (click.but(target=thing, stand=stand) for thing in things[:1])
    yield from _uses(deed, gesture, play, _likeliest(deed, press.things)[:1])


def _presses(deed: Deed, gesture: Gesture, play: Play) -> Iterator[Step]:
    press = gesture.press
    plain = Step(verb=Verb.PRESS, key=gesture.key, screen=press.mode)
    if press.mode is not Mode.WORLD or not deed.position:
        yield plain
        if press.mode is Mode.WORLD or not press.things:
            return
    things = _likeliest(deed, press.things)[:_MOST_THINGS]
    is_aimed = is_for_using(press) or gesture.is_by_pointer or _has_own_effect(deed, things)
    is_aimed |= bool(things) and deed.opened is Mode.DIALOGUE
    if not is_aimed and press.mode is Mode.WORLD:
        yield plain
    uses = list(_uses(deed, gesture, play, things))
    yield from uses
    yield from (use.but(verb=Verb.USE, stand=rounded(deed.position)) for use in uses[:1])
    yield plain.but(stand=rounded(deed.position), screen=Mode.WORLD)


def _uses(deed: Deed, gesture: Gesture, play: Play, things: Sequence[Landmark]) -> Iterator[Step]:
    strikes = any(says("actions.attack", name) for name in gesture.press.actions)
    for thing in things:
        use = Step(verb=Verb.USE, target=_target(thing, deed, play), key=gesture.key)
        is_alive = thing.id in play.wanderers or any(
            it.startswith(f"${thing.id}/") for it in deed.changes
        )
        is_a_foe = (strikes and is_alive) or (thing.id in play.wanderers and thing.id in deed.went)
        if is_a_foe:
            yield use.but(verb=Verb.FIGHT)
        yield use
        if not is_a_foe and thing.id in deed.went and (strikes or deed.times > 1):
            yield use.but(verb=Verb.FIGHT)


def _likeliest(deed: Deed, things: Sequence[Landmark]) -> list[Landmark]:
    """What vanished or changed was most likely meant."""
    once = {thing.id: thing for thing in things}.values()
    return sorted(once, key=lambda thing: not _has_own_effect(deed, [thing]))


def _has_own_effect(deed: Deed, things: Sequence[Landmark]) -> bool:
    starts = tuple(f"${thing.id}{end}" for thing in things for end in "./")
    has_gone = any(thing.id in deed.went for thing in things)
    return has_gone or any(name.startswith(starts) for name in deed.changes)


def _leader(track: Sequence[Beat]) -> Landmark | None:
    """Whoever went most of the way with the player."""
    walk = [beat for beat in track if beat.position]
    if len(walk) < _LEAST_LOOKS_TO_FOLLOW:
        return None
    whole = math.dist(walk[0].position or (), walk[-1].position or ())
    for thing in (thing for beat in walk[-3:] for thing in beat.near):
        met = [it.at for beat in walk for it in beat.near if it.id == thing.id and it.at]
        if len(met) * 2 > len(walk) and math.dist(met[0], met[-1]) * 2 > whole:
            return thing.model_copy(update={"at": met[0]})
    return None


def _is_captured(gesture: Gesture) -> bool:
    """In a 3D world with a player, a click on nothing is a key like any other."""
    return len(gesture.press.position or ()) == 3 and gesture.press.mode is Mode.WORLD


def _target(thing: Landmark, deed: Deed, play: Play) -> Target:
    return thing_target(thing, is_spawned=play.is_spawned(deed.level, thing))


def _spot(beat: Beat, *, on_screen: bool = False) -> Target:
    if beat.point and beat.position and not on_screen and beat.mode is Mode.WORLD:
        return Target(at=rounded(beat.point))
    return Target(at=rounded(beat.pointer or ()), on_screen=True)
