"""Compares two recordings of the same input, and finds where their games first differ."""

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

# Object ids and generated node names count the bot's objects too, so their numbers are ignored.
_SERIAL_NUMBER = re.compile(r"(?<![\d.])-?\d{11,}|(?<=\w@)\d+")
_NUMBER = re.compile(r"-?[\d.#]+(e[-+]?\d+)?")


class Difference(NamedTuple):
    """The first frame on which a value differed between two recordings."""

    frame: int
    name: str
    first: str
    second: str
    same_at: int | None = None
    """The frame of the previous sample, in which the value was still the same."""
    deep: bool = False
    """Whether it showed only in the state of all nodes, which is taken at the end."""

    @property
    def may_be_timing(self) -> bool:
        """Whether the value is the kind of number in which games keep real time."""
        numbers = [it for it in (self.first, self.second) if _NUMBER.fullmatch(it)]
        is_float = any(not number.lstrip("-").isdigit() for number in numbers)
        return bool(numbers) and (is_float or says("replay.timing", self.name.partition(".")[2]))

    def describe(self, first: str = "the run", second: str = "the replay") -> str:
        """Return the difference as a sentence, with these names for the two recordings."""
        when = f"frame {self.frame} ({clock(self.frame / FPS)})"
        if self.same_at is not None and self.frame - self.same_at > 1:
            when += f", and not yet at frame {self.same_at}"
        was, now = one_line(self.first, 120), one_line(self.second, 120)
        return f"{one_line(self.name)} is {was} in {first} and {now} in {second}, at {when}"


class Timeline:
    """The stages, samples and ending in a recording: everything except its input."""

    def __init__(self, recording: Recording) -> None:
        self.frame = 0
        self.stages: list[tuple[int, str]] = []
        self.samples: list[_Sample] = []
        self.last_samples: list[_Sample] = []
        """The samples that were taken when the run ended normally."""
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
    first: Recording, second: Recording, *, stages: bool, reads_clock: bool = False
) -> list[Difference]:
    """Return each value that ever differs, the earliest first.

    `stages` says whether to compare stages, which a blind replay does not have. For a game that
    uses real time, the numbers that may contain real time are left out.
    """
    one, other = Timeline(first), Timeline(second)
    first_only = first.format == 1
    samples = list(zip(one.samples, other.samples, strict=False))
    found = _first_other_stage(one, other) if stages else []
    if len(samples) < len(one.samples) or (one.end and (not other.end or one.frame != other.frame)):
        found.append(Difference(other.frame, LENGTH, str(one.frame), str(other.frame)))
    elif one.end and other.end:
        samples += zip(one.last_samples, other.last_samples, strict=False)
        worlds = zip(one.worlds, other.worlds, strict=False)
        found += [it._replace(deep=True) for it in _in_samples(worlds, first_only)]
        if one.end.end != other.end.end:
            found.append(
                Difference(one.frame, LAST_STAGE, _text(one.end.end), _text(other.end.end))
            )
    found = _in_samples(samples, first_only) + found
    found = [it for it in found if not (reads_clock and it.may_be_timing)]
    return sorted(found, key=lambda it: (it.frame, it.deep))


def _in_samples(pairs: Iterable[tuple[_Sample, _Sample]], first_only: bool) -> list[Difference]:
    """Compare samples. `first_only` ignores values that the first, older recording lacks."""
    found: dict[str, Difference] = {}
    ones, others, same_at = dict[str, str](), dict[str, str](), None
    for (frame, one), (_, other) in pairs:
        changed, changed_too = _comparable(one), _comparable(other)
        ones |= changed
        others |= changed_too
        for name in changed | changed_too:
            first, second = ones.get(name, _ABSENT), others.get(name, _ABSENT)
            if first != second and not (first_only and first == _ABSENT):
                found.setdefault(name, Difference(frame, name, first, second, same_at))
        same_at = frame
    return list(found.values())


def _first_other_stage(one: Timeline, other: Timeline) -> list[Difference]:
    # A recording that was cut off says nothing of the frames after it.
    until = min(one.frame, other.frame)
    odd = [frame for frame, _ in {*one.stages} ^ {*other.stages} if frame <= until]
    if not odd:
        return []
    frame = min(odd)
    first, second = ([None, *(s for f, s in it.stages if f <= frame)][-1] for it in (one, other))
    return [Difference(frame, STAGE, _text(first), _text(second))]


def _comparable(values: Mapping[str, Any]) -> dict[str, str]:
    # If two names differ only by an id, the object that exists wins over the one that was freed.
    present_last = sorted(values.items(), key=lambda entry: entry[1] is not None)
    return {_SERIAL_NUMBER.sub("#", name): _text(value) for name, value in present_last}


def _text(value: Any) -> str:
    if value is None:
        return _ABSENT
    if isinstance(value, list):
        return f"({', '.join(f'{v + 0:.2f}' if isinstance(v, float) else str(v) for v in value)})"
    return _SERIAL_NUMBER.sub("#", json.dumps(value, ensure_ascii=False))
