"""What a search of a story's branches comes to."""

from typing import Literal

from pytest_playtest.core.frozen import Frozen

FORMAT = 1
COVERAGE_FILE = "coverage.json"

Kind = Literal["junction", "ending", "dead end", "game over", "error", "unexplored"]


class Path(Frozen):
    """A way from the start to something that was found."""

    name: str
    """The ending's stage, the choice that made a dead end, or the error."""
    choices: tuple[str, ...] = ()
    detail: str = ""
    walkthrough: str = ""
    """The file that plays it, from the run's folder."""


class Choices(Frozen):
    """Replies, buttons and uses of things, each counted once in whichever state it was met."""

    offered: int = 0
    taken: int = 0
    untried: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    """The buttons that never changed the story. They are in no count, and not on the map."""


class ScriptLine(Frozen):
    """A line of a dialogue file."""

    file: str
    line: int
    """It is 0 if the line was not found in the source, which an exported game lacks."""
    text: str
    passage: str = ""
    """The title, timeline or knot that it is under."""
    is_reply: bool = False
    id: str = ""
    """Its place in what the addon has parsed."""


class Lines(Frozen):
    """`total` and `unseen` are of the game's dialogue files. With none, `seen` counts any line."""

    seen: int = 0
    total: int | None = None
    unseen: tuple[ScriptLine, ...] = ()

    @property
    def share(self) -> float | None:
        """From 0 to 1, or None for a game that has no dialogue files."""
        return self.seen / self.total if self.total else None


class Branch(Frozen):
    """One choice on the story map."""

    label: str
    to: tuple[int, ...] = ()
    """The places that it was seen to lead to. There are none if it was never tried."""
    is_fatal: bool = False
    """Whether it was seen to make a dead end."""


class Place(Frozen):
    """One node of the story map. States that look alike on screen share it."""

    kind: Kind
    stage: str = ""
    passage: str = ""
    """The title, timeline or knot. One that has no choice has one branch, with no label."""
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
    """One to each ending."""
    choices: Choices = Choices()
    lines: Lines = Lines()
    states: int = 0
    game_seconds: float = 0
    """Of all its plays together."""
    map: tuple[Place, ...] = ()
