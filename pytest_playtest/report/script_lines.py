"""Counts which lines of a game's dialogue scripts were shown, as its dialogue addon reported."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from pytest_playtest.core import events
from pytest_playtest.core.coverage import Lines, ScriptLine
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.log import EVENTS_FILE
from pytest_playtest.report.reader import read_events

_MOST_UNSEEN = 2000


def lines_covered(written: Mapping[str, ScriptLine], shown: Collection[str]) -> Lines:
    """Returns how many written lines were shown, and which were not. Lines are matched by id."""
    unseen = [line for key, line in written.items() if key not in shown]
    seen = len(written) - len(unseen)
    return Lines(seen=seen, total=len(written), unseen=tuple(unseen[:_MOST_UNSEEN]))


def lines_of_runs(folders: Iterable[Path]) -> dict[str, Lines]:
    """Returns the lines that these runs showed together, for each game with dialogue scripts."""
    written: defaultdict[tuple[str, str], dict[str, ScriptLine]] = defaultdict(dict)
    shown: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for folder in folders:
        # A scene may show a line before the log says which game it is.
        game, ids = ("", ""), set[str]()
        with suppress(SetupError, OSError):
            for event in read_events(folder) if _has_line_events(folder) else ():
                match event:
                    case events.Launched():
                        game = event.game, event.folder
                    case events.LinesListed():
                        written[game] |= {line.id: line for line in event.lines}
                    case events.LineShown():
                        ids.add(event.id)
                    case events.Covered():
                        ids.update(event.shown)
        shown[game] |= ids
    return {game[0]: lines_covered(lines, shown[game]) for game, lines in written.items() if lines}


def _has_line_events(folder: Path) -> bool:
    """Returns whether a log has any dialogue events. This is much quicker than parsing it."""
    with (folder / EVENTS_FILE).open("rb") as log:
        return any(b'"line_shown"' in line or b'"lines_listed"' in line for line in log)
