"""Keeps an eye on the effects that one step must have."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

from pytest_playtest.core.beats import Findings, Lookup
from pytest_playtest.core.observation import Mode, Observation
from pytest_playtest.core.steps import Attempt
from pytest_playtest.engine.session import Session
from pytest_playtest.run.following.heirs import Heirs
from pytest_playtest.walkthroughs.cutting.traits import is_a_number
from pytest_playtest.walkthroughs.steps import OF_NODES, OF_SCREENS, OF_VALUES, Expected, Sign
from pytest_playtest.walkthroughs.words import literal
from pytest_playtest.walkthroughs.writing import effect_of

_NEAR = {2: 32, 3: 1.5}
"""In pixels and in metres."""
_LASTING = (Sign.IS, Sign.AT_LEAST, Sign.AT_MOST, Sign.GONE, Sign.SCENE)


class Outlook:
    """An effect that has been seen once has come about, whatever happens to it later."""

    _may_heal = True

    def __init__(
        self, session: Session, effects: Sequence[Expected], renamed: dict[str, str]
    ) -> None:
        self.effects = tuple(effects)
        self.seen: set[int] = set()
        """The places in `effects` of those that have come about."""
        self.healed: dict[int, Expected] = {}
        self.own = ""
        """The id of the thing that the step was aimed at."""
        self._session, self._renamed = session, renamed
        self._frame = -1
        self._first = self._now = self._look_up()
        self._heirs = Heirs(self._first)
        self._first_screen = _screen(session.observation)

    @property
    def is_met(self) -> bool:
        """Whether there are effects, and all of them have come about."""
        self.look()
        return bool(self.effects) and len(self.seen) == len(self.effects)

    @property
    def will_do(self) -> bool:
        """Whether the step can count as done, now that nothing more is coming."""
        return self.is_met or not self.effects

    @property
    def is_met_already(self) -> bool:
        """Whether the game is as the step would leave it, by more than a thing's absence."""
        shows_it = any(it.sign in _LASTING and it.sign is not Sign.GONE for it in self.effects)
        return shows_it and self.is_met

    @property
    def lacks_only_counts(self) -> bool:
        """Whether each effect that is missing is a number that has yet to be reached."""
        lost = (it for index, it in enumerate(self.effects) if index not in self.seen)
        return not self.is_met and all(it.sign is Sign.AT_LEAST for it in lost)

    @property
    def has_got_part_way(self) -> bool:
        """Whether an effect has come about, or a count has risen toward one."""
        counts = (it for it in self.effects if it.sign is Sign.AT_LEAST)
        risen = (it.model_copy(update={"sign": Sign.RISES}) for it in counts)
        return bool(self.seen) or any(map(self._holds, risen))

    def see(self, attempt: Attempt) -> None:
        """Take in an action."""
        effect, now = attempt.effect, self._session.observation
        for index, expected in enumerate(self.effects):
            if expected.sign in OF_SCREENS:
                came_about = self._shows(OF_SCREENS[expected.sign], attempt, now)
            elif expected.sign is Sign.SAYS:
                came_about = any(expected.value in text for text in effect.said)
            elif expected.sign in OF_VALUES and expected.name in effect.variables:
                came_about = self._has(expected, effect.variables[expected.name][1])
            else:
                came_about = expected.sign is Sign.MOVED and bool(effect.put_at or effect.area)
            if came_about:
                self.seen.add(index)

    def missing(self) -> list[str]:
        """A sentence for each effect that has not come about."""
        self.look()
        lost = (it for index, it in enumerate(self.effects) if index not in self.seen)
        return [self._how_it_stands(it) for it in lost]

    def heal(self) -> None:
        """Look for the effects whose variable or node the game no longer has under that name."""
        self.look()
        heirs = {n: self._heir_of(it) for n, it in enumerate(self.effects) if n not in self.seen}
        for index, name in heirs.items():
            if name and list(heirs.values()).count(name) == 1:
                self._rename(index, name)

    def heal_scenes(self) -> None:
        """Only once the step is over, since a scene on the way would be taken for the new one."""
        self.look()
        now = self._now
        for index, expected in enumerate(self.effects):
            is_lost = expected.sign is Sign.SCENE and self._name(expected) not in now.scenes
            if is_lost and index not in self.seen and now.level not in ("", self._first.level):
                self._rename(index, now.level)

    def excuse_its_absence(self) -> None:
        """The step's own target is not there to go away, as when it was picked up in passing."""
        self.seen |= {
            n for n, it in enumerate(self.effects) if it.sign is Sign.GONE and not it.name
        }

    def look(self) -> None:
        """See which effects have come about by now."""
        frame = self._session.observation.frame
        if frame == self._frame or len(self.seen) == len(self.effects):
            return
        self._frame, self._now = frame, self._look_up()
        self._heirs.see(self._now)
        for index, expected in enumerate(self.effects):
            if index not in self.seen and self._holds(expected):
                self.seen.add(index)
                if (name := self._name(expected)) != expected.name and expected.name:
                    self.healed[index] = expected.model_copy(update={"name": name})

    def _look_up(self) -> Findings:
        def names(signs: Any) -> tuple[str, ...]:
            return tuple(self._name(it) for it in self.effects if it.sign in signs)

        wanted = Lookup(
            values=names(OF_VALUES),
            nodes=names(OF_NODES),
            scenes=names({Sign.SCENE}),
            heirs_of=names({*OF_VALUES, Sign.SHOWS}) if self._may_heal else (),
        )
        return self._session.look_up(wanted) if self.effects else Findings()

    def _name(self, expected: Expected) -> str:
        """As it is called today."""
        name = expected.name or self.own
        mark = "$" * (expected.sign in OF_VALUES)
        if expected.sign is not Sign.SCENE and name not in self._renamed:
            for old, new in self._renamed.items():
                if name.startswith((f"{mark}{old}.", f"{mark}{old}/")):
                    return mark + new + name.removeprefix(mark + old)
        return self._renamed.get(name, name)

    def _holds(self, expected: Expected) -> bool:
        name, now = self._name(expected), self._now
        if not now.level and not now.language:  # The game has ended.
            return False
        match expected.sign:
            case Sign.SCENE:
                # One that held the level all along has not been entered.
                has_come = now.scenes.get(name, False) and not self._first.scenes.get(name)
                return has_come or now.level == name
            case Sign.GONE:
                return bool(name) and not now.shown.get(name, False)
            case Sign.SHOWS:
                return now.shown.get(name, False)
            case Sign.SAYS:
                return any(expected.value in text for text in self._session.texts)
            case Sign.AT:
                at = self._session.observation.position or ()
                is_alike = len(at) == len(expected.value)
                return is_alike and math.dist(at, expected.value) <= _NEAR[len(at)]
        return expected.sign in OF_VALUES and self._has(expected, now.values.get(name))

    def _has(self, expected: Expected, value: Any) -> bool:
        name = self._name(expected)
        return _fits(expected, value, self._first.values.get(name, self._heirs.were.get(name)))

    def _shows(self, mode: Mode, attempt: Attempt, now: Observation) -> bool:
        """An adapter may call a talk what the hooks alone call a menu."""
        if _screen(now) == self._first_screen and not attempt.effect.mode:
            return False
        if mode is Mode.WORLD:
            return now.mode is Mode.WORLD or len(now.options) < len(attempt.before.options)
        has_more = len(now.options) > len(attempt.before.options)
        return now.mode in (Mode.DIALOGUE, Mode.MENU) or has_more

    def _heir_of(self, expected: Expected) -> str:
        name, now = self._name(expected), self._now
        if any(name in there for it in (self._first, now) for there in (it.values, it.shown)):
            return ""
        taken = set(map(self._name, self.effects))
        if expected.sign is Sign.SHOWS and expected.name:
            return self._heirs.only_one(name, lambda shows, _: shows, taken)
        is_a_value = expected.sign in OF_VALUES
        return self._heirs.only_one(name, partial(_fits, expected), taken) if is_a_value else ""

    def _rename(self, index: int, name: str) -> None:
        old = self.effects[index].name
        self.healed[index] = self.effects[index].model_copy(update={"name": name})
        self.seen.add(index)
        self._renamed[old] = name
        (was_in, _, _), (is_in, _, _) = old.partition("."), name.partition(".")
        if was_in != is_in and was_in[0] == is_in[0] == "$":
            self._renamed[was_in[1:]] = is_in[1:]

    def _how_it_stands(self, expected: Expected) -> str:
        name, now = self._name(expected), self._now
        if expected.sign in OF_VALUES:
            value = now.values.get(name)
            still = "still " * (value == self._first.values.get(name))
            return (
                f"{name} is {still}{literal(value)}"
                if name in now.values
                else f"there is no {name}"
            )
        match expected.sign:
            case Sign.SCENE:
                return f"the scene is {'still ' * (now.level == self._first.level)}{now.level}"
            case Sign.GONE:
                return f"{name} is still there"
            case Sign.SHOWS:
                return f"{name} does not show"
        return f'"{effect_of(expected)}" did not happen'


def _screen(seen: Observation) -> tuple[Any, ...]:
    return (
        seen.mode,
        [option.label for option in seen.options],
        seen.mode is Mode.DIALOGUE and seen.text,
    )


def _fits(expected: Expected, value: Any, was: Any) -> bool:
    if expected.sign is Sign.IS:
        return bool(value == expected.value and (value is True) == (expected.value is True))
    if not (is_a_number(value) or value is None):
        return False
    was, value = was if is_a_number(was) else 0, value or 0
    match expected.sign:
        case Sign.AT_LEAST:
            return bool(value >= expected.value)
        case Sign.AT_MOST:
            return bool(value <= expected.value)
    return bool(value > was if expected.sign is Sign.RISES else value < was)
