"""The result of a search of a story's branches, as stored in coverage.json."""

from typing import Literal

from pytest_playtest.core.frozen import Frozen

FORMAT = 1
COVERAGE_FILE = "coverage.json"

Kind = Literal["junction", "ending", "dead end", "game over", "error", "unexplored"]


class Path(Frozen):
    """The choices that lead from the start to an ending, a dead end or an error."""

    name: str
    """The ending's stage, the choice that made a dead end, or the error."""
    choices: tuple[str, ...] = ()
    detail: str = ""
    walkthrough: str = ""
    """The walkthrough that plays this path, relative to the run's folder."""


class Choices(Frozen):
    """Counts of replies, buttons and uses of objects. Each counts once, whatever the state."""

    offered: int = 0
    taken: int = 0
    untried: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    """The buttons that never changed the story. They are in no count, and not on the map."""


class ScriptLine(Frozen):
    """A line of a dialogue file."""

    file: str
    line: int
    """The line number, or 0 if the line is not found in the source, which an export lacks."""
    text: str
    passage: str = ""
    """The title, timeline or knot that the line is under."""
    is_reply: bool = False
    id: str = ""
    """The line's position in the data that the addon has parsed."""


class Lines(Frozen):
    """Line coverage of the game's dialogue files. Without such files, `seen` counts any line."""

    seen: int = 0
    total: int | None = None
    unseen: tuple[ScriptLine, ...] = ()

    @property
    def share(self) -> float | None:
        """The share of lines seen, from 0 to 1, or None for a game that has no dialogue files."""
        return self.seen / self.total if self.total else None


class Branch(Frozen):
    """One choice on the story map."""

    label: str
    to: tuple[int, ...] = ()
    """The indexes of the places that the choice led to. There are none if it was never tried."""
    is_fatal: bool = False
    """Whether the choice was seen to lead to a dead end."""


class Place(Frozen):
    """One node of the story map. States that look alike on screen share it."""

    kind: Kind
    stage: str = ""
    passage: str = ""
    """The title, timeline or knot. A passage without choices has one branch, with no label."""
    text: str = ""
    branches: tuple[Branch, ...] = ()


class Coverage(Frozen):
    """The content of coverage.json, and what `bot.cover` returns."""

    format: int = FORMAT
    endings: tuple[str, ...] = ()
    complete: bool = False
    why_incomplete: str = ""
    dead_ends: tuple[Path, ...] = ()
    errors: tuple[Path, ...] = ()
    paths: tuple[Path, ...] = ()
    """One path to each ending."""
    choices: Choices = Choices()
    lines: Lines = Lines()
    states: int = 0
    game_seconds: float = 0
    """The game time of all the search's playthroughs together."""
    map: tuple[Place, ...] = ()
