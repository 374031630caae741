"""The words of a walkthrough's lines: how names and values are quoted, and how they are read."""

import json
import re
from collections.abc import Iterable
from typing import Any

from pytest_playtest.core.observation import Position
from pytest_playtest.core.text import terminal_safe

# The groups are: a comment, quoted text, punctuation, a number or word, and an unclosed quote.
_TOKEN = re.compile(
    r"""(\#.*)
    |("(?:[^"\\]|\\.)*"|'[^']*'(?!\w))
    |(=>|>=|<=|[(),;=])
    |(\d+(?:\.\d+)?(?=s\b)|(?:\[[^\]\s"]*\]|(?![<>]=)[^\s"(),;=])+)
    |(")""",
    re.VERBOSE,
)
_NUMBER = re.compile(r"-?\d+(\.\d+)?(e[-+]?\d+)?", re.ASCII)
_BARE = re.compile(r"(?!\d+s\b)[\w$/][\w$/.:\[\]-]*")
_RESERVED = re.compile(
    "a|and|any|area|at|falls|from|held|in|into|is|it|of|on|onto|play|rises|scene|shows|the|times"
    "|while|with|within"
)
_CURLY_QUOTES = str.maketrans("\u201c\u201d\u2018\u2019", "\"\"''")
_LARGEST = 1e9
_LONGEST_LINE = 4000


class LineError(Exception):
    """A line of a walkthrough is wrong. The message says what was expected."""


def quoted(text: str) -> str:
    """Returns text as a JSON string, with anything that would control a terminal escaped."""
    written = json.dumps(text, ensure_ascii=False)
    return written if terminal_safe(written) == written else json.dumps(text)


def word(text: str) -> str:
    """Returns a name, in quotes only if it needs them."""
    is_bare = _BARE.fullmatch(text) and not (_RESERVED.fullmatch(text) or _NUMBER.fullmatch(text))
    return text if is_bare else quoted(text)


def numbers(values: Iterable[float]) -> str:
    """Returns numbers as they are written, such as "120, 34.5"."""
    return ", ".join(f"{round(value, 2) + 0:.10g}" for value in values)


def literal(value: Any) -> str:
    """Returns a variable's value as it is written in a check."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return quoted(value) if isinstance(value, str) else json.dumps(value)


class Words:
    """The words of one line, which a parser consumes from left to right."""

    def __init__(self, line: str) -> None:
        self.comment = ""
        self._left: list[str] = []
        if len(line) > _LONGEST_LINE:
            raise LineError(f"a line can have {_LONGEST_LINE} characters at most")
        line = line if '"' in line else line.translate(_CURLY_QUOTES)
        for comment, *kinds, stray in _TOKEN.findall(line):
            if stray:
                raise LineError("a quote is opened and not closed")
            self.comment = comment or self.comment
            for token in filter(None, kinds):
                is_in_single_quotes = len(token) > 1 and token[0] == token[-1] == "'"
                self._left.append(json.dumps(token[1:-1]) if is_in_single_quotes else token)

    def __bool__(self) -> bool:
        return bool(self._left)

    def sees(self, phrase: str, ahead: int = 0) -> bool:
        """Returns whether these words come next, after skipping `ahead` words."""
        wanted = phrase.split()
        return [each.lower() for each in self._left[ahead : ahead + len(wanted)]] == wanted

    def is_only(self, word: str) -> bool:
        """Returns whether this word is all that is left."""
        return self.sees(word) and len(self._left) == 1

    def take(self, phrase: str) -> bool:
        """Consumes these words if they come next, and returns whether they did."""
        if found := self.sees(phrase):
            del self._left[: len(phrase.split())]
        return found

    def need(self, phrase: str) -> None:
        """Consumes these words, which must come next."""
        if not self.take(phrase):
            raise self.mistake(f'"{phrase}"')

    def sees_a_number(self) -> bool:
        """Returns whether a number comes next."""
        return bool(_NUMBER.fullmatch(self.first()))

    def number(self, least: float = -_LARGEST) -> float:
        """Reads a number."""
        if not (self.sees_a_number() and least <= float(self._left[0]) <= _LARGEST):
            raise self.mistake("a number" + f" of {least:g} or more" * (least > -_LARGEST))
        return float(self._left.pop(0))

    def count(self) -> int:
        """Reads a whole number of 1 or more."""
        return int(self.number(least=1))

    def position(self) -> Position:
        """Reads two or three numbers, with commas between them."""
        values = [self.number()]
        while len(values) < 3 and self.take(","):
            values.append(self.number())
        if len(values) < 2:
            raise self.mistake('a place such as "120, 80"')
        return tuple(values)

    def name(self, what: str) -> str:
        """Reads a word, or text in quotes. `what` describes it in the error message."""
        if not self._left or self._left[0] in ("(", ")", ",", ";", "=>", "="):
            raise self.mistake(what)
        return str(self.value()) if self._left[0].startswith('"') else self._left.pop(0)

    def value(self) -> Any:
        """Reads a number, true, false, null, or text in quotes."""
        try:
            text = self._left[0]
            text = text.lower() if text in ("True", "False") else text
            value = json.loads(text, strict=False, parse_constant=int)
        except (IndexError, ValueError):
            value = []
        if isinstance(value, list | dict):
            raise self.mistake('a number, true, false, null or "text in quotes"')
        del self._left[0]
        return value

    def mistake(self, expected: str) -> LineError:
        """Returns the error that says what was expected, and what comes next instead."""
        found = f"found {self._left[0]}" if self._left else "the line ends"
        return LineError(f"expected {expected}, but {found}")

    def first(self) -> str:
        """Returns the next word as it is written, without consuming it."""
        return self._left[0] if self._left else ""
