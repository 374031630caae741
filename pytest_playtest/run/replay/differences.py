"""Finds where two recordings of the same input part."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pytest_playtest.core.lexicon import says
from pytest_playtest.core.observation import FPS
from pytest_playtest.core.text import clock, one_line
from pytest_playtest.engine.recording import Line, Recording

_Values = Mapping[str, Any]

STAGE = "stage"
LAST_STAGE = "last stage"
LENGTH = "last frame"
_ABSENT = "absent"

# Object ids and made-up node names count every object that was made, the bot's among them.
_SERIAL_NUMBER = re.compile(r"(?<![\d.])-?\d{11,}|(?<=\w@)\d+")
_NUMBER = re.compile(r"-?[\d.#]+(e[-+]?\d+)?")


class Difference(NamedTuple):
    """The first time that one value was not the same."""

    frame: int
    name: str
    first: str
    second: str
    same_at: int | None = None
    """The sample before, when it still was."""
    deep: bool = False
    """Whether it showed only in the state of all nodes, which is taken at the end."""

    @property
    def may_be_timing(self) -> bool:
        """Whether it is a number of the sort in which games keep the wall clock's time."""
        numbers = [it for it in (self.first, self.second) if _NUMBER.fullmatch(it)]
        is_float = any(not number.lstrip("-").isdigit() for number in numbers)
        return bool(numbers) and (is_float or says("replay.timing", self.name.partition(".")[2]))

    def told(self, first: str = "the run", second: str = "the replay") -> str:
        """In a sentence."""
        when = f"frame {self.frame} ({clock(self.frame / FPS)})"
        if self.same_at is not None and self.frame - self.same_at > 1:
            when += f", and not yet at frame {self.same_at}"
        was, now = one_line(self.first, 120), one_line(self.second, 120)
        return f"{one_line(self.name)} is {was} in {first} and {now} in {second}, at {when}"


@dataclass
class Track:
    """What a recording holds besides its input. It is filled in as `samples` are read."""

    recording: Recording
    stages: list[tuple[int, str]] = field(default_factory=list)
    frame: int = 0
    last_sample: Line | None = None
    world: dict[str, Any] | None = None
    end: Line | None = None

    @classmethod
    def of(cls, recording: Recording) -> "Track":
        """A whole recording's."""
        track = cls(recording)
        for _ in track.samples():
            pass
        return track

    def samples(self) -> Iterator[Line]:
        """The samples of state, but for the one that ends the run."""
        closing = False
        for line in self.recording.lines():
            self.frame, closing = line.frame, closing or line.last
            if line.stage is not None:
                self.stages.append((line.frame, line.stage))
            elif line.world is not None:
                self.world = line.world
            elif line.end is not None:
                self.end = line
            elif line.state is not None and closing:
                self.last_sample = line
            elif line.state is not None:
                yield line


def differences(
    first: Recording, second: Recording, *, stages: bool, keeps_time: bool = False
) -> list[Difference]:
    """Each value that ever differs, the earliest first. A blind replay has no `stages`.

    For a game that `keeps_time`, the numbers that may hold real time are left out.
    """
    one, other = Track(first), Track(second)
    held_only = first.format == 1
    states = _States(held_only)
    samples, echoes = one.samples(), other.samples()
    unechoed = False
    for sample in samples:
        if (echo := next(echoes, None)) is None:
            unechoed = True
        else:
            states.add(sample.frame, sample.state, echo.state)
    for _ in echoes:
        pass
    found = _first_other_stage(one, other) if stages else []
    if unechoed or (one.end and (not other.end or one.frame != other.frame)):
        found.append(Difference(other.frame, LENGTH, str(one.frame), str(other.frame)))
    elif one.end and other.end:
        if one.last_sample and other.last_sample:
            states.add(one.last_sample.frame, one.last_sample.state, other.last_sample.state)
        if one.world is not None and other.world is not None:
            deep = _States(held_only, deep=True)
            deep.add(one.frame, one.world, other.world)
            found += deep.found.values()
        if one.end.end != other.end.end:
            was, now = _text(one.end.end), _text(other.end.end)
            found.append(Difference(one.frame, LAST_STAGE, was, now))
    found = [it for it in (*states.found.values(), *found) if not (keeps_time and it.may_be_timing)]
    return sorted(found, key=lambda it: (it.frame, it.deep))


class _States:
    """The two games' values, as their samples come in.

    An older recording holds fewer values, and with `held_only` is compared by those alone.
    """

    def __init__(self, held_only: bool, *, deep: bool = False) -> None:
        self._held_only, self._deep = held_only, deep
        self.found: dict[str, Difference] = {}
        self._first: dict[str, str] = {}
        self._second: dict[str, str] = {}
        self._frame: int | None = None

    def add(self, frame: int, sample: _Values | None, echo: _Values | None) -> None:
        changed, echoed = _comparable(sample or {}), _comparable(echo or {})
        self._first |= changed
        self._second |= echoed
        for name in changed | echoed:
            first, second = self._first.get(name, _ABSENT), self._second.get(name, _ABSENT)
            is_held = first != _ABSENT or not self._held_only
            if is_held and first != second and name not in self.found:
                self.found[name] = Difference(frame, name, first, second, self._frame, self._deep)
        self._frame = frame


def _first_other_stage(one: Track, other: Track) -> list[Difference]:
    # A recording that was cut off says nothing of the frames after it.
    until = min(one.frame, other.frame)
    odd = [frame for frame, _ in {*one.stages} ^ {*other.stages} if frame <= until]
    if not odd:
        return []
    frame = min(odd)
    first, second = ([None, *(s for f, s in it.stages if f <= frame)][-1] for it in (one, other))
    return [Difference(frame, STAGE, _text(first), _text(second))]


def _comparable(values: _Values) -> dict[str, str]:
    # Of two names that differ only by an id, the one that is there outweighs the one that went.
    present_last = sorted(values.items(), key=lambda entry: entry[1] is not None)
    return {_SERIAL_NUMBER.sub("#", name): _text(value) for name, value in present_last}


def _text(value: Any) -> str:
    if value is None:
        return _ABSENT
    if isinstance(value, list):
        return f"({', '.join(f'{v + 0:.2f}' if isinstance(v, float) else str(v) for v in value)})"
    return _SERIAL_NUMBER.sub("#", json.dumps(value, ensure_ascii=False))
