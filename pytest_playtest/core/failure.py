"""The types that say why a run ended, whose fault a failure is, and how it is shown."""

import hashlib
import re
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.text import terminal_safe

QUIT_IN_ERROR = "quit with an error"

Line = tuple[str, str]
"""A label, such as "cause", and its text."""


class Stop(StrEnum):
    """Why a run ended."""

    STAGE_REACHED = "stage_reached"
    STORY_COMPLETED = "implemented_story_completed"
    BLOCKED = "blocked_step"
    SCRIPT_ERROR = "godot_script_error"
    DURATION = "duration"
    BUDGET = "budget"
    USER_STOP = "user_stop"
    HANG = "hang"
    CRASH = "crash"
    GAME_QUIT = "game_quit"
    ADAPTER_ERROR = "adapter_error"
    SETUP_ERROR = "setup_error"
    CHECK_FAILED = "check_failed"
    """An invariant or an assertion of the test itself failed."""


GIVING_UP = (Stop.BLOCKED, Stop.DURATION, Stop.BUDGET)
"""The stops that a test may catch, to show that a stage is out of reach."""


class Category(StrEnum):
    """Whose fault a failure is."""

    STORY = "story blocked"
    STUCK = "bot stuck"
    """The bot got no further, and nothing shows that a person would not."""
    OUTDATED = "test out of date"
    """The test names what the game no longer has, or lacks a step that the game now asks for."""
    SCRIPT = "script error"
    ENGINE = "engine"
    SETUP = "set-up"
    STRICT = "strict"
    """The run reached its goal, with something that only `--playtest-strict` makes a failure."""
    INTERRUPTED = "interrupted"
    """The run was stopped from outside, so it shows nothing about the game."""


class ScriptError(Frozen):
    """An error raised by one of the game's scripts."""

    message: str
    file: str = ""
    line: int = 0
    stack: tuple[str, ...] = ()
    """One call per entry, innermost first, as "res://file.gd:12 in function"."""


@dataclass(frozen=True)
class Failure:
    """The reason that a game cannot be played on, before it is turned into a Diagnosis."""

    stop: Stop
    category: Category
    kind: str
    lines: tuple[Line, ...] = ()
    subject: str = ""
    """What the failure is about, for the signature. It contains no time, position or count."""

    @classmethod
    def of(cls, stop: Stop, category: Category, kind: str, *lines: Line, subject: str = "") -> Self:
        """Return a failure with those of the lines that have any text."""
        return cls(stop, category, kind, subject=subject).adding(*lines)

    def adding(self, *lines: Line) -> Self:
        """Return the same failure with more lines. Lines without text are dropped."""
        return replace(self, lines=(*self.lines, *(line for line in lines if line[1])))

    def with_doubt(self, why: str) -> Self:
        """Return the same failure, no longer blamed on the game, with the reason for the doubt."""
        category = Category.STUCK if self.category is Category.STORY else self.category
        return replace(self, category=category).adding(("unsure", why))

    @property
    def is_a_clean_quit(self) -> bool:
        """Whether the game merely ended itself, as it may at its ending."""
        return self.stop is Stop.GAME_QUIT and self.kind != QUIT_IN_ERROR

    @property
    def signature(self) -> str:
        """A hash that is equal for two failures with one cause, however the bot ran into them."""
        identity = "\n".join((self.category, self.kind, re.sub(r"\d{4,}", "", self.subject)))
        return hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:12]


class Diagnosis(Frozen):
    """Why a run failed: a headline, then labelled lines such as "goal", "cause" and "again"."""

    category: Category
    kind: str
    """The kind of failure, such as "route blocked" or "dead trigger"."""
    headline: str
    lines: tuple[Line, ...] = ()
    signature: str = ""

    @property
    def text(self) -> str:
        """The diagnosis as it is printed at the top of the failure, the summary and the reports."""
        indent = "\n" + " " * 10
        rows = [f"  {label:<7} {indent.join(text.splitlines())}" for label, text in self.lines]
        return terminal_safe("\n".join([f"{self.category}: {self.headline}", *rows]))
