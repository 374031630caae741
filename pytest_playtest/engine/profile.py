"""A temporary home folder for a game's saves, so that the player's own are never touched."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pytest_playtest.core.user_files import write_whole
from pytest_playtest.engine import cache
from pytest_playtest.engine.project.project import Project

# Godot runs these for OS.shell_open and for OS.alert, which blocks. Empty scripts replace them.
_OPENERS = ("xdg-open", "gio", "gvfs-open", "gnome-open", "kde-open", "kde-open5", "open")
_DIALOGS = ("zenity", "kdialog", "Xdialog", "xmessage")
_XDG_FOLDERS = ("data", "config", "state", "cache")
_DO_NOTHING = "#!/bin/sh\nexit 0\n"


class Profile:
    """A folder that contains the game's `user://`."""

    def __init__(self, path: Path) -> None:
        # Godot ignores a relative path, and would use the real home folder instead.
        self.path = Path(path).resolve()

    def __repr__(self) -> str:
        return f"Profile({str(self.path)!r})"

    def environment(self) -> dict[str, str]:
        """Return the variables that move `user://` and the home folder into this profile."""
        home = {"HOME": str(self.path)}
        if sys.platform == "win32":
            folders = {"APPDATA": str(self._data), "LOCALAPPDATA": str(self.path / "cache")}
            return home | folders | {"USERPROFILE": str(self.path)}
        if sys.platform == "darwin":
            return home | {"CFFIXED_USER_HOME": str(self.path)}
        # Godot asks xdg-user-dir for the documents folder, and xdg-user-dir obeys these variables.
        exported = (name for name in os.environ if re.fullmatch(r"XDG_(?!RUNTIME)\w+_DIR", name))
        return {
            **home,
            **dict.fromkeys(exported, str(self.path)),
            **{f"XDG_{it.upper()}_HOME": str(self.path / it) for it in _XDG_FOLDERS},
            # X11 would look for this file in the new home folder.
            "XAUTHORITY": os.environ.get("XAUTHORITY") or str(Path.home() / ".Xauthority"),
        }

    def user_dir(self, project: Project) -> Path:
        """Create and return the folder that is this game's `user://`."""
        name = _safe_name(project.setting("application/config/name") or "")
        if name and project.setting("application/config/use_custom_user_dir") == "true":
            custom = project.setting("application/config/custom_user_dir_name") or ""
            folder = self._data / (_safe_path(custom) or name)
        else:
            godot = "Godot" if sys.platform in ("win32", "darwin") else "godot"
            folder = self._data / godot / "app_userdata" / (name or "[unnamed project]")
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def saves(self) -> list[Path]:
        """Return the relative path of every file in the profile, except the engine's caches."""
        names = (file.relative_to(self.path) for file in self.path.rglob("*") if file.is_file())
        return [it for it in names if it.parts[0] != "cache" and "shader_cache" not in it.parts]

    def editor_dir(self) -> Path:
        """Create and return the folder in which the editor looks for its own settings."""
        on_linux = sys.platform not in ("win32", "darwin")
        folder = self.path / "config" / "godot" if on_linux else self._data / "Godot"
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    @contextmanager
    def shared_caches(self, project: Project) -> Iterator[dict[str, str]]:
        """Yield the variables for one run, while its compiled shaders go to playtest's cache."""
        # The folder is leased because Godot expects to be the only writer of its shader cache.
        with cache.leased(cache.game_cache(project.folder) / "shaders") as kept:
            with cache.explaining_disk_errors():
                kept.mkdir(exist_ok=True)
                environment = self.environment() | _shared_environment()
            with _linked(kept, self.user_dir(project) / "shader_cache"):
                yield environment

    @property
    def _data(self) -> Path:
        mac = sys.platform == "darwin"
        return self.path / "Library" / "Application Support" if mac else self.path / "data"


def _safe_name(name: str) -> str:
    """Return the folder name that Godot makes from the name of a game."""
    name = name.strip()
    name = {".": "dot", "..": "twodots"}.get(name, name)
    return re.sub(r'[:*?"<>|/\\]', "-", name).rstrip(".")


def _safe_path(path: str) -> str:
    """Return the path that Godot makes from a custom user folder, which may have several levels."""
    return re.sub(r'[:*?"<>|]|\.\.', "-", path.replace("\\", "/").strip()).rstrip(".").lstrip("/")


@contextmanager
def _linked(kept: Path, place: Path) -> Iterator[None]:
    """Make the cache folder `kept` appear at `place` until the block ends."""
    cache.remove(place)
    try:
        place.symlink_to(kept, target_is_directory=True)
    except OSError:  # Windows lets few users make links.
        with suppress(OSError):
            shutil.copytree(kept, place)
    try:
        yield
    finally:
        with suppress(OSError):
            if place.is_dir() and not place.is_symlink():
                shutil.copytree(place, kept, dirs_exist_ok=True)
        with suppress(OSError):
            cache.remove(place)


def _shared_environment() -> dict[str, str]:
    if sys.platform == "win32":
        return {}
    stubs = cache.cache_folder() / "stand-ins"
    for name in (*_OPENERS, *_DIALOGS):
        program = stubs / name
        if not os.access(program, os.X_OK) or program.read_bytes() != _DO_NOTHING.encode():
            write_whole(program, _DO_NOTHING, mode=0o755)
    return {
        "PATH": f"{stubs}{os.pathsep}{os.environ.get('PATH', os.defpath)}",
        "BROWSER": "true",
        # This has Mesa's shaders and the list of fonts, which processes can safely share.
        "XDG_CACHE_HOME": str(cache.cache_folder() / "drivers"),
    }
