"""What a record keeps of a run's events, and how a playthrough stands among a session's."""

from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from pydantic_core import to_json

from pytest_playtest.core.steps import Result
from pytest_playtest.core.text import one_line

_FAILED_RESULTS = frozenset(result.value for result in Result if result.failed)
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
        return self.result in _FAILED_RESULTS


@dataclass
class Picture:
    """A screenshot, with the decision that was being carried out."""

    elapsed: float
    file: str
    why: str
    stage: str
    decision: Moment | None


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


def describe_changes(changes: dict[str, tuple[Any, Any]]) -> str:
    """The first few changed variables, worded alike for live values and for those read back."""

    def show(value: Any) -> str:
        return one_line(to_json(value, inf_nan_mode="null").decode(), 40)

    words = [
        f"{one_line(name, 60)} {show(before)} → {show(after)}"
        for name, (before, after) in islice(changes.items(), _MOST_CHANGES)
    ]
    if len(changes) > len(words):
        words.append(f"{len(changes) - len(words)} more")
    return ", ".join(words)
