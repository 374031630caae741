"""A walkthrough on disk: its text, and beside it the input of its recorded steps."""

import glob
import json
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
from pytest_playtest.walkthroughs.reading import read_setting, read_step
from pytest_playtest.walkthroughs.words import Mistake, Words
from pytest_playtest.walkthroughs.writing import FORMAT, OPENING, action_of, line_of, text_of

SUFFIX = ".walkthrough"
_CLIPS_SUFFIX = ".clips.jsonl"
_LARGEST_TEXT = 1_000_000
_LARGEST_INPUT = 200_000_000


class _Entry(Frozen):
    """One line of the file of input: a clip, a recorded step or what holds for all steps."""

    format: int = Field(le=FORMAT)
    name: str = ""
    frames: NonNegativeInt = 0
    inputs: tuple[Line, ...] | None = None
    step: str = ""
    """The line that `recorded` belongs to, less its checks."""
    recorded: Recorded | None = None
    constants: Constants | None = None


def load(path: Path) -> Walkthrough:
    """Read a walkthrough. A mistake is named with its line."""
    walkthrough, entries = (
        _parse(_text_in(path, _LARGEST_TEXT).split("\n"), path),
        _entries_of(path),
    )
    steps = _with_their_input(walkthrough.steps, entries)
    if lost := next(
        (it for it in steps if it.verb is Verb.CLIP and not (it.clip or it.recorded)), None
    ):
        raise SetupError(
            f"{path}:{lost.line}: {clips_of(path).name} has no such clip. Restore it, or record "
            f"again.\n    {line_of(lost)}"
        )
    known = next((it.constants for it in entries if it.constants), Constants())
    old_dice = walkthrough.old_dice or known.old_dice
    return walkthrough.but(steps=steps, constants=known, old_dice=old_dice)


def _parse(lines: list[str], path: Path) -> Walkthrough:
    fields: dict[str, Any] = {}
    steps: list[Step] = []
    milestones: dict[str, int] = {}
    for number, line in enumerate(lines, start=1):
        try:
            words = Words(line)
            if words and not fields:
                fields["old_dice"] = _read_opening(words) == 1
            elif setting := read_setting(words):
                fields |= setting
                if words:
                    raise words.mistake("the end of the line")
            elif words:
                steps.append(step := read_step(words).but(line=number))
                first = (
                    milestones.setdefault(step.text, number)
                    if step.verb is Verb.MILESTONE
                    else number
                )
                if first != number:
                    raise Mistake(f"line {first} has this milestone already. Rename one of them")
        except Mistake as mistake:
            told = f"{path}:{number}: {str(mistake).removesuffix('.')}"
            raise SetupError(f"{told}{'.' * (told[-1] != '?')}\n    {one_line(line)}") from None
    if not fields:
        raise SetupError(f"{path} is empty. Make a walkthrough with `playtest record`.")
    return Walkthrough(steps=tuple(steps), **fields)


def save(path: Path, walkthrough: Walkthrough) -> None:
    """Write a walkthrough that does not exist yet."""
    write_files(contents(path, walkthrough))


def contents(path: Path, walkthrough: Walkthrough, remark: str = "") -> dict[Path, str | None]:
    """The text of a walkthrough's two files. That of its input is None if it has none."""
    steps: list[Step] = []
    entries: list[dict[str, Any]] = []
    if walkthrough.has_input:
        entries.append({"constants": walkthrough.constants.model_dump(exclude_defaults=True)})
    for step in walkthrough.steps:
        steps.append(step.but(text=str(len(entries) + 1)) if step.clip else step)
        if step.clip:
            entries.append({"name": steps[-1].text, **step.clip.model_dump()})
        elif step.recorded:
            recorded = step.recorded.model_dump(exclude_defaults=True)
            entries.append({"step": _key_of(step), "recorded": recorded})
    text = text_of(walkthrough.but(steps=steps), remark)
    return {clips_of(path): "".join(map(_as_a_line, entries)) or None, path: text}


def rewrite(path: Path, followed: Sequence[Step], healed: Mapping[int, Step]) -> int:
    """Put healed steps in a walkthrough's file, and return how many. All other bytes stay.

    `followed` are the steps as they were loaded, and `healed` goes by their lines. The file may
    have been edited since, so each step is looked for again, and left alone if it has changed.
    """
    found: dict[int, Step] = {}

    def change(text: str) -> str:
        pieces = re.split(r"(\r\n|\r|\n)", text)
        lines = pieces[::2]
        steps = _parse(lines, path).steps
        before, now = ([line_of(step) for step in it] for it in (followed, steps))
        for old, new, size in SequenceMatcher(None, before, now, False).get_matching_blocks():
            pairs = zip(followed[old : old + size], steps[new:], strict=False)
            found.update({step.line: healed[was.line] for was, step in pairs if was.line in healed})
        for number, step in found.items():
            line = lines[number - 1]
            indent, comment = line[: len(line) - len(line.lstrip())], Words(line).comment
            lines[number - 1] = f"{indent}{line_of(step)}{f'  {comment}' * bool(comment)}"
        pieces[::2] = lines
        return "".join(pieces)

    edit_file(path, change)
    renamed = {id(step.recorded): _key_of(step) for step in found.values() if step.recorded}
    if renamed:
        keys = iter([renamed.get(id(it.recorded), "") for it in followed if it.recorded])
        olds = [(_key_of(it), it.recorded.parts[0].frame) for it in followed if it.recorded]
        edit_file(clips_of(path), partial(_with_new_keys, dict(zip(olds, keys, strict=True))))
    return len(found)


def as_a_pattern(name: str) -> str:
    """A name that matches only itself among files."""
    return glob.escape(re.sub(r"[/\\\0]", "_", name))


def clips_of(path: Path) -> Path:
    """The file with the input of a walkthrough's steps."""
    return path.with_suffix(_CLIPS_SUFFIX)


def _read_opening(words: Words) -> float:
    if not words.take(OPENING):
        raise Mistake(f'a walkthrough begins with the line "{OPENING} {FORMAT}"')
    if (version := words.number(least=1)) > FORMAT:
        raise Mistake(
            f"it is in format {version:g}, and this release reads up to format {FORMAT}. "
            "Upgrade pytest-playtest"
        )
    return version


def _key_of(step: Step) -> str:
    """A step keeps its input while this stays the same, wherever its line is moved."""
    return action_of(step) + f" {step.times} times" * (step.times > 1)


def _with_their_input(steps: Sequence[Step], entries: Sequence[_Entry]) -> tuple[Step, ...]:
    """Of several lines that are alike, each gets the input of the one with the same neighbours."""
    recorded = [it for it in entries if it.recorded]
    keys = {n: _key_of(step) for n, step in enumerate(steps) if step.verb is not Verb.MILESTONE}
    places, matched = list(keys), dict[int, int]()
    now, before = list(keys.values()), [it.step for it in recorded]
    blocks = (
        [(0, 0, len(now))]
        if now == before
        else SequenceMatcher(None, now, before).get_matching_blocks()
    )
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
            inputs = (
                each.model_dump(mode="json", exclude_unset=True) for each in kept.inputs or ()
            )
            given[place] = steps[place].but(clip=Clip(frames=kept.frames, inputs=tuple(inputs)))
    return tuple(given)


def _with_new_keys(keys: Mapping[tuple[str, int], str], text: str) -> str:
    lines = text.splitlines(keepends=True)
    for number, line in enumerate(lines):
        entry = json.loads(line) if line.strip() else {}
        if "recorded" in entry and (
            key := keys.get((entry["step"], entry["recorded"]["parts"][0]["frame"]))
        ):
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
