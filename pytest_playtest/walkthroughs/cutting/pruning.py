"""Leaves out idling, detours and fumbling, and joins what was only done again."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from pytest_playtest.core.observation import FPS, Mode
from pytest_playtest.core.text import without_digits
from pytest_playtest.walkthroughs.cutting.deeds import Deed
from pytest_playtest.walkthroughs.cutting.traits import Traits
from pytest_playtest.walkthroughs.cutting.weighing import FIRM, weigh
from pytest_playtest.walkthroughs.steps import Sign


def joined(deeds: Sequence[Deed]) -> list[Deed]:
    """With each run of one press at one thing as a single deed."""
    result: list[Deed] = []
    for deed in deeds:
        last = result[-1] if result else None
        if last and _is_done_again(last, deed):
            result[-1] = _both(last, deed)
        else:
            result.append(deed)
    return result


def those_that_mattered(
    deeds: Sequence[Deed], traits: Traits, *, to_the_end: bool = False
) -> list[int]:
    """Their places in the list. Whatever only led back to where it began is left out."""
    kept: list[tuple[int, Hashable]] = []
    values: dict[str, str] = {}
    gains = 0
    for index, deed in enumerate(deeds):
        state = _state_before(deed, values, gains)
        if state is not None and state in (states := [it for _, it in kept]):
            del kept[states.index(state) :]
        if _did_anything(deed, traits):
            kept.append((index, state))
        gains += _is_a_gain(deed, traits)
        for name, (was, now) in deed.changes.items():
            if _is_remembered(name, deed, traits):
                first = values.setdefault(f"{name} at first", repr(was))
                values[name] = repr(now)
                if first == repr(now):
                    del values[name], values[f"{name} at first"]
    while kept and not (to_the_end or _is_an_end(deeds[kept[-1][0]], traits)):
        kept.pop()
    return [index for index, _ in kept]


def _is_done_again(one: Deed, other: Deed) -> bool:
    first, second = one.gesture, other.gesture
    if one.marks or one.led_to or one.put_somewhere_new:
        return False
    if not (first and second):
        is_one_touch = one.touched[:1] == other.touched[:1] != [] and other.start - one.end < FPS
        return first is second and is_one_touch and not (one.went or one.opened)
    if first.is_typing or first.is_a_drag or second.is_a_drag or first.key != second.key:
        return False
    if first.option or second.option:
        labels = [it.option.label if it.option else None for it in (first, second)]
        is_the_same_question = first.press.page == second.press.page
        has_walked = any(beat.steers for beat in other.track)
        return (
            labels[0] == labels[1]
            and not has_walked
            and (first.press.mode is Mode.MENU or is_the_same_question)
        )
    if one.opened not in (None, first.press.mode) or first.press.mode is not second.press.mode:
        return False
    if any(thing.id in one.went for thing in one.things[:1]):
        return False
    if first.is_by_pointer and not first.press.pointed and first.press.point != second.press.point:
        return False
    is_in_vain = (one.changes or one.went) and not (other.changes or other.went or other.marks)
    aims = [[thing.id for thing in deed.things[:1]] for deed in (one, other)]
    has_stayed = aims[0] or not any(beat.steers for beat in other.track)
    return aims[0] == aims[1] and bool(has_stayed) and not is_in_vain


def _both(one: Deed, other: Deed) -> Deed:
    both = replace(
        other,
        start=one.start,
        gesture=one.gesture,
        position=one.position,
        track=one.track,
        times=one.times + other.times * (one.gesture is not None),
        changes=dict(one.changes),
        went=one.went | other.went,
        changed_the_screen=one.changed_the_screen or other.changed_the_screen,
    )
    both.add_changes(other.changes)
    return both


def _state_before(deed: Deed, values: dict[str, str], gains: int) -> Hashable:
    """None where nothing on screen tells this moment from another."""
    press = deed.gesture.press if deed.gesture else None
    state = (deed.level, gains, frozenset(values.items()))
    if press is None or press.mode is Mode.WORLD:
        return state if deed.position or (press and press.pointed) else None
    labels = tuple((option.label, option.value) for option in press.options)
    return (*state, labels, without_digits(press.page)) if labels else None


def _did_anything(deed: Deed, traits: Traits) -> bool:
    gesture = deed.gesture
    if deed.marks or any(it.weight >= FIRM for it in weigh(deed, traits)):
        return True
    if gesture is None:
        return deed.opened in (Mode.DIALOGUE, Mode.MENU)
    if gesture.is_typing:
        return bool(gesture.typed or gesture.submits)
    if gesture.option or gesture.is_a_drag:
        return True
    changes = any(_is_remembered(name, deed, traits) for name in deed.changes)
    return changes or deed.changed_the_screen


def _is_remembered(name: str, deed: Deed, traits: Traits) -> bool:
    """Whether a value that it leaves behind makes the game another than it was."""
    if traits.tells_the_place(name):
        return False
    if traits.only_goes_on(name):
        return True
    return deed.gesture is not None and not (deed.led_to or name.startswith("$"))


def _is_a_gain(deed: Deed, traits: Traits) -> bool:
    firm = (it.effect.sign for it in weigh(deed, traits) if it.weight >= FIRM)
    is_a_drag = deed.gesture is not None and deed.gesture.is_a_drag
    return (
        bool(deed.marks)
        or is_a_drag
        or any(sign not in (Sign.SCENE, Sign.AT_MOST) for sign in firm)
    )


def _is_an_end(deed: Deed, traits: Traits) -> bool:
    return bool(deed.led_to) or _is_a_gain(deed, traits)
