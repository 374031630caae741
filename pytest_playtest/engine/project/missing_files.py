"""Explains an engine message about a file of the game's that is not there."""

import re
from pathlib import Path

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
    asked, real = found[1], _in_any_case(game, found[1])
    if real is None:
        return f"The game asks for res://{asked}, which is not there."
    if real == asked:
        return None
    return (
        f"The game asks for res://{asked}, but the file is res://{real}. "
        "Linux and exported games mind the case: correct the path."
    )


def _in_any_case(folder: Path, path: str) -> str | None:
    parts: list[str] = []
    for part in path.split("/"):
        try:
            names = [entry.name for entry in folder.joinpath(*parts).iterdir()]
        except OSError:
            return None
        alike = sorted(name for name in names if name.casefold() == part.casefold())
        if part in ("", ".", "..") or part in alike:
            parts.append(part)
        elif alike:
            parts.append(alike[0])
        else:
            return None
    return "/".join(parts)
