"""Finds a Godot project and reads its settings, without starting the engine."""

import os
import platform
import re
import sys
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Self

from pytest_playtest.core.errors import SetupError
from pytest_playtest.engine.os_errors import explained
from pytest_playtest.engine.project.config_file import read_config, unquote
from pytest_playtest.engine.project.csharp import runs_csharp
from pytest_playtest.engine.project.sources import is_tool_folder

PROJECT_FILE = "project.godot"
OVERRIDE_FILE = "override.cfg"
NO_OVERRIDES = "application/config/disable_project_settings_override"
CUSTOM_OVERRIDE = "application/config/project_settings_override"
EDITOR_FEATURES = ("debug", "editor", "editor_runtime")
"""The feature tags that the editor's engine has while it plays, and a release build has not."""

_GODOT_4_FORMAT = 5
_SEARCH_DEPTH = 4
_HIDDEN_DATA = "application/config/use_hidden_project_data_directory"
_MAIN_SCENE = "application/run/main_scene"
_CURE = "Name the folder that holds the game's project.godot with --playtest-game."


class Project:
    """A game's folder and settings."""

    def __init__(self, folder: Path, settings: Mapping[str, str], files: tuple[str, ...]) -> None:
        self.folder, self._settings = folder, settings
        self.settings_files = files
        """The files in its folder that the engine would read settings from. The last one wins."""
        self.name = self.setting("application/config/name") or folder.name
        self.main_scene = self.setting(_MAIN_SCENE) or ""
        if not self.main_scene:
            raise SetupError(
                f"The project in {folder} has no main scene. Set one in the editor, under "
                "Project Settings > Application > Run."
            )
        autoloads = self.section("autoload")
        self.autoloads = {name: unquote(path).removeprefix("*") for name, path in autoloads.items()}
        """The res:// or uid:// path of each, by its name."""
        self.actions = tuple(self.section("input"))
        self.data_folder = "godot" if self.setting(_HIDDEN_DATA) == "false" else ".godot"
        """The name of the folder that holds what the engine imported."""
        features = self.setting("application/config/features") or ""
        version = re.search(r'"(\d+)\.(\d+)"', features)
        self.series = (int(version[1]), int(version[2])) if version else None
        """The major and minor version of the editor that last saved it."""
        # The .NET editor marks GDScript games too, and addons ship optional C# files.
        marked = '"C#"' in features or any(folder.glob("*.csproj"))
        starts = [*autoloads.values(), settings[_MAIN_SCENE]]
        self.uses_csharp = marked and runs_csharp(folder, starts)

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Read the project in a folder, with its own override files on top."""
        folder = folder.expanduser().resolve()
        if folder.name == PROJECT_FILE:
            folder = folder.parent
        return cls(folder, *_read_settings(folder))

    def section(self, name: str) -> dict[str, str]:
        """The settings below a name such as "editor/import", as they are written."""
        below = (key for key in self._settings if key.startswith(f"{name}/"))
        return {key.removeprefix(f"{name}/"): self._settings[key] for key in below}

    def variants(self, key: str) -> list[str]:
        """The keys that give this setting another value under a feature tag."""
        return [name for name in self._settings if name.startswith(f"{key}.")]

    def only_under(self, tags: Collection[str]) -> list[str]:
        """The keys whose value applies under these feature tags alone."""
        tagged = {key: key.split(".")[1:] for key in self._settings if "." in key}
        return [key for key, own in tagged.items() if all(tag in tags for tag in own)]

    def setting(self, key: str) -> str | None:
        """A setting such as "display/window/stretch/mode", or None if it is left at its default.

        A string comes without its quotes, and anything else as it is written.
        """
        literal = self._settings.get(key)
        return None if literal is None else unquote(literal)

    def check_main_loop(self) -> None:
        """Refuse a game with a main loop of its own. Godot has only one, and the hooks are it."""
        kind = self.setting("application/run/main_loop_type")
        if kind and kind != "SceneTree":
            raise SetupError(
                f"{self.name} has a main loop of its own, {kind}, and playtest cannot run one: its "
                "hooks take that place. Move what it does into an autoload. If the game can do "
                f'without it, put run/main_loop_type="SceneTree" under [application] in '
                f"{OVERRIDE_FILE}."
            )


def find_project(root: Path) -> Path:
    """The folder of the project that `root` is in, or else of the only one below it."""
    root = root.resolve()
    for folder in (root, *root.parents):
        if (folder / PROJECT_FILE).is_file():
            return folder
    found = _projects_below(root)
    if not found:
        raise SetupError(f"There is no {PROJECT_FILE} in, above or below {root}. {_CURE}")
    if len(found) > 1:
        names = ", ".join(folder.relative_to(root).as_posix() for folder in found[:8])
        raise SetupError(f"There are {len(found)} Godot projects below {root}: {names}. {_CURE}")
    return found[0]


def nested_project_note(game: Path, place: Path) -> str | None:
    """A warning, if `place` is in or leads to a project that is nested in the one being played."""
    place = place.resolve()
    if place == game or not place.is_relative_to(game):
        return None
    around = (it for it in (place, *place.parents) if it != game and it.is_relative_to(game))
    inner = [it for it in around if (it / PROJECT_FILE).is_file()] or _projects_below(place)
    if not inner:
        return None
    return f"Playing the game in {game}, and not the project in {inner[0]} inside it. {_CURE}"


def _projects_below(root: Path) -> list[Path]:
    found = []
    for parent, folders, files in os.walk(root):
        folder = Path(parent)
        is_a_tools = folder != root and is_tool_folder(folder.name, files)
        if PROJECT_FILE in files and not is_a_tools:
            found.append(folder)
        if is_a_tools or folder in found or len(folder.parts) - len(root.parts) >= _SEARCH_DEPTH:
            folders.clear()
    return sorted(found)


def _read_settings(folder: Path) -> tuple[dict[str, str], tuple[str, ...]]:
    if not folder.is_dir():
        raise SetupError(f"There is no folder {folder}. {_CURE}")
    if not (file := folder / PROJECT_FILE).is_file():
        below = _projects_below(folder)
        hint = f" There is one in {below[0]}." if below else ""
        raise SetupError(
            f"{folder} is not a Godot project: it has no {PROJECT_FILE}.{hint} {_CURE}"
        )
    with explained("Cannot read the project", "Check its permissions."):
        content = file.read_bytes()
        if b"\0" in content:
            raise SetupError(f"{file} is not UTF-8 text. Save it as UTF-8, or restore it.")
        if re.search(rb"^<{7} .*^={7}", content, re.MULTILINE | re.DOTALL):
            raise SetupError(f"{file} holds a merge conflict. Resolve it.")
        settings, files = _with_overrides(folder, read_config(file))
    file_format = settings.get("config_version", "")
    if file_format.isdecimal() and int(file_format) < _GODOT_4_FORMAT:
        raise SetupError(
            f"{folder} is a Godot 3 project, and only Godot 4 games can be played. "
            "Open it in Godot 4 to convert it."
        )
    return settings | _for_this_system(settings), files


def _with_overrides(
    folder: Path, settings: dict[str, str]
) -> tuple[dict[str, str], tuple[str, ...]]:
    def value(key: str) -> str:
        return unquote((settings | _for_this_system(settings)).get(key, ""))

    if value(NO_OVERRIDES) == "true":
        return settings, (PROJECT_FILE,)
    files = [PROJECT_FILE, OVERRIDE_FILE]
    if (folder / OVERRIDE_FILE).is_file():
        settings |= read_config(folder / OVERRIDE_FILE)
    custom = value(CUSTOM_OVERRIDE)
    # One under user:// belongs to a profile, and not to the project.
    if custom and not custom.startswith("user://"):
        file = Path(os.path.normpath(folder / custom.removeprefix("res://")))
        if file.is_file():
            settings |= read_config(file)
        # An absolute path leads to the real file, and not to the copy's.
        if file.is_relative_to(folder) and not Path(custom).is_absolute() and not file.is_dir():
            files.append(file.relative_to(folder).as_posix())
    return settings, tuple(files)


def _for_this_system(settings: Mapping[str, str]) -> dict[str, str]:
    """The values of keys such as "config/name.linux" that apply here.

    Any one of a key's tags is enough, and the first key wins.
    """
    system = {"win32": ["windows"], "darwin": ["macos"]}.get(sys.platform, ["linux", "linuxbsd"])
    is_arm = platform.machine().lower() in ("arm64", "aarch64")
    processor = ["arm64", "arm"] if is_arm else ["x86_64", "x86"]
    here = {*system, *processor, "64", "pc", *EDITOR_FEATURES}
    values: dict[str, str] = {}
    for key, value in settings.items():
        name, *tags = key.split(".")
        if not here.isdisjoint(tag.strip() for tag in tags):
            values.setdefault(name, value)
    return values
