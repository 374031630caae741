"""Searches a game's scripts for what could keep it from repeating itself."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from pytest_playtest.engine.project.sources import is_tool_folder

_MOST_NAMED = 3


class Source(StrEnum):
    """Something that a seed does not govern."""

    GENERATOR = "a generator of its own"
    CLOCK = "the wall clock"
    THREAD = "a thread"


_SIGNS = {
    Source.GENERATOR: r"RandomNumberGenerator\.new|\brandomize\(|generate_random_bytes|Random\(\)",
    Source.CLOCK: r"\bTime\.(?:get_ticks|get_\w+_from_system|GetTicks|Get\w+FromSystem)",
    Source.THREAD: r"\bThread\.new|\bWorkerThreadPool\.|\bHTTPRequest\b|\bTask\.Run\b",
}
_PATTERNS = {source: re.compile(sign) for source, sign in _SIGNS.items()}


class Suspect(NamedTuple):
    """A line of a script that uses a source."""

    source: Source
    file: str
    line: int
    code: str
    script: str


def find_suspects(game: Path) -> list[Suspect]:
    """Every such line in the game."""
    found = []
    for file, script in _scripts(game):
        for source, pattern in _PATTERNS.items():
            if pattern.search(script):
                for number, line in enumerate(script.split("\n"), start=1):
                    if pattern.search(code := line.partition("#")[0]):
                        found.append(Suspect(source, file, number, code, script))
    return found


def tells_time(suspects: Iterable[Suspect]) -> bool:
    """Whether the game can notice how fast it is played."""
    return any(suspect.source != Source.GENERATOR for suspect in suspects)


def likely_sources(suspects: Iterable[Suspect], value: str) -> str:
    """The lines most likely to have made this value differ, one to a line of text."""
    owner, _, variable = re.sub(r"\[.*?\]", "", value).rpartition(".")
    named = re.compile(rf"\b{re.escape(variable)}\b")
    node = _squashed(owner.partition(".")[0].rpartition("/")[2])

    def distance(suspect: Suspect) -> tuple[bool, ...]:
        in_line, in_script = named.search(suspect.code), named.search(suspect.script)
        is_owner = _squashed(Path(suspect.file).stem) == node
        return "/addons/" in suspect.file, not is_owner, not in_script, not in_line

    ranked = sorted(suspects, key=distance)
    nearest = [it for it in ranked if distance(it) == distance(ranked[0])][:_MOST_NAMED]
    lines = [f"{it.source}, at {it.file}:{it.line}" for it in nearest]
    return "\n".join(lines) or "none found: no script has its own generator, a clock or a thread"


def _squashed(name: str) -> str:
    return name.replace("_", "").lower()


def _scripts(game: Path) -> Iterator[tuple[str, str]]:
    for parent, folders, files in os.walk(game):
        folder = Path(parent)
        if folder != game and (is_tool_folder(folder.name, files) or ".gdignore" in files):
            folders.clear()
            continue
        folders.sort()
        for name in sorted(files):
            if name.endswith((".gd", ".cs")):
                with suppress(OSError):
                    text = (folder / name).read_text("utf-8-sig", errors="replace")
                    yield f"res://{(folder / name).relative_to(game).as_posix()}", text
