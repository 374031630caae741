"""Which lines of a game's dialogue files have been on screen.

Lines are matched by their words, so it works with any release of an addon. Two lines with the same
words count as one, and a line that is shown in another language is not recognised.
"""

import re
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path

from pytest_playtest.core.coverage import Lines, ScriptLine

_NOT_SPOKEN = {
    ".dialogue": re.compile(
        r"~|#|=>|(if|elif|while|match|when|do!?|set|import|using)\s|else\b|\$>"
    ),
    ".dtl": re.compile(
        r"#|\[\w+.*\]$|(if|elif|do|set|join|leave|update|label|jump)\s|else:|return$"
    ),
    ".ink": re.compile(
        r"=|~|//|->|<-|#|\}|\{[^}]*$|-\s.*:$|(VAR|CONST|LIST|INCLUDE|EXTERNAL|TODO)\b"
    ),
}
_OPENING = re.compile(r"^([-*+%|]\d*\s*)+(\(\w+\)\s*)?")
_SPEAKER = re.compile(r"""^("[^"]*"|[^:{\[]{1,40}?)(\s*\([^)]*\))?\s*(?<!\\):\s""")
_CLOSING = re.compile(r"\s*(=>|->|//|\|\s*\[|#\w).*$")
_FILLED_IN = re.compile(r"\{\{.*?\}\}|\{.*?\}|\[\[.*?\]\]|<[^<>]*/[^<>]*>")
_MARKUP = re.compile(r"\[[^\]]*\]")
_NO_LETTER = re.compile(r"[\W_]+")
# A short line, such as "No", must be all that a label shows.
_LONG = 12
_MOST_UNSEEN = 2000


def lines_covered(game: Path, shown: Collection[str]) -> Lines:
    """Of Dialogue Manager's, Dialogic's and ink's files."""
    written = _lines_of(game)
    if not written:
        return Lines(seen=len(shown))
    parts = (part for text in shown for part in (text, _SPEAKER.sub("", text), *text.split("\n")))
    texts = set(map(_letters, parts))
    whole = "\n".join(texts)
    unseen = [line for line, pieces in written if not _is_among(pieces, texts, whole)]
    seen = len(written) - len(unseen)
    return Lines(seen=seen, total=len(written), unseen=tuple(unseen[:_MOST_UNSEEN]))


def has_scripts(game: Path) -> bool:
    """Whether it has any such lines."""
    return game.is_dir() and bool(_lines_of(game))


def _is_among(pieces: list[str], texts: set[str], whole: str) -> bool:
    if len(pieces) == 1 and len(pieces[0]) < _LONG:
        return pieces[0] in texts
    # Only the beginning of a very long line is logged.
    return all(piece[:100] in whole for piece in pieces)


@cache
def _lines_of(game: Path) -> list[tuple[ScriptLine, list[str]]]:
    return [line for file in sorted(_files_in(game)) for line in _lines_in(file, game)]


def _files_in(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir() if not (folder / ".gdignore").exists() else ():
        if path.suffix in _NOT_SPOKEN and path.is_file():
            yield path
        elif path.is_dir() and not (path.is_symlink() or path.name.startswith((".", "addons"))):
            yield from _files_in(path)


def _lines_in(file: Path, game: Path) -> Iterator[tuple[ScriptLine, list[str]]]:
    name, is_ink = file.relative_to(game).as_posix(), file.suffix == ".ink"
    lines = file.read_text("utf-8-sig", "replace").split("\n")
    for number, line in enumerate(map(str.strip, lines), start=1):
        if _NOT_SPOKEN[file.suffix].match(line):
            continue
        words = _SPEAKER.sub("", _CLOSING.sub("", _OPENING.sub("", line)))
        # In ink, what is in brackets is on the button, and what follows them is said after.
        words = words.partition("]")[0].replace("[", "") if is_ink else words
        pieces = (_letters(_MARKUP.sub("", piece)) for piece in _FILLED_IN.split(words))
        if kept := list(filter(None, pieces)):
            yield ScriptLine(file=name, line=number, text=line), kept


def _letters(text: str) -> str:
    return _NO_LETTER.sub("", text.replace("\\n", "")).casefold()
