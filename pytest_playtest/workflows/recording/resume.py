"""`record --resume`: adds new steps to a walkthrough, and tests which later steps still fit."""

import itertools
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.text import Printer, counted, one_line
from pytest_playtest.core.user_files import write_files
from pytest_playtest.model.steps import Walkthrough
from pytest_playtest.recording.insertion import Entry, WalkthroughText, likely_joins, named_join
from pytest_playtest.recording.timeline import Moment, Timeline
from pytest_playtest.recording.walkthrough_builder import PlaySession
from pytest_playtest.run.folders import scratch_folder
from pytest_playtest.walkthroughs import files
from pytest_playtest.walkthroughs.formatter import line_of
from pytest_playtest.walkthroughs.new_files import file_of_test
from pytest_playtest.workflows.recording.recorder import WrittenFiles, build_for_a_test, play_back
from pytest_playtest.workflows.recording.written_test import milestones_in, with_milestones
from pytest_playtest.workflows.running_a_test import run_test

# Each trial plays the game from its start, so their number is limited.
_MOST_TRIALS = 8
_MOST_LISTED = 12


class Resumed(NamedTuple):
    """A walkthrough, and the place in it from which a person continues recording."""

    source: WalkthroughText
    start: int
    """How many of the walkthrough's entries come before that place."""
    opening: Path | None
    """A temporary walkthrough of those entries, if there are any."""

    @property
    def for_the_hooks(self) -> dict[str, list[str]]:
        """The milestones that the panel offers, and those whose names it must not suggest."""
        later = self.source.milestones_from(self.start)
        return {"later_milestones": later, "all_milestones": self.source.loaded.milestones}


@contextmanager
def resumed(file: Path, milestone: str | None) -> Iterator[Resumed | None]:
    """Reads a walkthrough to resume at a milestone. Yields None if no milestone is given."""
    if milestone is None:
        yield None
        return
    source = WalkthroughText.read(file)
    with _copy_of(source, start := source.place_after(milestone)) as opening:
        yield Resumed(source, start, opening if start else None)


@contextmanager
def _copy_of(source: WalkthroughText, stop: int) -> Iterator[Path]:
    """Yields a temporary walkthrough with the first `stop` entries."""
    with scratch_folder() as folder:
        write_files(source.for_a_trial(folder, stop))
        yield folder / source.file.name


def resume(
    play: PlaySession, settings: Settings, at: Resumed, run: Path, say: Printer
) -> WrittenFiles:
    """Inserts a recording into the walkthrough. If old steps go, `run` gets a backup."""
    old, start = at.source, at.start
    new, file, test = build_for_a_test(play, settings, say), old.file, file_of_test(old.file)
    join = _join(old, start, new, Timeline(play.notes).moments[-1], settings, say)
    source = old.spliced(start, new, join)
    with _copy_of(source, len(source.entries)) as copy:
        milestones = files.load(copy).milestones
    if WalkthroughText.read(file) != old:
        raise SetupError(f"{file} was changed meanwhile, so nothing was written.")
    contents = source.contents() | with_milestones(test, old.loaded.milestones, milestones)
    if gone := old.entries[start:join]:
        folders = (run / f"before_{number}" for number in itertools.count(1))
        backup = next(it for it in folders if not it.exists())
        write_files({backup / it.name: it.read_bytes() for it in contents if it.exists()})
    write_files(contents, force=True)
    for written in (it for it, text in contents.items() if text and it != test):
        say(f"Wrote {written}")
    if join < len(old.entries):
        say(f"The old steps go on after the new ones, from: {_short_line(old.entries[join])}")
    if gone:
        why = "replaced by" if join < len(old.entries) else "not fitting after"
        say(f"Took out {counted(len(gone), 'step')}, as {why} the new ones:")
        for entry in gone[:_MOST_LISTED]:
            say(f"  {_short_line(entry)}")
        say(f"To undo this, copy back the files in {backup}")
    if test in contents:
        say(f'Wrote {test}, which now ends at "{milestones[-1]}".')
    if not test.exists():
        trouble, _ = play_back(settings, file, say)
    else:
        if milestones[-1] not in milestones_in(test):
            say(f'{test.name} is left as you wrote it. Add bot.reach("{milestones[-1]}") to it.')
        trouble, _ = run_test(test, settings.but(display="headless"), f"game={settings.game}")
    if not trouble:
        say("The test passes." if test.exists() else "The walkthrough passes.")
    return WrittenFiles(file, test, trouble)


def _short_line(entry: Entry) -> str:
    return one_line(line_of(entry.step), 200)


def _join(
    old: WalkthroughText,
    start: int,
    new: Walkthrough,
    last: Moment,
    settings: Settings,
    say: Printer,
) -> int:
    """Returns the first old entry to keep: the steps from it to the next milestone must pass.

    A failure after that milestone is due to another change in the game, and is fixed separately.
    """
    join, end = named_join(old, start, new), len(old.entries)
    is_named = join > start and old.entries[join - 1].milestone == new.milestones[-1]

    def steps_left_out_from(place: int) -> float:
        """Returns how many old steps the game skips from there, or infinity if one fails."""
        say(f"Trying the old steps from line {old.entries[place].step.line} on…")
        source = old.spliced(start, new, place)
        first = len(source.entries) - (end - place)
        stops = (n + 1 for n, it in enumerate(source.entries) if n > first and it.milestone)
        with _copy_of(source, next(stops, len(source.entries))) as copy:
            trouble, healed = play_back(settings, copy, say)
        return math.inf if trouble else sum("was not asked for" in it for it in healed)

    for likely in [] if is_named else likely_joins(old, start, new, last)[:_MOST_TRIALS]:
        if (left_out := steps_left_out_from(place := likely)) < math.inf:
            # Playback gets past a needless step, but would report it as healed in every run.
            while left_out and place + 1 < end:
                if (fewer := steps_left_out_from(place + 1)) >= left_out:
                    break
                place, left_out = place + 1, fewer
            return place
    source = old.spliced(start, new, end)
    with _copy_of(source, len(source.entries)) as copy:
        trouble, _ = play_back(settings, copy, say)
    if trouble:
        raise PlaythroughFailed(f"The new steps do not pass, so nothing was written.\n{trouble}")
    return join if is_named else end
