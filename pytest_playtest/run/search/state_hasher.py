"""Gives equal keys to states that are the same for the story, so that a search of loops ends.

A count that only rises, or a list that only grows, would make every lap of a dialogue hub a new
state. So after several laps, the value is capped. A value that also rises with every move, as a
count of turns does, is left out altogether. A search that has such a cap is not complete.
"""

import json
import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from pytest_playtest.core.observation import Mode, Observation
from pytest_playtest.core.text import without_digits
from pytest_playtest.engine.cache import short_hash
from pytest_playtest.run.checkpoints.store import is_a_number

_LAPS_BEFORE_A_CAP = 5
_MOVES_BEFORE_LEAVING_OUT = 8
_ENTRY = re.compile(r"(.*?)\[(\d+)\]")
_LEFT_OUT = -1.0
# ink counts every visit to every knot, but stories mostly ask only whether there was a visit.
VISITS = "ink.visits["

Values = dict[str, Any]


def screen_of(seen: Observation) -> str:
    """Return a key that is equal for states which look alike apart from their numbers."""
    return short_hash(json.dumps([seen.stage, seen.area, without_digits(_words(seen))]))


class StateHasher:
    """Makes the keys of the states in one branch run, and adds the caps it learns to `caps`."""

    def __init__(self, caps: dict[str, float]) -> None:
        self.caps = caps
        self.values: Values = {}
        """The values of the latest state, with the caps applied."""
        self._before: Values | None = None
        self._last_lap: dict[str, Values] = {}
        self._laps: Counter[tuple[str, str]] = Counter()
        self._runs: Counter[str] = Counter()
        self._screens: dict[str, set[str]] = {}

    def key_of(self, seen: Observation, variables: Mapping[str, Any]) -> str:
        """Return a state's key. Call this once at each choice point, in order."""
        screen = screen_of(seen)
        figures = enumerate(re.findall(r"\d{1,9}", _words(seen)))
        values: Values = {f"number {place} on screen {screen}": int(it) for place, it in figures}
        values |= {**variables, **{f"item {name}": count for name, count in seen.items.items()}}
        self.caps |= {k: 1 for k, count in variables.items() if k.startswith(VISITS) and count > 1}
        self._learn(screen, values)
        self.values = self._capped(values)
        things = sorted(it.id for it in seen.things if it.present and "@" not in it.id)
        state = [screen, seen.hand, seen.quest, things, self.values]
        return short_hash(json.dumps(state, sort_keys=True))

    def _capped(self, values: Values) -> Values:
        kept = {}
        for name, value in values.items():
            entry = _ENTRY.match(name)
            if entry and int(entry[2]) >= self.caps.get(f"{entry[1]}[]", float("inf")):
                continue
            cap = self.caps.get(name)
            if cap != _LEFT_OUT:
                kept[name] = min(value, cap) if cap is not None and is_a_number(value) else value
        return kept

    def _learn(self, screen: str, values: Values) -> None:
        grown = _growth(self._before, values) if self._before is not None else {}
        self._runs = Counter({name: self._runs[name] + 1 for name in grown})
        self._screens = {name: self._screens.get(name, set()) | {screen} for name in grown}
        for name, size in _growth(self._last_lap.get(screen, values), values).items():
            self._laps[screen, name] += 1
            if self._runs[name] >= _MOVES_BEFORE_LEAVING_OUT and len(self._screens[name]) > 2:
                self.caps[name] = _LEFT_OUT
            elif self._laps[screen, name] >= _LAPS_BEFORE_A_CAP:
                self.caps.setdefault(name, size)
        self._before = self._last_lap[screen] = values


def _growth(before: Values, after: Values) -> dict[str, float]:
    """Return the counts that rose and the lists that grew, each with its new size."""
    grown: dict[str, float] = {}
    for name, value in after.items():
        if name not in before and (entry := _ENTRY.match(name)):
            grown[f"{entry[1]}[]"] = int(entry[2]) + 1
        elif is_a_number(value) and is_a_number(before.get(name)) and value > before[name]:
            grown[name] = value
    return grown


def _words(seen: Observation) -> str:
    if seen.mode is Mode.WORLD:
        return ""
    return "\n".join([seen.text, *sorted(option.label for option in seen.usable)])
