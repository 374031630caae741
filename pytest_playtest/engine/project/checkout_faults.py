"""Explains files that are missing from a checkout, where the engine's errors say too little."""

import glob
import re
from pathlib import Path, PurePosixPath

_POINTER = b"version https://git-lfs"
_LONGEST_POINTER = 200
_UNLOADED = re.compile(r"Error loading extension: '(res://.+?)'")
_ABOUT_A_FILE = re.compile(
    r"(?:Cannot open file|Resource file not found:|Failed loading resource:|Preload file"
    r"|non-existent resource at:) ['\"]?res://(.+?\.\w+)(?:['\" ]|\.?$)"
)
_IMPORTED = re.compile(r"\.?godot/imported/(.+)-[0-9a-f]{32}\..+")


def missing_file(message: str, game: Path) -> str | None:
    """Return a sentence on the file that an engine error is about, or None if it is present."""
    found = _ABOUT_A_FILE.search(message)
    if found is None:
        return None
    if imported := _IMPORTED.fullmatch(found[1]):
        return (
            f"Godot did not import {imported[1]}. If an addon imports it, see that the addon is "
            "enabled and works with this version of Godot."
        )
    asked = found[1].lstrip("/")
    # The pattern matches each letter in either case.
    pattern = "".join(f"[{c.lower()}{c.upper()}]" if c.isalpha() else glob.escape(c) for c in asked)
    alike = sorted(file.relative_to(game) for file in game.glob(pattern))
    if not alike:
        return f"The game asks for res://{asked}, which is not there."
    if PurePosixPath(asked).parts in (file.parts for file in alike):
        return None
    return (
        f"The game asks for res://{asked}, but the file is res://{alike[0].as_posix()}. "
        "Case matters on Linux and in exported games: correct the path."
    )


def lfs_pointers(game: Path) -> list[str]:
    """Return the files that are Git LFS pointers instead of their real content."""
    files = (file for file in sorted(game.rglob("*.*")) if ".godot" not in file.parts)
    small = (file for file in files if file.is_file() and file.stat().st_size < _LONGEST_POINTER)
    pointers = (file for file in small if file.read_bytes().startswith(_POINTER))
    return [f"res://{file.relative_to(game).as_posix()}" for file in pointers]


def unloaded_extensions(output: str) -> list[str]:
    """Return the native extensions that the engine's output says it could not load."""
    return list(dict.fromkeys(_UNLOADED.findall(output)))
