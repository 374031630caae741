"""Searches the folders where Godot and Blender are usually installed, as they are seldom on PATH.

Downloads is left out: any web page can put a file there, and what is found here gets run.
"""

import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path

_STEAM = "Steam/steamapps/common"
_PROGRAM_FILES = ("${ProgramFiles}", "${ProgramFiles(x86)}")
# The Desktop is left out on macOS, which would ask the user for permission to read it.
_APPLICATIONS = ("/Applications", "~/Applications")


def usual_programs() -> Iterator[Path]:
    """Yield each file in the usual locations that is named like Godot."""
    if sys.platform == "win32":
        folders = ["${LOCALAPPDATA}/Microsoft/WinGet/Packages", "${LOCALAPPDATA}/Programs"]
        folders += [*_PROGRAM_FILES, f"{_PROGRAM_FILES[1]}/{_STEAM}/Godot Engine"]
        folders += ["${SYSTEMDRIVE}/Godot", "${SYSTEMDRIVE}/Tools"]
        folders += ["~/Godot", "~/Desktop", "~/OneDrive/Desktop"]
        # The patterns are narrow so that no uninstaller, or game with "Godot" in its name, is run.
        names = ("Godot_v4*.exe", "godot.exe", "godot.windows.opt.tools.*.exe")
        patterns = [depth + name for depth in ("", "Godot*/", "Godot*/Godot*/") for name in names]
        locations = [*product(folders, patterns), ("~/scoop/apps", "godot*/current/godot*.exe")]
    elif sys.platform == "darwin":
        folders = [*_APPLICATIONS, f"~/Library/Application Support/{_STEAM}/Godot Engine"]
        locations = [(folder, "Godot*.app/Contents/MacOS/Godot") for folder in folders]
    else:
        folders = ["~/Applications", "~/Desktop", "~/Godot", "~/bin", "~/.local/bin"]
        patterns = ["Godot_v4*_linux.*[46]", "Godot*/Godot_v4*_linux.*[46]"]
        locations = [*product([*folders, "/opt", "/opt/godot"], patterns)]
        locations.append((f"~/.local/share/{_STEAM}/Godot Engine", "godot.x11.opt.tools.*"))
    # Godot's console program on Windows is only a wrapper for the program beside it.
    return (program for program in _files_in(locations) if "console" not in program.name)


def find_blender() -> str | None:
    """Return the Blender on PATH, or else the newest installed. Godot imports .blend with it."""
    if sys.platform == "win32":
        patterns = ("Blender Foundation/Blender*/blender.exe", f"{_STEAM}/Blender/blender.exe")
        locations = [*product(_PROGRAM_FILES, patterns)]
    elif sys.platform == "darwin":
        folders = (*_APPLICATIONS, f"~/Library/Application Support/{_STEAM}/Blender")
        locations = [(folder, "Blender*.app/Contents/MacOS/Blender") for folder in folders]
    else:
        locations = [
            ("/snap/bin", "blender"),
            ("/opt", "blender*/blender"),
            (f"~/.local/share/{_STEAM}/Blender", "blender"),
            ("/var/lib/flatpak/exports/bin", "org.blender.Blender"),
        ]
    installed = (str(file) for file in _files_in(locations) if os.access(file, os.X_OK))
    return shutil.which("blender") or next(installed, None)


def _files_in(locations: Iterable[tuple[str, str]]) -> Iterator[Path]:
    """Yield the files that match each pattern in its folder, with later versions first."""
    for written, pattern in locations:
        folder = Path(os.path.expandvars(written)).expanduser()
        if folder.is_absolute():  # An unset variable leaves the path relative.
            with suppress(OSError):
                files = filter(Path.is_file, folder.glob(pattern))
                yield from sorted(files, key=lambda it: (_numbers_in(it), it), reverse=True)


def _numbers_in(program: Path) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", str(program))]
