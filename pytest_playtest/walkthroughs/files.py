"""Loads and saves a walkthrough's two files: its text, and the input of its recorded steps."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import Field, NonNegativeInt, ValidationError

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.text import one_line
from pytest_playtest.core.user_files import edit_file, write_files
from pytest_playtest.engine.recording import Line
from pytest_playtest.model.parts import Constants, Recorded
from pytest_playtest.model.steps import Clip, Step, Verb, Walkthrough
from pytest_playtest.walkthroughs.formatter import (
    FORMAT,
    OPENING,
    counted_action_of,
    line_of,
    text_of,
)
from pytest_playtest.walkthroughs.parser import at_line, parse
from pytest_playtest.walkthroughs.words import LineError, Words

SUFFIX = ".walkthrough"
_CLIPS_SUFFIX = ".clips.jsonl"
_LARGEST_TEXT = 1_000_000
_LARGEST_INPUT = 200_000_000
_MOST_STEPS = 100_000
_DEEPEST = 20


class _Entry(Frozen):
    """One line of the input file: a clip, a recorded step or the constants of all steps."""

    format: int = Field(le=FORMAT)
    name: str = ""
    frames: NonNegativeInt = 0
    inputs: tuple[Line, ...] | None = None
    step: str = ""
    """The line that `recorded` belongs to, without its checks."""
    recorded: Recorded | None = None
    constants: Constants | None = None


def load(path: Path, within: tuple[Path, ...] = ()) -> Walkthrough:
    """Reads a walkthrough and all that it includes. An error names the line at fault.

    `within` are the files that include this one, the outermost first.
    """
    lines = enumerate(_text_in(path, _LARGEST_TEXT).split("\n"), start=1)
    walkthrough, entries = parse(lines, path), _entries_of(path)
    steps = _with_their_input(walkthrough.steps, entries)
    known = next((it.constants for it in entries if it.constants), Constants())
    old_dice = walkthrough.old_dice or known.old_dice
    own = walkthrough.but(steps=steps, constants=known, old_dice=old_dice)
    return _complete(own, path, (*within, path.resolve()))


def read_script(text: str, path: Path, line: int) -> Walkthrough:
    """Parses steps that are written at one line of a test, or in a command."""
    lines = ((line, it) for it in (f"{OPENING} {FORMAT}", *text.split("\n")))
    return _complete(parse(lines, path), path, ()).but(is_scripted=True)


def files_of(path: Path) -> list[Path]:
    """Returns all files that a walkthrough is read from, including input files that are absent."""
    return [it for file in (path, *load(path).included) for it in (file, clips_of(file))]


def _complete(own: Walkthrough, path: Path, within: tuple[Path, ...]) -> Walkthrough:
    """Replaces each `include` by its file's steps, and checks the clips and milestone names."""
    whole, steps, milestones = own, list[Step](), dict[str, str]()
    for step in own.steps:
        with at_line(path, step.line, step):
            new: Sequence[Step] = (step,)
            if step.verb is Verb.CLIP and not (step.clip or step.recorded):
                cure = "Restore it, or record again"
                raise LineError(f"{clips_of(path).name} has no such clip. {cure}")
            if step.verb is Verb.INCLUDE:
                file = _included_file(step.text, path.parent, within)
                other = load(file, within)
                new = [_from_file(it, file) for it in other.steps]
                whole = _joined(whole, other, file, len(steps))
            for it in (it for it in new if it.verb is Verb.MILESTONE):
                if first := milestones.get(it.text):
                    which = f'the milestone "{it.text}"' if it.file else "this milestone"
                    raise LineError(f"{first} has {which} already. Rename one of them")
                milestones[it.text] = f"{f'{it.file.name}:' if it.file else 'line '}{it.line}"
            steps += new
            if len(steps) > _MOST_STEPS:
                raise LineError(
                    f"this makes more than {_MOST_STEPS:,} steps. Split the walkthrough"
                )
    return whole.but(steps=tuple(steps))


def _included_file(name: str, folder: Path, within: tuple[Path, ...]) -> Path:
    # A walkthrough that was written on Windows must open elsewhere too.
    file = folder / (name.replace("\\", "/").removesuffix(SUFFIX) + SUFFIX)
    if not os.path.isfile(file):  # noqa: PTH113 (Path.is_file raises for some names.)
        others = sorted(it.stem for it in folder.glob(f"*{SUFFIX}") if it.resolve() not in within)
        cure = f"Beside this file there are: {', '.join(others)}" if others else "Record it first"
        raise LineError(f"there is no {one_line(str(file))}. {cure}")
    if (file := file.resolve()) in within:
        ring = ", which includes ".join(it.name for it in (*within[within.index(file) :], file))
        raise LineError(f"this would never end: {ring}. Take one of these lines out")
    if len(within) > _DEEPEST:
        raise LineError(f"includes can go {_DEEPEST} files deep at most")
    return file


def _from_file(step: Step, file: Path) -> Step:
    return step.but(file=step.file or file, body=tuple(_from_file(it, file) for it in step.body))


def _joined(whole: Walkthrough, other: Walkthrough, file: Path, index: int) -> Walkthrough:
    """Adds the settings of an included walkthrough. Where the two differ, `whole` wins."""
    if whole.old_dice != other.old_dice and (other if whole.old_dice else whole).has_input:
        raise LineError("the two files use different random numbers. Record the older one again")
    ours, theirs = whole.constants, other.constants
    constants = (ours if ours != Constants() else theirs).but(
        avatars=tuple({(it.name, it.script): it for it in theirs.avatars + ours.avatars}.values()),
        dialogues=theirs.dialogues | ours.dialogues,
        actions=theirs.actions | ours.actions,
        buttons=theirs.buttons + ours.buttons,
        scenes=theirs.scenes + ours.scenes,
    )
    inner = {file: index} | {it: index + begins for it, begins in other.included.items()}
    return whole.but(
        language=whole.language or other.language,
        page_key=whole.page_key or other.page_key,
        old_dice=whole.old_dice or other.old_dice,
        constants=constants,
        included=inner | whole.included,
    )


def save(path: Path, walkthrough: Walkthrough) -> None:
    """Writes a walkthrough that does not exist yet."""
    write_files(contents(path, walkthrough))


def contents(path: Path, walkthrough: Walkthrough, remark: str = "") -> dict[Path, str | None]:
    """Returns the text of a walkthrough and of its input file, which is None if it has no input."""
    steps: list[Step] = []
    entries: list[dict[str, Any]] = []
    if walkthrough.has_input:
        entries.append({"constants": walkthrough.constants.model_dump(exclude_defaults=True)})
    with_input = {_key_of(step) for step in walkthrough.steps if step.recorded}
    for step in walkthrough.steps:
        steps.append(step.but(text=str(len(entries) + 1)) if step.clip else step)
        if step.clip:
            entries.append({"name": steps[-1].text, **step.clip.model_dump()})
        elif step.recorded:
            recorded = step.recorded.model_dump(exclude_defaults=True)
            entries.append({"step": _key_of(step), "recorded": recorded})
        elif _key_of(step) in with_input:
            # Without an entry, this written step could get the input of an equal recorded step.
            entries.append({"step": _key_of(step)})
    text = text_of(walkthrough.but(steps=steps), remark)
    return {clips_of(path): "".join(map(_as_a_line, entries)) or None, path: text}


def rewrite(path: Path, followed: Sequence[Step], healed: Mapping[int, Step]) -> int:
    """Writes healed steps into a walkthrough's file, and returns how many. All other bytes stay.

    `followed` are the steps as they were loaded, and `healed` is keyed by their line numbers. The
    file may have been edited since, so each step is looked for again, and left if it has changed.
    """
    found: list[Step] = []

    def change(text: str) -> str:
        pieces = re.split(r"(\r\n|\r|\n)", text)
        lines = pieces[::2]
        steps = parse(enumerate(lines, start=1), path).steps
        before, now = ([line_of(step) for step in it] for it in (followed, steps))
        for old, new, size in SequenceMatcher(None, before, now, False).get_matching_blocks():
            for was, step in zip(followed[old : old + size], steps[new:], strict=False):
                found.extend([was] * (was.line in healed))
                for number, written in _changed_lines(step, healed.get(was.line, step)):
                    line = lines[number - 1]
                    indent, comment = line[: len(line) - len(line.lstrip())], Words(line).comment
                    lines[number - 1] = f"{indent}{written}{f'  {comment}' * bool(comment)}"
        pieces[::2] = lines
        return "".join(pieces)

    edit_file(path, change)
    keys = {
        (_key_of(it), it.recorded.parts[0].frame): _key_of(healed[it.line])
        for it in found
        if it.recorded
    }
    if keys:
        edit_file(clips_of(path), partial(_with_new_keys, keys))
    return len(found)


def _changed_lines(step: Step, healed: Step) -> list[tuple[int, str]]:
    """Returns the numbers and new texts of the lines that change. A repeat may have several."""
    if not step.body or step.body[0].line == step.line:
        return [(step.line, line_of(healed))] * (line_of(healed) != line_of(step))
    pairs = zip(step.body, healed.body, strict=True)
    lines = [line for pair in pairs for line in _changed_lines(*pair)]
    until = line_of(healed).removeprefix(f"repeat {' then '.join(map(line_of, healed.body))} ")
    return lines + [(step.line, until)] * (healed.checks != step.checks)


def clips_of(path: Path) -> Path:
    """Returns the path of the file with a walkthrough's recorded input."""
    return path.with_suffix(_CLIPS_SUFFIX)


def _key_of(step: Step) -> str:
    """Returns the text that links a step to its recorded input, wherever its line is moved."""
    # Only its hint tells one `any KIND` from another.
    return counted_action_of(step, hints=step.target is not None and not step.target.name)


def _with_their_input(steps: Sequence[Step], entries: Sequence[_Entry]) -> tuple[Step, ...]:
    """Gives each step its recorded input. Equal lines are told apart by their neighbours."""
    recorded = [it for it in entries if it.step]
    keys = {n: _key_of(step) for n, step in enumerate(steps) if step.verb is not Verb.MILESTONE}
    # The input files of earlier releases have no hints in their keys.
    stored = {it.step for it in recorded}
    keys = {n: key if key in stored else counted_action_of(steps[n]) for n, key in keys.items()}
    places, matched = list(keys), dict[int, int]()
    now, before = list(keys.values()), [it.step for it in recorded]
    blocks: Sequence[tuple[int, int, int]] = [(0, 0, len(now))]
    if now != before:
        blocks = SequenceMatcher(None, now, before).get_matching_blocks()
    for new, old, size in blocks:
        matched |= {places[new + n]: old + n for n in range(size)}
    spare = defaultdict[str, list[int]](list)
    for index in sorted({*range(len(recorded))} - {*matched.values()}):
        spare[recorded[index].step].append(index)
    clips = {it.name: it for it in entries if it.inputs is not None}
    given = list(steps)
    for place, key in keys.items():
        if place in matched or spare[key]:
            index = matched[place] if place in matched else spare[key].pop(0)
            given[place] = steps[place].but(recorded=recorded[index].recorded)
        elif steps[place].verb is Verb.CLIP and (kept := clips.get(steps[place].text)):
            inputs = (it.model_dump(mode="json", exclude_unset=True) for it in kept.inputs or ())
            given[place] = steps[place].but(clip=Clip(frames=kept.frames, inputs=tuple(inputs)))
    return tuple(given)


def _with_new_keys(keys: Mapping[tuple[str, int], str], text: str) -> str:
    lines = text.splitlines(keepends=True)
    for number, line in enumerate(lines):
        entry = json.loads(line) if line.strip() else {}
        frame = entry["recorded"]["parts"][0]["frame"] if "recorded" in entry else None
        if frame is not None and (key := keys.get((entry["step"], frame))):
            lines[number] = _as_a_line(entry | {"step": key})
    return "".join(lines)


def _as_a_line(entry: dict[str, Any]) -> str:
    return json.dumps({"format": FORMAT} | entry, separators=(",", ":")) + "\n"


def _entries_of(path: Path) -> list[_Entry]:
    file, entries = clips_of(path), []
    lines = _text_in(file, _LARGEST_INPUT).split("\n") if file.exists() else ()
    for number, line in enumerate(lines, start=1):
        try:
            entries += [_Entry.model_validate_json(line)] if line.strip() else []
        except ValidationError:
            raise SetupError(
                f"{file}:{number}: this line is damaged, or of a later release. Restore the file, "
                "or record again."
            ) from None
    return entries


def _text_in(path: Path, largest: int) -> str:
    try:
        if path.stat().st_size > largest:
            raise SetupError(f"{path} is over {largest // 10**6} MB. Split it into shorter ones.")
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise SetupError(f"Cannot read {path}. Save it as UTF-8.") from None
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from None
