"""The kept lines of a session, as a walkthrough that is on disk after every one of them."""

import os
from contextlib import suppress
from pathlib import Path

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.user_files import write_files
from pytest_playtest.model.steps import Step, Verb, Walkthrough
from pytest_playtest.walkthroughs import files
from pytest_playtest.walkthroughs.parsing import parse
from pytest_playtest.walkthroughs.writing import FORMAT, OPENING, text_of


def own_lines(file: Path) -> Walkthrough:
    """A file's steps with their input. An include stays one line, and names a whole path."""
    whole = files.load(file)
    own = _parsed(file.read_text("utf-8-sig"), file)
    with_input = {it.line: it for it in whole.steps if not it.file}
    steps = tuple(with_input.get(it.line, it) for it in own.steps)
    return own.but(steps=steps, constants=whole.constants, stuck_at=None)


def new_lines(text: str, folder: Path) -> Walkthrough:
    """What a command gives. An include is looked for in `folder`."""
    try:
        files.read_script(text, folder / "do", 0)
    except SetupError as error:
        raise SetupError(str(error).removeprefix(f"{folder / 'do'}: ")) from None
    return _parsed(f"{OPENING} {FORMAT}\n{text}", folder / "do", is_numbered=False)


def write(file: Path, lines: Walkthrough, *, with_input: bool = True) -> None:
    """The input is large, and need not be written again when a written line is added."""
    contents = files.contents(file, lines) if with_input else {file: text_of(lines)}
    write_files(contents, force=True)


def size_of(line: Step) -> int:
    """How many steps it stands for."""
    is_an_include = line.verb is Verb.INCLUDE
    return len(files.load(Path(line.text + files.SUFFIX)).steps) if is_an_include else 1


def seen_from(folder: Path, lines: Walkthrough) -> Walkthrough:
    """As they are written in that folder, with each include named by the way from there."""

    def moved(line: Step) -> Step:
        with suppress(ValueError):  # It may be on another drive.
            return line.but(text=Path(os.path.relpath(line.text, folder)).as_posix())
        return line

    return lines.but(
        steps=tuple(moved(it) if it.verb is Verb.INCLUDE else it for it in lines.steps)
    )


def _parsed(text: str, file: Path, *, is_numbered: bool = True) -> Walkthrough:
    def anchored(line: Step) -> Step:
        path = file.parent / line.text.replace("\\", "/").removesuffix(files.SUFFIX)
        return line.but(text=path.resolve().as_posix())

    numbered = enumerate(text.split("\n"), start=1)
    lines = parse(((number * is_numbered, it) for number, it in numbered), file)
    steps = (anchored(it) if it.verb is Verb.INCLUDE else it for it in lines.steps)
    return lines.but(steps=tuple(steps))
