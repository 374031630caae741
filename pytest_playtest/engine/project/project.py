"""Finds a Godot project and reads its settings, without starting the engine."""

import os
import platform
import re
import sys
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Self

from pytest_playtest.core.errors import SetupError, explained
from pytest_playtest.engine.project.config_file import read_config, unquote
from pytest_playtest.engine.project.sources import is_tool_folder, visible_files

PROJECT_FILE = "project.godot"
OVERRIDE_FILE = "override.cfg"
_NO_OVERRIDES = "application/config/disable_project_settings_override"
_CUSTOM_OVERRIDE = "application/config/project_settings_override"
ENABLE_OVERRIDES = {_NO_OVERRIDES: "false", _CUSTOM_OVERRIDE: '""'}
EDITOR_FEATURES = ("debug", "editor", "editor_runtime")
"""The feature tags that the editor's engine has while it plays, and a release build lacks."""

_GODOT_4_FORMAT = 5
_SEARCH_DEPTH = 4
_MAY_NAME_SCRIPTS = (".tscn", ".tres", ".gd")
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
        """The res:// or uid:// path of each autoload, by its name."""
        self.actions = tuple(self.section("input"))
        self.data_folder = "godot" if self.setting(_HIDDEN_DATA) == "false" else ".godot"
        """The name of the folder in which the engine keeps its imports."""
        features = self.setting("application/config/features") or ""
        version = re.search(r'"(\d+)\.(\d+)"', features)
        self.series = (int(version[1]), int(version[2])) if version else None
        """The major and minor version of the editor that last saved the project."""
        # The .NET editor marks GDScript games too, and addons ship optional C# files.
        marked = '"C#"' in features or any(folder.glob("*.csproj"))
        starts = [*autoloads.values(), settings[_MAIN_SCENE]]
        self.uses_csharp = marked and _runs_csharp(folder, starts)

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Read the project in a folder, with its own override files on top."""
        folder = folder.expanduser().resolve()
        if folder.name == PROJECT_FILE:
            folder = folder.parent
        return cls(folder, *_read_settings(folder))

    def section(self, name: str) -> dict[str, str]:
        """Return the settings below a name such as "editor/import", as they are written."""
        below = (key for key in self._settings if key.startswith(f"{name}/"))
        return {key.removeprefix(f"{name}/"): self._settings[key] for key in below}

    def variants(self, key: str) -> list[str]:
        """Return the keys that give this setting another value under a feature tag."""
        return [name for name in self._settings if name.startswith(f"{key}.")]

    def only_under(self, tags: Collection[str]) -> list[str]:
        """Return the keys whose value applies under these feature tags alone."""
        tagged = {key: key.split(".")[1:] for key in self._settings if "." in key}
        return [key for key, own in tagged.items() if all(tag in tags for tag in own)]

    def setting(self, key: str) -> str | None:
        """Return a setting such as "display/window/stretch/mode", or None if it is not set.

        A string comes without its quotes, and anything else as it is written.
        """
        literal = self._settings.get(key)
        return None if literal is None else unquote(literal)

    def check_main_loop(self) -> None:
        """Refuse a game with a main loop of its own, since the hooks must be the main loop."""
        kind = self.setting("application/run/main_loop_type")
        if kind and kind != "SceneTree":
            raise SetupError(
                f"{self.name} has a main loop of its own, {kind}, and playtest cannot run one: its "
                "hooks take that place. Move what it does into an autoload. If the game can do "
                f'without it, put run/main_loop_type="SceneTree" under [application] in '
                f"{OVERRIDE_FILE}."
            )


def find_project(root: Path) -> Path:
    """Return the folder of the project that `root` is in, or else of the only one below it."""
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
    """Return a warning if `place` is in or above a project nested in the one being played."""
    place = place.resolve()
    if place == game or not place.is_relative_to(game):
        return None
    around = (it for it in (place, *place.parents) if it != game and it.is_relative_to(game))
    inner = [it for it in around if (it / PROJECT_FILE).is_file()] or _projects_below(place)
    if not inner:
        return None
    return f"Playing the game in {game}, and not the project in {inner[0]} inside it. {_CURE}"


def _runs_csharp(folder: Path, starts: Iterable[str]) -> bool:
    """Return whether the game runs C#, as opposed to C# that an addon merely ships.

    `starts` are the settings that name its main scene and autoloads.
    """
    every = [file.relative_to(folder) for file in visible_files(folder) if file.is_file()]
    scripts = [file for file in every if file.suffix == ".cs"]
    if any("addons" not in file.parts for file in scripts):
        return True
    if not scripts:
        return False
    files = {it: (folder / it).read_bytes() for it in every if it.suffix in _MAY_NAME_SCRIPTS}
    own = [text for file, text in files.items() if "addons" not in file.parts]
    game_text = b"\n".join([*own, *map(os.fsencode, starts)])
    # An addon's GDScript often loads its C# only if .NET is present, while a scene always does.
    scenes = {file for file in files if "addons" in file.parts and file.suffix != ".gd"}
    found = set(scripts)
    while found:
        names = [name for file in found for name in _references_to(folder, file)]
        if any(name in game_text for name in names):
            return True
        found = {scene for scene in scenes if any(name in files[scene] for name in names)}
        scenes -= found
    return False


def _references_to(folder: Path, file: Path) -> list[bytes]:
    """Return a file's path and uid as other files write them, each with its closing quote."""
    sidecar = folder / f"{file}.uid"
    header = (sidecar if sidecar.is_file() else folder / file).read_bytes().partition(b"\n")[0]
    uid = header.partition(b"uid://")[2].partition(b'"')[0].strip()
    return [os.fsencode(f'res://{file.as_posix()}"'), *([b'uid://%b"' % uid] if uid else [])]


def _projects_below(root: Path) -> list[Path]:
    found = []
    for parent, folders, files in os.walk(root):
        folder = Path(parent)
        is_tool = folder != root and is_tool_folder(folder.name, files)
        if PROJECT_FILE in files and not is_tool:
            found.append(folder)
        if is_tool or folder in found or len(folder.parts) - len(root.parts) >= _SEARCH_DEPTH:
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
            raise SetupError(f"{file} contains a merge conflict. Resolve it.")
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

    if value(_NO_OVERRIDES) == "true":
        return settings, (PROJECT_FILE,)
    files = [PROJECT_FILE, OVERRIDE_FILE]
    if (folder / OVERRIDE_FILE).is_file():
        settings |= read_config(folder / OVERRIDE_FILE)
    custom = value(_CUSTOM_OVERRIDE)
    # An override file under user:// belongs to a profile, and not to the project.
    if custom and not custom.startswith("user://"):
        file = Path(os.path.normpath(folder / custom.removeprefix("res://")))
        if file.is_file():
            settings |= read_config(file)
        # An absolute path leads to the real file, and not to the copy's.
        if file.is_relative_to(folder) and not Path(custom).is_absolute() and not file.is_dir():
            files.append(file.relative_to(folder).as_posix())
    return settings, tuple(files)


def _for_this_system(settings: Mapping[str, str]) -> dict[str, str]:
    """Return the values of tagged keys, such as "config/name.linux", that apply on this system.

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
