"""Where installers, stores and people put Godot, since it is seldom on PATH.

Downloads is left out: any web page can put a file there, and what is found here gets run.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_STEAM = "steamapps/common/Godot Engine"


def usual_programs() -> Iterator[Path]:
    """Each file in the usual places that is named like Godot. Later versions come first."""
    for folder, pattern in _places():
        with suppress(OSError):
            for program in sorted(folder.glob(pattern), reverse=True):
                # The console program only starts the one beside it.
                if program.is_file() and "console" not in program.name:
                    yield program


def _places() -> list[tuple[Path, str]]:
    home = Path.home()
    if sys.platform == "win32":
        return _on_windows(home)
    if sys.platform == "darwin":
        # To look at the Desktop would make macOS ask for permission.
        steam = home / "Library/Application Support/Steam" / _STEAM
        folders = [Path("/Applications"), home / "Applications", steam]
        return [(folder, "Godot*.app/Contents/MacOS/Godot") for folder in folders]
    folders = [home / name for name in ("Applications", "Desktop", "Godot", "bin", ".local/bin")]
    folders += [Path("/opt"), Path("/opt/godot")]
    official = "Godot_v4*_linux.*[46]"
    return [
        *((folder, f"{depth}{official}") for folder in folders for depth in ("", "Godot*/")),
        (home / ".local/share/Steam" / _STEAM, "godot.x11.opt.tools.*"),
    ]


def _on_windows(home: Path) -> list[tuple[Path, str]]:
    def under(variable: str, *names: str) -> list[Path]:
        return [Path(os.environ[variable], name) for name in names if variable in os.environ]

    folders = [
        *under("LOCALAPPDATA", "Microsoft/WinGet/Packages", "Programs"),
        *under("PROGRAMFILES", ""),
        *under("PROGRAMFILES(X86)", "", f"Steam/{_STEAM}"),
        *under("SYSTEMDRIVE", "/Godot", "/Tools"),
        *(home / name for name in ("Godot", "Desktop", "OneDrive/Desktop")),
    ]
    # An uninstaller, or a game with "Godot" in its name, is not to be run.
    names = ("Godot_v4*.exe", "godot.exe", "godot.windows.opt.tools.*.exe")
    depths = ("", "Godot*/", "Godot*/Godot*/")
    return [
        *((folder, depth + name) for folder in folders for depth in depths for name in names),
        (home / "scoop/apps", "godot*/current/godot*.exe"),
    ]
