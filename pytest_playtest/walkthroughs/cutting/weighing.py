"""Which of a deed's effects matter most."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from pytest_playtest.core.observation import Mode
from pytest_playtest.walkthroughs.cutting.deeds import Deed
from pytest_playtest.walkthroughs.cutting.traits import Traits, is_a_number
from pytest_playtest.walkthroughs.steps import OF_SCREENS, Expected, Sign

FIRM = 45
"""From this weight on, an effect is the story's, and not merely the screen's."""

_MOST_CANDIDATES = 12
_MOST_KEPT = 3
_LISTED = re.compile(r"\[\d+\]")
_SCREENS = {mode: sign for sign, mode in OF_SCREENS.items()}


class Weighed(NamedTuple):
    """An effect that may be worth expecting."""

    weight: int
    effect: Expected
    looser: Expected | None = None
    """For a number: only which way it went."""
    is_the_milestone: bool = False


def weigh(deed: Deed, traits: Traits) -> list[Weighed]:
    """The weightiest first."""
    found = [_of_a_variable(name, *pair, deed, traits) for name, pair in deed.changes.items()]
    found += _of_the_world(deed)
    found.sort(key=lambda it: (-it.weight, len(it.effect.name)))
    firm = [it for it in found if it.weight >= FIRM][:_MOST_CANDIDATES]
    weak = [it for it in found if it.weight < FIRM]
    screens = [it for it in weak[3:] if it.effect.sign in OF_SCREENS]
    return firm + weak[:3] + screens


def worth_keeping(held: Iterable[Weighed]) -> tuple[Expected, ...]:
    """Of those that came about again, the few that a reader needs."""
    held = list(held)
    kept: dict[str, Expected] = {}
    firm = [it for it in held if it.weight >= FIRM]
    # The order of a list is seldom the story's, and a node of the level is soon renamed.
    steady = [it for it in firm if it.is_the_milestone or not it.effect.name.startswith("$")]
    steady = [it for it in steady if not _LISTED.search(it.effect.name)]
    for each in steady or firm[:2] or held[:1]:
        # The fields of one object, such as a quest, change together.
        name = each.effect.name
        whole = "$" if name.startswith("$") else ".".join(name.split(".")[:2])
        kept.setdefault(f"{whole} {each.effect.sign is Sign.GONE}", each.effect)
    return tuple(kept.values())[:_MOST_KEPT]


def _of_a_variable(name: str, was: Any, now: Any, deed: Deed, traits: Traits) -> Weighed:
    effect, looser = Expected(sign=Sign.IS, name=name, value=now), None
    is_lasting = traits.only_goes_on(name) and not traits.tells_the_place(name)
    weight = 80 if is_lasting else 40 if isinstance(now, str) and now else 20
    if is_a_number(now) and (was is None or is_a_number(was)):
        rises = now > (was or 0)
        effect = Expected(sign=Sign.AT_LEAST if rises else Sign.AT_MOST, name=name, value=now)
        looser = Expected(sign=Sign.RISES if rises else Sign.FALLS, name=name)
        is_stock = name.endswith("]") or is_lasting
        weight = (72 if is_stock else 44 if deed.gesture else 60) if rises else 35
        weight = 20 if traits.tells_the_place(name) else weight
    elif now in (None, "") or (was is None and now is False):
        weight = min(weight, 22)
    elif isinstance(now, str) and is_lasting:
        weight += 4 * (" " not in now)
    weight -= 12 * bool(_LISTED.search(name)) + 6 * ("._" in name)
    if name.startswith("$"):
        is_own = any(re.match(rf"\${re.escape(it.id)}[./]", name) for it in deed.things[:2])
        weight -= 15 if is_own else 34
    is_the_milestone = name in deed.at_the_mark and weight >= FIRM - 20
    return Weighed(
        max(weight, FIRM) + 10 if is_the_milestone else weight, effect, looser, is_the_milestone
    )


def _of_the_world(deed: Deed) -> Iterator[Weighed]:
    if deed.led_to:
        yield Weighed(100, Expected(sign=Sign.SCENE, name=deed.led_to))
    elif deed.put_somewhere_new:
        yield Weighed(FIRM, Expected(sign=Sign.MOVED))
    aimed_at = {thing.id for thing in deed.things}
    for name, thing in deed.went.items():
        if name in aimed_at or "@" not in name:
            yield Weighed(
                75 if name in aimed_at else 50,
                Expected(sign=Sign.GONE, name=name, value=thing.kind),
            )
    before = deed.gesture.press.mode if deed.gesture else Mode.WORLD
    is_a_choice = deed.gesture is not None and deed.gesture.option is not None
    if deed.opened and deed.opened is not before and not is_a_choice:
        yield Weighed(42, Expected(sign=_SCREENS[deed.opened]))
    for name in [name for name in deed.shown if "@" not in name][:2] if deed.marks else ():
        yield Weighed(30, Expected(sign=Sign.SHOWS, name=name))
