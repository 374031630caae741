"""Finds where two recordings of the same input part."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from pytest_playtest.core.lexicon import says
from pytest_playtest.core.observation import FPS
from pytest_playtest.core.text import clock, one_line
from pytest_playtest.engine.recording import Line, Recording

_Sample = tuple[int, Mapping[str, Any]]
"""A frame, and the values that changed since the sample before."""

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


class Track:
    """What a recording holds besides its input."""

    def __init__(self, recording: Recording) -> None:
        self.frame = 0
        self.stages: list[tuple[int, str]] = []
        self.samples: list[_Sample] = []
        self.last_samples: list[_Sample] = []
        """Those that were taken at the run's orderly end."""
        self.worlds: list[_Sample] = []
        self.end: Line | None = None
        is_closing = False
        for line in recording.lines():
            self.frame, is_closing = line.frame, is_closing or line.last
            if line.stage is not None:
                self.stages.append((line.frame, line.stage))
            elif line.world is not None:
                self.worlds.append((line.frame, line.world))
            elif line.end is not None:
                self.end = line
            elif line.state is not None:
                (self.last_samples if is_closing else self.samples).append((line.frame, line.state))


def differences(
    first: Recording, second: Recording, *, stages: bool, keeps_time: bool = False
) -> list[Difference]:
    """Each value that ever differs, the earliest first. A blind replay has no `stages`.

    For a game that `keeps_time`, the numbers that may hold real time are left out.
    """
    one, other = Track(first), Track(second)
    held_only = first.format == 1
    samples = list(zip(one.samples, other.samples, strict=False))
    found = _first_other_stage(one, other) if stages else []
    if len(samples) < len(one.samples) or (one.end and (not other.end or one.frame != other.frame)):
        found.append(Difference(other.frame, LENGTH, str(one.frame), str(other.frame)))
    elif one.end and other.end:
        samples += zip(one.last_samples, other.last_samples, strict=False)
        worlds = zip(one.worlds, other.worlds, strict=False)
        found += [it._replace(deep=True) for it in _in_samples(worlds, held_only)]
        if one.end.end != other.end.end:
            found.append(
                Difference(one.frame, LAST_STAGE, _text(one.end.end), _text(other.end.end))
            )
    found = _in_samples(samples, held_only) + found
    found = [it for it in found if not (keeps_time and it.may_be_timing)]
    return sorted(found, key=lambda it: (it.frame, it.deep))


def _in_samples(pairs: Iterable[tuple[_Sample, _Sample]], held_only: bool) -> list[Difference]:
    """An older recording holds fewer values, and with `held_only` is compared by those alone."""
    found: dict[str, Difference] = {}
    ones, others, same_at = dict[str, str](), dict[str, str](), None
    for (frame, one), (_, other) in pairs:
        changed, changed_too = _comparable(one), _comparable(other)
        ones |= changed
        others |= changed_too
        for name in changed | changed_too:
            first, second = ones.get(name, _ABSENT), others.get(name, _ABSENT)
            if first != second and not (held_only and first == _ABSENT):
                found.setdefault(name, Difference(frame, name, first, second, same_at))
        same_at = frame
    return list(found.values())


def _first_other_stage(one: Track, other: Track) -> list[Difference]:
    # A recording that was cut off says nothing of the frames after it.
    until = min(one.frame, other.frame)
    odd = [frame for frame, _ in {*one.stages} ^ {*other.stages} if frame <= until]
    if not odd:
        return []
    frame = min(odd)
    first, second = ([None, *(s for f, s in it.stages if f <= frame)][-1] for it in (one, other))
    return [Difference(frame, STAGE, _text(first), _text(second))]


def _comparable(values: Mapping[str, Any]) -> dict[str, str]:
    # Of two names that differ only by an id, the one that is there outweighs the one that went.
    present_last = sorted(values.items(), key=lambda entry: entry[1] is not None)
    return {_SERIAL_NUMBER.sub("#", name): _text(value) for name, value in present_last}


def _text(value: Any) -> str:
    if value is None:
        return _ABSENT
    if isinstance(value, list):
        return f"({', '.join(f'{v + 0:.2f}' if isinstance(v, float) else str(v) for v in value)})"
    return _SERIAL_NUMBER.sub("#", json.dumps(value, ensure_ascii=False))
