"""What a checkout lacks, which would otherwise look like a fault of the game's."""

import re
from pathlib import Path

_POINTER = b"version https://git-lfs"
_LONGEST_POINTER = 200
_UNLOADED = re.compile(r"Error loading extension: '(res://.+?)'")


def lfs_pointers(game: Path) -> list[str]:
    """The files that hold only Git LFS's note of where their content is."""
    files = (file for file in sorted(game.rglob("*.*")) if ".godot" not in file.parts)
    small = (file for file in files if file.is_file() and file.stat().st_size < _LONGEST_POINTER)
    pointers = (file for file in small if file.read_bytes().startswith(_POINTER))
    return [f"res://{file.relative_to(game).as_posix()}" for file in pointers]


def unloaded_extensions(output: str) -> list[str]:
    """The native extensions that the engine says it could not load."""
    return list(dict.fromkeys(_UNLOADED.findall(output)))
