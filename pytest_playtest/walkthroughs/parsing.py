"""The lines of one file as a walkthrough, with no input and nothing included yet."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.text import one_line
from pytest_playtest.model.steps import Step, Walkthrough
from pytest_playtest.walkthroughs.reading import read_repeated, read_setting, read_step, read_until
from pytest_playtest.walkthroughs.words import Mistake, Words
from pytest_playtest.walkthroughs.writing import FORMAT, OPENING, line_of


def parse(lines: Iterable[tuple[int, str]], path: Path) -> Walkthrough:
    """Each line comes with its number. A repeat of several lines gets that of its "until"."""
    fields: dict[str, Any] = {}
    steps: list[Step] = []
    body: list[Step] = []
    opened: int | None = None
    for number, line in lines:
        with at_line(path, number, line):
            if not (words := Words(line)):
                continue
            if not fields:
                fields["old_dice"] = _read_opening(words) == 1
            elif setting := read_setting(words):
                fields |= setting
                if words:
                    raise words.mistake("the end of the line")
            elif opened is not None and words.sees("until"):
                steps.append(read_until(words, body).but(line=number))
                opened, body = None, []
            elif opened is not None:
                body.append(read_repeated(words).but(line=number))
            elif words.is_only("repeat") or words.is_only("repeat:"):
                opened = number
            else:
                step = read_step(words)
                steps.append(
                    step.but(line=number, body=tuple(it.but(line=number) for it in step.body))
                )
    if opened is not None:
        with at_line(path, opened, "repeat"):
            raise Mistake('this repeat has no end. Put a line such as "until scene cave" after it')
    if not fields:
        raise SetupError(f"{path} is empty. Make a walkthrough with `playtest record`.")
    return Walkthrough(steps=tuple(steps), **fields)


@contextmanager
def at_line(path: Path, number: int, line: str | Step) -> Iterator[None]:
    """Turn a Mistake into the error that a user sees, which names the line and shows it."""
    try:
        yield
    except Mistake as mistake:
        told = f"{path}{f':{number}' * bool(number)}: {str(mistake).removesuffix('.')}"
        shown = one_line(line if isinstance(line, str) else line_of(line))
        raise SetupError(f"{told}{'.' * (told[-1] != '?')}\n    {shown}") from None


def _read_opening(words: Words) -> float:
    if not words.take(OPENING):
        raise Mistake(f'a walkthrough begins with the line "{OPENING} {FORMAT}"')
    if (version := words.number(least=1)) > FORMAT:
        raise Mistake(
            f"it is in format {version:g}, and this release reads up to format {FORMAT}. "
            "Upgrade pytest-playtest"
        )
    return version
