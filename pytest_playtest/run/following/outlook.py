"""Keeps an eye on the effects that one step must have."""

import math
from collections.abc import Sequence
from typing import Any

from pytest_playtest.core.beats import Findings, Lookup
from pytest_playtest.core.observation import Mode, Observation
from pytest_playtest.core.steps import Attempt
from pytest_playtest.engine.session import Session
from pytest_playtest.walkthroughs.cutting.traits import is_a_number
from pytest_playtest.walkthroughs.steps import OF_NODES, OF_SCREENS, OF_VALUES, Expected, Sign
from pytest_playtest.walkthroughs.words import literal
from pytest_playtest.walkthroughs.writing import effect_of

_NEAR = {2: 32, 3: 1.5}
"""In pixels and in metres."""
_LASTING = (Sign.IS, Sign.AT_LEAST, Sign.AT_MOST, Sign.GONE, Sign.SCENE)


class Outlook:
    """An effect that has been seen once has come about, whatever happens to it later."""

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
        self._changes: dict[str, tuple[Any, Any]] = {}
        self._frame = -1
        self._first = self._now = self._look_up()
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
        self._changes |= effect.variables
        for index, expected in enumerate(self.effects):
            if expected.sign in OF_SCREENS:
                came_about = self._shows(OF_SCREENS[expected.sign], attempt, now)
            elif expected.sign is Sign.SAYS:
                came_about = any(expected.value in text for text in effect.said)
            elif expected.sign in OF_VALUES and expected.name in effect.variables:
                came_about = self._fits(expected, effect.variables[expected.name][1])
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
        """Look for the effects whose variable or scene the game no longer has under that name."""
        self.look()
        for index, expected in enumerate(self.effects):
            if index not in self.seen and (name := self._new_name(expected)):
                self.healed[index] = expected.model_copy(update={"name": name})
                self._renamed[expected.name] = name
                self.seen.add(index)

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
        for index, expected in enumerate(self.effects):
            if index not in self.seen and self._holds(expected):
                self.seen.add(index)
                if (name := self._name(expected)) != expected.name and expected.name:
                    self.healed[index] = expected.model_copy(update={"name": name})

    def _look_up(self) -> Findings:
        def names(signs: Any) -> tuple[str, ...]:
            return tuple(self._name(it) for it in self.effects if it.sign in signs)

        wanted = Lookup(values=names(OF_VALUES), nodes=names(OF_NODES), scenes=names({Sign.SCENE}))
        return self._session.look_up(wanted) if self.effects else Findings()

    def _name(self, expected: Expected) -> str:
        """As it is called today."""
        name = expected.name or self.own
        if expected.sign in OF_VALUES and name.startswith("$"):
            for old, new in self._renamed.items():
                if name.startswith((f"${old}.", f"${old}/")):
                    return f"${new}{name[len(old) + 1 :]}"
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
        return expected.sign in OF_VALUES and self._fits(expected, now.values.get(name))

    def _fits(self, expected: Expected, value: Any) -> bool:
        if expected.sign is Sign.IS:
            return bool(value == expected.value and (value is True) == (expected.value is True))
        if not (is_a_number(value) or value is None):
            return False
        was = self._first.values.get(self._name(expected))
        was, value = was if is_a_number(was) else 0, value or 0
        match expected.sign:
            case Sign.AT_LEAST:
                return bool(value >= expected.value)
            case Sign.AT_MOST:
                return bool(value <= expected.value)
        return bool(value > was if expected.sign is Sign.RISES else value < was)

    def _shows(self, mode: Mode, attempt: Attempt, now: Observation) -> bool:
        """An adapter may call a talk what the hooks alone call a menu."""
        if _screen(now) == self._first_screen and not attempt.effect.mode:
            return False
        if mode is Mode.WORLD:
            return now.mode is Mode.WORLD or len(now.options) < len(attempt.before.options)
        has_more = len(now.options) > len(attempt.before.options)
        return now.mode in (Mode.DIALOGUE, Mode.MENU) or has_more

    def _new_name(self, expected: Expected) -> str:
        now, name = self._now, self._name(expected)
        if expected.sign is Sign.SCENE:
            has_moved_on = now.level != self._first.level
            return now.level if name not in now.scenes and has_moved_on else ""
        if expected.sign not in OF_VALUES or name in now.values or name in self._first.values:
            return ""
        changed = {"$" * name.startswith("$") + it: pair for it, pair in self._changes.items()}
        alike = [
            other
            for other, (_, value) in changed.items()
            if _is_renaming(name, other) and self._fits(expected, value)
        ]
        return alike[0] if len(alike) == 1 else ""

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


def _is_renaming(old: str, new: str) -> bool:
    """Whether only its holder or only its own name differs. A key that differs is another entry."""
    (old_name, _, old_key), (new_name, _, new_key) = old.partition("["), new.partition("[")
    parts = old_name.split("."), new_name.split(".")
    is_alike = old_key == new_key and len(parts[0]) == len(parts[1])
    return is_alike and sum(one != other for one, other in zip(*parts, strict=True)) == 1
