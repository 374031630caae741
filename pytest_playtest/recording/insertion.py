"""Inserts newly recorded steps into a walkthrough, and changes no byte of the lines that stay."""

import itertools
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple, Self

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.user_files import line_ending, with_lines
from pytest_playtest.model.parts import Avatar, Constants
from pytest_playtest.model.steps import Step, Verb, Walkthrough
from pytest_playtest.recording.milestones import END
from pytest_playtest.recording.timeline import Moment
from pytest_playtest.walkthroughs import files
from pytest_playtest.walkthroughs.formatter import action_of, line_of
from pytest_playtest.walkthroughs.parser import read_setting, read_step
from pytest_playtest.walkthroughs.words import Words, quoted

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
# A new recording seldom replaces more old steps than this without reaching a milestone.
_NEAR_STEPS = 4


class Entry(NamedTuple):
    """A step and its text, which includes the comments and empty lines above it."""

    text: str
    step: Step

    @property
    def milestone(self) -> str:
        """The milestone's name, or "" if the step is no milestone."""
        return self.step.text if self.step.verb is Verb.MILESTONE else ""


@dataclass(frozen=True)
class WalkthroughText:
    """A walkthrough's text, split into one entry per step. A `repeat` or `include` is one entry."""

    file: Path
    header: str
    entries: tuple[Entry, ...]
    footer: str
    loaded: Walkthrough
    """The file as it was read, but with the constants that all of the entries need."""

    @classmethod
    def read(cls, file: Path) -> Self:
        """Reads a walkthrough's file. Raises SetupError if it has a mistake."""
        loaded = files.load(file)
        own = {it.line: it for it in loaded.steps if not it.file}
        header, text, entries, is_open = "", "", list[Entry](), False
        for number, line in enumerate(_LINE.findall(file.read_bytes().decode()), start=1):
            words = Words(line.removeprefix("\ufeff"))
            step = read_step(words) if words.sees("include") else own.get(number)
            if not (entries or text or step) and (not (is_open and words) or read_setting(words)):
                header, is_open = header + line, is_open or bool(words)
            elif step:
                entries, text = [*entries, Entry(text + line, step)], ""
            else:
                text += line
        return cls(file, header, tuple(entries), text, loaded)

    def place_after(self, milestone: str) -> int:
        """Returns how many entries lead to a milestone, or to the "start" or the "end"."""
        places = {it.milestone: n for n, it in enumerate(self.entries, start=1) if it.milestone}
        places = {"start": 0} | places | {"start": 0, "end": len(self.entries)}
        if milestone in places:
            return places[milestone]
        cure = f"It takes: {', '.join(places)}"
        if milestone in self.loaded.milestones:
            cure = "It is in a walkthrough that this one includes. Name that one with --name"
        raise SetupError(f'--resume cannot be "{milestone}" for {self.file.name}. {cure}.')

    def milestones_from(self, place: int) -> list[str]:
        """Returns the names of the milestones from this entry on."""
        return [it.milestone for it in self.entries[place:] if it.milestone]

    def spliced(self, start: int, new: Walkthrough, join: int) -> Self:
        """Returns a copy in which the new steps replace the entries from `start` up to `join`."""
        head, tail, steps = self.entries[:start], self.entries[join:], list(new.steps)
        if steps[-1].text == END and self.milestones_from(join):
            steps.pop()
        gone = set(self.milestones_from(start)) - set(self.milestones_from(join))
        taken = {(Verb.MILESTONE, it) for it in self.loaded.milestones if it not in gone}
        taken |= {(it.step.verb, it.step.text) for it in (*head, *tail)}
        above = self.header + "".join(it.text for it in head)
        end, entries = line_ending(above), list(head)
        unended = end * (not above.endswith(("\n", "\r")))
        for step in (_with_a_free_name(it, taken) for it in steps):
            gap = end * bool(entries and entries[-1].milestone)
            entries.append(Entry(unended + gap + line_of(step) + end, step))
            unended = ""
        loaded = self.loaded.but(constants=_merged(self.loaded, new.constants))
        return replace(self, entries=(*entries, *tail), loaded=loaded)

    def contents(self) -> dict[Path, str | None]:
        """Returns the text of the walkthrough and of its input file, which may be None."""
        steps = tuple(it.step.but(clip=None) for it in self.entries)
        clips = files.clips_of(self.file)
        recorded = files.contents(self.file, self.loaded.but(steps=steps))[clips] or ""
        # Raw clips are found by their names, which must stay as the lines have them.
        old = _LINE.findall(clips.read_text("utf-8-sig")) if clips.exists() else []
        raw = [it.rstrip() for it in old if it.strip() and "inputs" in json.loads(it)]
        text = self.header + "".join(it.text for it in self.entries) + self.footer
        return {clips: with_lines(recorded, *raw) or None, self.file: text}

    def for_a_trial(self, folder: Path, stop: int) -> dict[Path, str | None]:
        """Returns the files of a copy that works in `folder`, and has the first `stop` entries."""
        entries = [self._with_its_whole_path(it) for it in self.entries[:stop]]
        if entries and not entries[-1].milestone:
            step = Step(verb=Verb.MILESTONE, text=f"the end of {self.file.name}")
            entries.append(Entry(f"\n{line_of(step)}\n", step))
        contents = replace(self, entries=tuple(entries), footer="").contents()
        return {folder / path.name: text for path, text in contents.items()}

    def _with_its_whole_path(self, entry: Entry) -> Entry:
        *above, line = _LINE.findall(entry.text)
        if not Words(line).sees("include"):
            return entry
        path = quoted((self.file.parent / entry.step.text).as_posix())
        return entry._replace(text=f"{''.join(above)}include {path}\n")


def named_join(old: WalkthroughText, start: int, new: Walkthrough) -> int:
    """Returns the index after the last old milestone that the new steps also have, or `start`."""
    names = set(new.milestones) - {END}
    places = (n for n, it in enumerate(old.entries, start=1) if n > start and it.milestone in names)
    return max(places, default=start)


def likely_joins(old: WalkthroughText, start: int, new: Walkthrough, last: Moment) -> list[int]:
    """Returns the indices from which the old steps may follow the new ones, the likeliest first.

    `last` is the game's state at the end of the new steps.
    """
    first, entries = named_join(old, start, new), old.entries
    if first == len(entries):
        return []
    named = entries[first - 1].step.but(line=0)
    since = new.steps.index(named) if first > start else 0
    done = [action_of(it) for it in new.steps[since:] if it.verb not in (Verb.WAIT, Verb.MILESTONE)]
    later = [action_of(it.step) for it in entries[first:]]
    blocks = SequenceMatcher(None, later, done, autojunk=False).get_matching_blocks()
    after_the_same = first + max((it.a + it.size for it in blocks if it.size), default=0)

    def rank(place: int) -> tuple[bool, ...]:
        recorded = next((it.step.recorded for it in entries[place:] if not it.milestone), None)
        part = recorded.parts[0] if recorded else None
        return (
            bool(part and part.fingerprint == last.note.fingerprint and place >= after_the_same),
            place == after_the_same > first,
            not part or part.scenes[:1] == last.scenes[:1],
            bool(entries[place].milestone) or 0 <= place - after_the_same <= _NEAR_STEPS,
        )

    # Milestones and waits alone would pass wherever the new steps have left the game.
    acts = [n for n, it in enumerate(entries) if it.step.verb not in (Verb.WAIT, Verb.MILESTONE)]
    stop = max(acts, default=-1) + 1
    places = range(first, min(stop + (after_the_same == stop > first), len(entries)))
    # A milestone is kept with the steps that follow it.
    joins = (it for it in places if it == first or not entries[it - 1].milestone)
    return sorted(joins, key=rank, reverse=True)


def merged_avatars(old: Sequence[Avatar], new: Sequence[Avatar]) -> tuple[Avatar, ...]:
    """Returns the old avatars, with any new keys that were seen to move them, and the new ones."""
    merged = {(it.name, it.script): it for it in old}
    for avatar in new:
        known = merged.get((avatar.name, avatar.script), avatar)
        more = (it for it in avatar.keys if it.name not in {key.name for key in known.keys})
        merged[avatar.name, avatar.script] = known.but(keys=(*known.keys, *more))
    return tuple(merged.values())


def _merged(old: Walkthrough, new: Constants) -> Constants:
    """Merges the constants. The old ones win, so that the steps that stay play as they did."""
    known = old.constants if old.has_input else new
    return known.but(
        avatars=merged_avatars(known.avatars, new.avatars),
        dialogues=new.dialogues | known.dialogues,
        actions=new.actions | known.actions,
        buttons=tuple(sorted({*known.buttons, *new.buttons})),
        scenes=new.scenes,
    )


def _with_a_free_name(step: Step, taken: set[tuple[Verb, str]]) -> Step:
    if step.verb not in (Verb.MILESTONE, Verb.CLIP):
        return step
    stem = f"{step.text} " * (step.verb is Verb.MILESTONE)
    names = itertools.chain([step.text], (f"{stem}{n}" for n in itertools.count(2)))
    name = next(it for it in names if (step.verb, it) not in taken)
    taken.add((step.verb, name))
    return step.but(text=name)
