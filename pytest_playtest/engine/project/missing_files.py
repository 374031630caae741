"""Explains an engine message about a file of the game's that is not there."""

import glob
import re
from pathlib import Path, PurePosixPath

_ABOUT_A_FILE = re.compile(
    r"(?:Cannot open file|Resource file not found:|Failed loading resource:|Preload file"
    r"|non-existent resource at:) ['\"]?res://(.+?\.\w+)(?:['\" ]|\.?$)"
)
_IMPORTED = re.compile(r"\.?godot/imported/(.+)-[0-9a-f]{32}\..+")


def missing_file(message: str, game: Path) -> str | None:
    """A sentence that names the file, and its real name if only the case differs."""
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
        "Linux and exported games mind the case: correct the path."
    )
