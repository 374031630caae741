"""Where installers, stores and people put Godot and Blender, since they are seldom on PATH.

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
# To look at the Desktop would make macOS ask for permission.
_APPLICATIONS = ("/Applications", "~/Applications")


def usual_programs() -> Iterator[Path]:
    """Each file in the usual places that is named like Godot."""
    if sys.platform == "win32":
        folders = ["${LOCALAPPDATA}/Microsoft/WinGet/Packages", "${LOCALAPPDATA}/Programs"]
        folders += [*_PROGRAM_FILES, f"{_PROGRAM_FILES[1]}/{_STEAM}/Godot Engine"]
        folders += ["${SYSTEMDRIVE}/Godot", "${SYSTEMDRIVE}/Tools"]
        folders += ["~/Godot", "~/Desktop", "~/OneDrive/Desktop"]
        # An uninstaller, or a game with "Godot" in its name, is not to be run.
        names = ("Godot_v4*.exe", "godot.exe", "godot.windows.opt.tools.*.exe")
        patterns = [depth + name for depth in ("", "Godot*/", "Godot*/Godot*/") for name in names]
        places = [*product(folders, patterns), ("~/scoop/apps", "godot*/current/godot*.exe")]
    elif sys.platform == "darwin":
        folders = [*_APPLICATIONS, f"~/Library/Application Support/{_STEAM}/Godot Engine"]
        places = [(folder, "Godot*.app/Contents/MacOS/Godot") for folder in folders]
    else:
        folders = ["~/Applications", "~/Desktop", "~/Godot", "~/bin", "~/.local/bin"]
        patterns = ["Godot_v4*_linux.*[46]", "Godot*/Godot_v4*_linux.*[46]"]
        places = [*product([*folders, "/opt", "/opt/godot"], patterns)]
        places.append((f"~/.local/share/{_STEAM}/Godot Engine", "godot.x11.opt.tools.*"))
    # The console program only starts the one beside it.
    return (program for program in _files_in(places) if "console" not in program.name)


def find_blender() -> str | None:
    """The Blender on PATH, or else the newest in the usual places. Godot imports .blend with it."""
    if sys.platform == "win32":
        patterns = ("Blender Foundation/Blender*/blender.exe", f"{_STEAM}/Blender/blender.exe")
        places = [*product(_PROGRAM_FILES, patterns)]
    elif sys.platform == "darwin":
        folders = (*_APPLICATIONS, f"~/Library/Application Support/{_STEAM}/Blender")
        places = [(folder, "Blender*.app/Contents/MacOS/Blender") for folder in folders]
    else:
        places = [
            ("/snap/bin", "blender"),
            ("/opt", "blender*/blender"),
            (f"~/.local/share/{_STEAM}/Blender", "blender"),
            ("/var/lib/flatpak/exports/bin", "org.blender.Blender"),
        ]
    installed = (str(file) for file in _files_in(places) if os.access(file, os.X_OK))
    return shutil.which("blender") or next(installed, None)


def _files_in(places: Iterable[tuple[str, str]]) -> Iterator[Path]:
    """The files that match each pattern in its folder, with later versions first."""
    for written, pattern in places:
        folder = Path(os.path.expandvars(written)).expanduser()
        if folder.is_absolute():  # It is not if its variable is unset.
            with suppress(OSError):
                files = filter(Path.is_file, folder.glob(pattern))
                yield from sorted(files, key=lambda it: (_numbers_in(it), it), reverse=True)


def _numbers_in(program: Path) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", str(program))]
