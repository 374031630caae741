"""Rewrites calls in GDScript so that they go to a script of the hooks.

Every change stays within its line, so the engine's errors keep their line numbers. Strings and
comments are never changed.
"""

import json
import re
import zlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pytest_playtest.core.assets import hooks_folder

SUFFIXES = (".gd", ".tscn", ".tres")
"""The suffixes of the files that can contain a script as text."""

_QUOTES = ('"""', "'''", '"', "'")
_NOT_CODE = re.compile(
    "|".join([r"#[^\n]*", *(rf"{q}(?:\\.|[^\\])*?{q}" for q in _QUOTES)]), re.DOTALL
)
_BUILT_IN_SCRIPT = re.compile(r'(?<=^script/source = ")(?:\\.|[^"\\])*', re.MULTILINE | re.DOTALL)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_KEYWORDS = frozenset(
    ("if", "elif", "else", "while", "for", "in", "match", "when", "return", "await", "not", "and",
     "or", "is", "as")
)  # fmt: skip
_BLANK = " \t\r\n\\"
_NODE_PATH = re.compile(r'\$[\w/%]+$|[$%^&]?"[^"]*"$')
_UNIQUE_NAME = re.compile(r"(\w*|\S)[ \t]*(%\w[\w/%]*)$")
_LONGEST_NAME = 300
_CALLED = re.compile(r"\w+(?=\s*\()")
_NO_SIDE_EFFECT = re.compile(r"_?(?:is|has|can)(?:_\w+)?|size|len|length|typeof|str|int|float|abs")


class Edit(NamedTuple):
    """Text to insert before and after a span of a script."""

    start: int
    end: int
    before: str
    after: str = ""
    replaces: bool = False
    """Whether the span itself is removed."""


@dataclass(frozen=True)
class Redirect:
    """A set of engine calls, and the script of the hooks that receives them instead."""

    script: str
    """The script's path, relative to the hooks' folder."""
    names: tuple[str, ...]

    def edits(self, code: str, file: str, declared: Collection[str]) -> Iterator[Edit]:
        """Yield the changes to `code`. `declared` are the names of the game's own functions."""
        raise NotImplementedError

    @property
    def _target(self) -> str:
        path = (hooks_folder() / self.script).as_posix()
        return f"preload({json.dumps(path, ensure_ascii=False)})"

    @property
    def _any_name(self) -> str:
        return f"(?P<name>{'|'.join(self.names)})"


@dataclass(frozen=True)
class Members(Redirect):
    """Redirects members of a singleton, such as `Time`, to static members of the same names."""

    owner: str

    def edits(self, code: str, file: str, declared: Collection[str]) -> Iterator[Edit]:
        """`Time.get_ticks_msec()` becomes `script.get_ticks_msec()`."""
        for found in re.finditer(rf"(?<![\w.]){self.owner}(?=\s*\.\s*{self._any_name}\b)", code):
            yield Edit(*found.span(), self._target, replaces=True)


class Functions(Redirect):
    """Redirects global functions to static functions of the same names."""

    def edits(self, code: str, file: str, declared: Collection[str]) -> Iterator[Edit]:
        """`seed(1)` becomes `script.seed(1)`."""
        for found, dot in _calls(rf"{self._any_name}\s*\(", code):
            if dot is None:
                yield Edit(*found.span(), f"{self._target}.")


@dataclass(frozen=True)
class Instances(Redirect):
    """Passes each new instance of some engine classes through a static function of the script."""

    function: str

    def edits(self, code: str, file: str, declared: Collection[str]) -> Iterator[Edit]:
        """`Thread.new()` becomes `script.function(Thread.new(), id of the file)`."""
        opening, closing = f"{self._target}.{self.function}(", f", {_id_of(file)})"
        for found in re.finditer(rf"(?<![\w.]){self._any_name}\.new\(\s*\)", code):
            yield Edit(*found.span(), opening, closing)
        if re.search(rf"(?m)^\W?(?:class_name \w+ +)?extends +{self._any_name}\b", code):
            last_line = f"\nvar playtest_self: Object = {opening}self{closing}\n"
            yield Edit(len(code), len(code), last_line)


@dataclass(frozen=True)
class Methods(Redirect):
    """Redirects methods of engine objects to the wrapper that the script's `on` returns."""

    engine_receiver: str
    """A pattern for receivers that are redirected even if the game declares such a function."""
    has_arguments: bool = False
    is_also_global: bool = False
    of_class: str = ""
    """A variable that the same file declares with this class counts as such a receiver too."""

    def edits(self, code: str, file: str, declared: Collection[str]) -> Iterator[Edit]:
        """`node.warp_mouse(to)` becomes `script.on(node, id of the file).warp_mouse(to)`."""
        opening, closing = f"{self._target}.on(", f", {_id_of(file)})"
        arguments = r"\s*\(" if self.has_arguments else r"\s*\(\s*\)"
        for found, dot in _calls(self._any_name + arguments, code):
            is_ambiguous = found["name"] in declared
            if dot is None:
                if not (is_ambiguous or self.is_also_global):
                    yield Edit(*found.span("name"), f"{opening}self{closing}.")
                continue
            start, end = _start_of_receiver(code, dot), _skip_blanks(code, dot)
            receiver = code[start:end]
            declaration = rf"\bvar +{re.escape(receiver)}\b[^\n]*\b{self.of_class}\b"
            is_engine = re.search(self.engine_receiver, receiver, re.IGNORECASE) or (
                self.of_class and is_ambiguous and re.search(declaration, code)
            )
            if receiver not in ("", "super") and (is_engine or not is_ambiguous):
                yield Edit(start, end, opening, closing)


@dataclass(frozen=True)
class FirstArguments(Redirect):
    """Passes the path argument of some methods through a static function of the script."""

    receiver: str
    """A pattern for the end of the expression that the method is called on."""
    function: str

    def edits(self, code: str, file: str, declared: Collection[str]) -> Iterator[Edit]:
        """`FileAccess.open(path, mode)` becomes `FileAccess.open(script.function(path), mode)`."""
        # An array, a dictionary or a lambda is not a path, and wrapping it would lose its type.
        call = rf"{self.receiver}\s*\.\s*{self._any_name}\s*\(\s*(?=[^\s)\[{{])(?!func\b)"
        for found in re.finditer(call, code):
            end = _skip_blanks(code, _next_at_this_depth(code, found.end(), ",)"))
            yield Edit(found.end(), end, f"{self._target}.{self.function}(", ")")


class Assertions(Redirect):
    """Removes assertions, since a release build evaluates neither condition nor message."""

    def edits(self, code: str, file: str, declared: Collection[str]) -> Iterator[Edit]:
        """`assert(take(key), "full")` becomes `script.skip_assert("take()")`."""
        for found, dot in _calls(rf"{self._any_name}\s*\(", code):
            if dot is not None:
                continue
            condition = code[found.end() : _next_at_this_depth(code, found.end(), ",)")]
            words = (it for it in _CALLED.findall(condition) if not _NO_SIDE_EFFECT.fullmatch(it))
            skipped = ", ".join(f"{it}()" for it in words if it not in _KEYWORDS)
            end = min(_next_at_this_depth(code, found.end(), ")") + 1, len(code))
            lines = "\n" * code.count("\n", found.start(), end)
            call = f'{self._target}.skip_assert("{skipped}"{lines})'
            yield Edit(found.start(), end, call, replaces=True)


def code_of(source: str) -> str:
    """Return a script of the same length, with comments and string contents blanked out."""

    def blank(found: re.Match[str]) -> str:
        spaces = re.sub(r"[^\n]", " ", found[0])
        return spaces if found[0][0] == "#" else f'"{spaces[2:]}"'

    return _NOT_CODE.sub(blank, source)


def lines_with(pattern: re.Pattern[str], text: str, file: str) -> Iterator[tuple[int, str]]:
    """Yield the number and code of each line of a script or scene that matches a pattern.

    An addon's tool scripts are skipped, since nearly all of them serve the editor alone.
    """
    built_in = ((it.start(), _unescaped(it[0])) for it in _BUILT_IN_SCRIPT.finditer(text))
    for start, source in built_in if file.endswith((".tscn", ".tres")) else [(0, text)]:
        if pattern.search(source) and not ("addons/" in file and "@tool" in source):
            first = text.count("\n", 0, start) + 1
            lines = enumerate(code_of(source).split("\n"), first)
            yield from ((number, line) for number, line in lines if pattern.search(line))


def rewrite(text: str, file: str, redirects: Sequence[Redirect], declared: Collection[str]) -> str:
    """Return the text of a script, scene or resource, with its calls redirected."""

    def rewritten(source: str) -> str:
        code = code_of(source)
        needed = (it for it in redirects if any(name in code for name in it.names))
        return _apply(source, [edit for it in needed for edit in it.edits(code, file, declared)])

    if file.endswith(".gd"):
        return rewritten(text)
    return _BUILT_IN_SCRIPT.sub(lambda found: _escaped(rewritten(_unescaped(found[0]))), text)


def _escaped(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"')


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), text, flags=re.DOTALL)


def _id_of(file: str) -> int:
    return zlib.crc32(file.encode(errors="replace"))


def _apply(source: str, edits: list[Edit]) -> str:
    letters = [*source, ""]
    # The shortest edit comes first, so that a call's edit encloses the edits in its receiver.
    for edit in sorted(edits, key=lambda it: it.end - it.start):
        if edit.replaces:
            letters[edit.start : edit.end] = [""] * (edit.end - edit.start)
        # A keyword may stand right before a bracket, as in `return(a)`.
        gap = " " * source[edit.start - 1 : edit.start].isalpha() * (edit.start < edit.end)
        letters[edit.start] = gap + edit.before + letters[edit.start]
        letters[edit.end - 1] += edit.after
    return "".join(letters)


def _calls(pattern: str, code: str) -> Iterator[tuple[re.Match[str], int | None]]:
    """Yield each matching call, with the index of the dot before it if it is a method call."""
    for found in re.finditer(rf"\b{pattern}", code):
        before = _skip_blanks(code, found.start())
        if not re.search(r"\b(?:func|signal)$", code[max(before - 7, 0) : before]):
            yield found, before - 1 if _is_member_dot(code, before - 1) else None


def _start_of_receiver(code: str, dot: int) -> int:
    """Return where the expression before a dot begins, such as `$Level/Camera.get_viewport()`."""
    start = _skip_blanks(code, dot)
    while code[start - 1 : start] in (")", "]"):
        start = _opening_bracket(code, start - 1)
    before = code[max(start - _LONGEST_NAME, 0) : start]
    if path := _NODE_PATH.search(before):
        return start - len(path[0])
    # A percent sign begins a unique node name, unless it follows a value and so is an operator.
    unique = _UNIQUE_NAME.search(before)
    if unique and (unique[1] in _KEYWORDS or not re.match(r'[\w)\]"]', unique[1])):
        return start - len(unique[2])
    word = re.split(r"\W", before)[-1]
    if word in _KEYWORDS:
        return start
    start -= len(word)
    earlier = _skip_blanks(code, start) - 1
    return _start_of_receiver(code, earlier) if word and _is_member_dot(code, earlier) else start


def _is_member_dot(code: str, index: int) -> bool:
    """Return whether a dot is at `index`, other than the end of a number such as `1.`."""
    is_a_number = re.search(r"(?<![\w.])\d+$", code[max(index - _LONGEST_NAME, 0) : index])
    return code[index : index + 1] == "." and not is_a_number


def _opening_bracket(code: str, closing: int) -> int:
    depth = 0
    for index in range(closing, 0, -1):
        depth += (code[index] in ")]}") - (code[index] in "([{")
        if depth == 0:
            return index
    return 0


def _next_at_this_depth(code: str, start: int, stops: str) -> int:
    """Return the index of the next of `stops`, outside any brackets that open after `start`."""
    depth = 0
    for index in range(start, len(code)):
        if depth == 0 and code[index] in stops:
            return index
        depth += (code[index] in "([{") - (code[index] in ")]}")
    return len(code)


def _skip_blanks(code: str, index: int) -> int:
    """Return where the white space before `index` begins."""
    while index > 0 and code[index - 1] in _BLANK:
        index -= 1
    return index
