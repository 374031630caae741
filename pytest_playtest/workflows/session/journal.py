"""Reads and writes a session's journal: a walkthrough file of the lines that have passed."""

import os
from contextlib import suppress
from pathlib import Path

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.user_files import write_files
from pytest_playtest.model.steps import Step, Verb, Walkthrough
from pytest_playtest.walkthroughs import files
from pytest_playtest.walkthroughs.formatter import FORMAT, OPENING, text_of
from pytest_playtest.walkthroughs.parser import parse


def own_lines(file: Path) -> Walkthrough:
    """Read a file's steps and their input. An include stays one line, with an absolute path."""
    whole = files.load(file)
    own = _parsed(file.read_text("utf-8-sig"), file)
    with_input = {it.line: it for it in whole.steps if not it.file}
    steps = tuple(with_input.get(it.line, it) for it in own.steps)
    return own.but(steps=steps, constants=whole.constants, stuck_at=None)


def new_lines(text: str, folder: Path) -> Walkthrough:
    """Parse the lines given to `do`. An included file is looked for in `folder`."""
    try:
        files.read_script(text, folder / "do", 0)
    except SetupError as error:
        raise SetupError(str(error).removeprefix(f"{folder / 'do'}: ")) from None
    return _parsed(f"{OPENING} {FORMAT}\n{text}", folder / "do", is_numbered=False)


def write(file: Path, lines: Walkthrough, *, with_input: bool = True) -> None:
    """Write the journal. The recorded input is large, so leave it out when it has not changed."""
    contents = files.contents(file, lines) if with_input else {file: text_of(lines)}
    write_files(contents, force=True)


def size_of(line: Step) -> int:
    """Return how many steps a line stands for, which is more than one only for an include."""
    is_an_include = line.verb is Verb.INCLUDE
    return len(files.load(Path(line.text + files.SUFFIX)).steps) if is_an_include else 1


def relative_to(folder: Path, lines: Walkthrough) -> Walkthrough:
    """Return the lines with the path of each include made relative to `folder`."""

    def relative(line: Step) -> Step:
        with suppress(ValueError):  # There is no relative path to another drive.
            return line.but(text=Path(os.path.relpath(line.text, folder)).as_posix())
        return line

    return lines.but(
        steps=tuple(relative(it) if it.verb is Verb.INCLUDE else it for it in lines.steps)
    )


def _parsed(text: str, file: Path, *, is_numbered: bool = True) -> Walkthrough:
    def absolute(line: Step) -> Step:
        path = file.parent / line.text.replace("\\", "/").removesuffix(files.SUFFIX)
        return line.but(text=path.resolve().as_posix())

    numbered = enumerate(text.split("\n"), start=1)
    lines = parse(((number * is_numbered, it) for number, it in numbered), file)
    steps = (absolute(it) if it.verb is Verb.INCLUDE else it for it in lines.steps)
    return lines.but(steps=tuple(steps))
