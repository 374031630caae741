"""What a record keeps of a run's events, and how a playthrough stands among a session's."""

import re
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import to_json

from pytest_playtest.core.steps import Result
from pytest_playtest.core.text import one_line

PICTURE_NAME = re.compile(r"[\w-][\w.-]{0,200}\.(jpg|png|gif)", re.ASCII)
FAILED_RESULTS = frozenset(result.value for result in Result if result.failed)
_MOST_CHANGES = 4


@dataclass
class Stage:
    """All visits to one stage."""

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
    """All runs of one action."""

    action: str
    count: int = 0
    failed: int = 0
    seconds: float = 0.0


@dataclass
class Moment:
    """A line of the timeline: a decision with what came of it, or something that happened."""

    elapsed: float
    what: str
    why: str = ""
    level: str = ""
    """Empty unless it is a decision."""
    result: str = ""
    detail: str = ""

    @property
    def failed(self) -> bool:
        """Whether it is a decision that came to nothing."""
        return self.result in FAILED_RESULTS


@dataclass
class Span:
    """A stretch of game time."""

    start: float
    end: float
    about: str

    @property
    def seconds(self) -> float:
        """Its length."""
        return self.end - self.start


@dataclass
class Note:
    """A remark, however often it was made."""

    text: str
    first: float = 0
    count: int = 0


@dataclass
class LevelTotals:
    """What one level of the ladder did and cost."""

    level: str
    decisions: int = 0
    calls: int = 0
    failed_calls: int = 0
    tokens: int = 0
    usd: float = 0
    model: str = ""
    last_error: str = ""


class Standing(NamedTuple):
    """How one test's playthrough stands. As a plain tuple it can travel from a worker."""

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
    def is_red(self) -> bool:
        """Whether it keeps the whole session from passing."""
        return self.verdict not in ("passed", "skipped", "xfailed")


def is_a_screenshot(folder: Path, file: str) -> bool:
    """Whether the log names a picture that is in the run folder. No link or path may lead out."""
    path = folder / file
    return bool(PICTURE_NAME.fullmatch(file)) and path.is_file() and not path.is_symlink()


def show_value(value: Any, longest: int = 40) -> str:
    """A variable's value, worded alike whether it is live or was read back."""
    return one_line(to_json(value, inf_nan_mode="null").decode(), longest)


def describe_changes(changes: dict[str, tuple[Any, Any]]) -> str:
    """The first few changed variables."""
    words = [
        f"{one_line(name, 60)} {show_value(before)} → {show_value(after)}"
        for name, (before, after) in islice(changes.items(), _MOST_CHANGES)
    ]
    if len(changes) > len(words):
        words.append(f"{len(changes) - len(words)} more")
    return ", ".join(words)
