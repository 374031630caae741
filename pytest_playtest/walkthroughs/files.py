"""A walkthrough on disk: its text, and beside it the raw input of its clips."""

import json
import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from pydantic import Field, NonNegativeInt, ValidationError

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.text import one_line
from pytest_playtest.core.user_files import edit_file, write_files
from pytest_playtest.engine.recording import Line
from pytest_playtest.walkthroughs.reading import read_setting, read_step
from pytest_playtest.walkthroughs.steps import Clip, Step, Verb, Walkthrough
from pytest_playtest.walkthroughs.words import Mistake, Words
from pytest_playtest.walkthroughs.writing import FORMAT, OPENING, line_of, text_of

SUFFIX = ".walkthrough"
_CLIPS_SUFFIX = ".clips.jsonl"


class _KeptClip(Frozen):
    format: int = Field(le=FORMAT)
    name: str
    frames: NonNegativeInt
    inputs: tuple[Line, ...]


def load(path: Path) -> Walkthrough:
    """Read a walkthrough. A mistake is named with its line."""
    return _parse(_text_in(path).split("\n"), path)


def _parse(lines: list[str], path: Path) -> Walkthrough:
    fields: dict[str, Any] = {}
    steps: list[Step] = []
    clips: dict[str, Clip] | None = None
    is_open = False
    for number, line in enumerate(lines, start=1):
        try:
            words = Words(line)
            if words and not is_open:
                is_open, fields["old_dice"] = True, _read_opening(words) == 1
            elif setting := read_setting(words):
                fields |= setting
                if words:
                    raise words.mistake("the end of the line")
            elif words:
                step = read_step(words).but(line=number)
                if step.verb is Verb.CLIP:
                    clips = _load_clips(path) if clips is None else clips
                steps.append(_checked(step, steps, clips or {}, path))
        except Mistake as mistake:
            told = f"{path}:{number}: {str(mistake).removesuffix('.')}"
            raise SetupError(f"{told}{'.' * (told[-1] != '?')}\n    {one_line(line)}") from None
    if not is_open:
        raise SetupError(f"{path} is empty. Make a walkthrough with `playtest record`.")
    return Walkthrough(steps=tuple(steps), **fields)


def save(path: Path, walkthrough: Walkthrough) -> None:
    """Write a walkthrough that does not exist yet."""
    write_files(contents(path, walkthrough))


def contents(path: Path, walkthrough: Walkthrough, remark: str = "") -> dict[Path, str | None]:
    """The text of a walkthrough's two files, with its clips numbered. None if it has no clips."""
    steps: list[Step] = []
    clips: list[str] = []
    for step in walkthrough.steps:
        name = str(len(clips) + 1)
        steps.append(step.but(text=name) if step.clip else step)
        if step.clip:
            kept = {"format": FORMAT, "name": name, **step.clip.model_dump()}
            clips.append(json.dumps(kept, separators=(",", ":")) + "\n")
    text = text_of(walkthrough.model_copy(update={"steps": steps}), remark)
    return {clips_of(path): "".join(clips) or None, path: text}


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
    return len(found)


def clips_of(path: Path) -> Path:
    """The file with a walkthrough's raw input."""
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


def _checked(step: Step, earlier: list[Step], clips: Mapping[str, Clip], path: Path) -> Step:
    if step.verb is Verb.MILESTONE:
        if twin := next(
            (it for it in earlier if (it.verb, it.text) == (step.verb, step.text)), None
        ):
            raise Mistake(f"line {twin.line} has this milestone already. Rename one of them")
    elif step.verb is Verb.CLIP:
        if step.text not in clips:
            raise Mistake(f"{clips_of(path).name} has no such clip. Restore it, or record again")
        return step.but(clip=clips[step.text])
    return step


def _load_clips(path: Path) -> dict[str, Clip]:
    file, clips = clips_of(path), {}
    for number, line in enumerate(_text_in(file).split("\n") if file.exists() else (), start=1):
        try:
            kept = _KeptClip.model_validate_json(line) if line.strip() else None
        except ValidationError:
            raise SetupError(
                f"{file}:{number}: this clip is damaged, or of a later release. Restore the file, "
                "or record again."
            ) from None
        if kept:
            inputs = (each.model_dump(mode="json", exclude_unset=True) for each in kept.inputs)
            clips[kept.name] = Clip(frames=kept.frames, inputs=tuple(inputs))
    return clips


def _text_in(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise SetupError(f"Cannot read {path}. Save it as UTF-8.") from None
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from None
