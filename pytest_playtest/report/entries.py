"""The small data types that reports are made of, and helpers that format their values."""

import re
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import to_json

from pytest_playtest.core.decisions import Result
from pytest_playtest.core.text import one_line

PICTURE_NAME = re.compile(r"[\w-][\w.-]{0,200}\.(jpg|png|gif)", re.ASCII)
FAILED_RESULTS = frozenset(result.value for result in Result if result.failed)
_MOST_CHANGES = 4


@dataclass
class Stage:
    """The totals of all visits to one stage."""

    name: str
    chapter: str = ""
    entered: float = 0
    seconds: float = 0.0
    first_result: float | None = None
    last_result: float | None = None
    actions: int = 0
    progress: int = 0
    stuck: int = 0
    slowest_frame_wall_ms: float = 0.0
    slowest_action: str = ""


@dataclass
class ActionTotals:
    """The totals of all tries at one action."""

    action: str
    count: int = 0
    failed: int = 0
    seconds: float = 0.0


@dataclass
class TimelineEntry:
    """An entry of the timeline: a decision with its result, or another event."""

    elapsed: float
    what: str
    why: str = ""
    level: str = ""
    """Who made the decision. It is empty for other events."""
    result: str = ""
    detail: str = ""

    @property
    def failed(self) -> bool:
        """Whether the entry is a decision whose action failed."""
        return self.result in FAILED_RESULTS


@dataclass
class Span:
    """A period of game time, with a text about it."""

    start: float
    end: float
    about: str

    @property
    def seconds(self) -> float:
        """The length of the period."""
        return self.end - self.start


@dataclass
class NoteTotals:
    """A note in the log, with when it was first made and how often."""

    text: str
    first: float = 0
    count: int = 0


@dataclass
class LevelTotals:
    """The decisions and costs of one escalation level: the rules, Jev or GPT."""

    level: str
    decisions: int = 0
    calls: int = 0
    failed_calls: int = 0
    tokens: int = 0
    usd: float = 0
    model: str = ""
    last_error: str = ""


class ResultRow(NamedTuple):
    """One test's row in the tables of a pytest run. It is a tuple so that a worker can send it."""

    test: str
    verdict: str = "unfinished"
    stage: str = ""
    game_seconds: float = 0
    wall_seconds: float = 0
    usd: float = 0
    assisted: bool = False
    folder: str = ""
    diagnosis: str = ""
    caveats: tuple[str, ...] = ()
    """Findings and recoveries, each as "Finding: ..."."""

    @property
    def is_failure(self) -> bool:
        """Whether the test makes the pytest run fail."""
        return self.verdict not in ("passed", "skipped", "xfailed")


def is_a_screenshot(folder: Path, file: str) -> bool:
    """Returns whether a name from the log is a picture inside the run folder, and not a link."""
    path = folder / file
    return bool(PICTURE_NAME.fullmatch(file)) and path.is_file() and not path.is_symlink()


def show_value(value: Any, longest: int = 40) -> str:
    """Formats a variable's value in the same way whether it came from the game or from the log."""
    return one_line(to_json(value, inf_nan_mode="null").decode(), longest)


def describe_changes(changes: dict[str, tuple[Any, Any]]) -> str:
    """Returns a list of the first few changed variables, with their old and new values."""
    words = [
        f"{one_line(name, 60)} {show_value(before)} → {show_value(after)}"
        for name, (before, after) in islice(changes.items(), _MOST_CHANGES)
    ]
    if len(changes) > len(words):
        words.append(f"{len(changes) - len(words)} more")
    return ", ".join(words)
