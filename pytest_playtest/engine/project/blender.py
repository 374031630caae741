"""Finds Blender, through which Godot imports .blend files."""

import os
import re
import shutil
import sys
from pathlib import Path


def find_blender() -> str | None:
    """The one on PATH, or else the newest that is where installers put it."""
    if on_path := shutil.which("blender"):
        return on_path
    for folder, pattern in usual_places():
        for program in sorted(folder.glob(pattern), key=_version, reverse=True):
            if program.is_file() and os.access(program, os.X_OK):
                return str(program)
    return None


def usual_places() -> list[tuple[Path, str]]:
    """Folders, each with a pattern for the program."""
    home, steam = Path.home(), "Steam/steamapps/common/Blender"
    if sys.platform == "win32":
        roots = filter(None, map(os.environ.get, ("ProgramFiles", "ProgramFiles(x86)")))
        patterns = ("Blender Foundation/Blender*/blender.exe", f"{steam}/blender.exe")
        return [(Path(root), pattern) for root in roots for pattern in patterns]
    if sys.platform == "darwin":
        folders = (
            Path("/Applications"),
            home / "Applications",
            home / "Library/Application Support" / steam,
        )
        return [(folder, "Blender*.app/Contents/MacOS/Blender") for folder in folders]
    return [
        (Path("/snap/bin"), "blender"),
        (Path("/opt"), "blender*/blender"),
        (home / ".local/share" / steam, "blender"),
        (Path("/var/lib/flatpak/exports/bin"), "org.blender.Blender"),
    ]


def _version(program: Path) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", str(program))]
