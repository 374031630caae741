"""Has the engine import a private copy of a game, and judges the outcome."""

import json
import math
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.secrets import without_secrets
from pytest_playtest.engine.cache import Say, remove
from pytest_playtest.engine.install.finder import Engine
from pytest_playtest.engine.process import GameProcess
from pytest_playtest.engine.profile import Profile
from pytest_playtest.engine.project.config_file import append_config, read_config, strings_in
from pytest_playtest.engine.project.project import PROJECT_FILE, Project

_DEFAULT_SECONDS = 600
_PLUGINS = "editor_plugins/enabled"
_IMPORTER_SIGNS = (
    b"ImportPlugin",
    b"_import_plugin",
    b"_importer_plugin",
    b"GLTFDocumentExtension",
)
_MAY_NAME_ASSETS = (".gd", ".tscn", ".tres", ".godot")
_ALWAYS_SEEN = (".gd", ".cs", ".gdshader", ".gdshaderinc", ".gdextension")
_IMPORTS_BLENDS = "filesystem/import/blender/enabled"
_EDITOR_SETTINGS = """[gd_resource type="EditorSettings" format=3]
[resource]
filesystem/import/blender/blender_path = {}
"""


class ImportFailed(SetupError):
    """The engine could not import the game."""


def import_game(folder: Path, project: Project, engine: Engine, log: Path, say: Say) -> None:
    """Import `folder`, which is a copy of the project."""
    seconds = _time_limit()
    command = [str(engine.path), "--headless", "--path", str(folder), "--import"]
    if project.uses_csharp:
        command.append("--build-solutions")
    plugins = [
        path for path in strings_in(project.setting(_PLUGINS) or "") if _imports(folder, path)
    ]

    names = ", ".join(json.dumps(plugin, ensure_ascii=False) for plugin in plugins)
    settings = {_PLUGINS: f"PackedStringArray({names})"} | _without_blender(folder, project)

    say(f"Importing {project.name}")
    with _editor_sees(folder, settings):
        process = _run(command, folder, log, seconds)
        # An importer that needs imported files of its own works only the second time.
        plugin_stumbled = plugins and b"ERROR" in log.read_bytes()
        if process.status() != 0 or plugin_stumbled or _has_unlisted_uids(folder):
            process = _run(command, folder, log, seconds)

    evidence = f"Open the game in the editor to see why, or read {log}"
    if process.status() != 0:
        raise ImportFailed(
            f"The import of {project.name} failed: Godot ended with status {process.status()}.\n"
            f"{process.tail(10)}\n{evidence}"
        )
    for asset in _broken_assets(folder):
        if user := _file_that_names(folder, asset):
            raise ImportFailed(
                f"The import of {project.name} failed: Godot cannot read {asset}, which {user} "
                f"uses. The file may be damaged, a Git LFS pointer, or made for another version of "
                f"Godot or Blender. {evidence}"
            )
        say(f"Godot could not import {asset}; no scene or script names it")


def _time_limit() -> float:
    text = os.environ.get("PLAYTEST_IMPORT_TIMEOUT") or str(_DEFAULT_SECONDS)
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < math.inf:
        raise SetupError(f"PLAYTEST_IMPORT_TIMEOUT is {text!r}. Set it to a number of seconds.")
    return seconds


def _imports(folder: Path, plugin: str) -> bool:
    """Whether an editor plugin takes part in importing. Others might even go online."""
    addon = (folder / plugin.removeprefix("res://")).parent
    scripts = (path for path in addon.rglob("*") if path.suffix in (".gd", ".cs"))
    return any(sign in text for text in map(Path.read_bytes, scripts) for sign in _IMPORTER_SIGNS)


def _without_blender(folder: Path, project: Project) -> dict[str, str]:
    """With a .blend file and no Blender, the editor would import nothing at all, and not say so."""
    if shutil.which("blender") or project.setting(_IMPORTS_BLENDS) == "false":
        return {}
    for file in sorted(folder.rglob("*.blend")):
        asset = "res://" + file.relative_to(folder).as_posix()
        if user := _file_that_names(folder, asset):
            raise ImportFailed(
                f"{user} uses {asset}, which Godot can import only through Blender. Install "
                "Blender and put `blender` on PATH, or export the model as .glb."
            )
    return {_IMPORTS_BLENDS: "false"}


@contextmanager
def _editor_sees(folder: Path, settings: dict[str, str]) -> Iterator[None]:
    # The editor does not read override.cfg. Restoring the file also undoes the editor's own edits.
    file = folder / PROJECT_FILE
    original = file.read_bytes()
    append_config(file, settings)
    try:
        yield
    finally:
        file.write_bytes(original)


def _run(command: list[str], folder: Path, log: Path, seconds: float) -> GameProcess:
    profile = Profile(log.with_name("import-profile"))
    remove(profile.path)
    if blender := shutil.which("blender"):
        text = _EDITOR_SETTINGS.format(json.dumps(blender, ensure_ascii=False))
        (profile.editor_dir() / "editor_settings-4.tres").write_text(text, encoding="utf-8")
    environment = without_secrets(os.environ) | profile.environment()
    for desktop in ("DISPLAY", "WAYLAND_DISPLAY"):
        environment.pop(desktop, None)
    process = GameProcess(command, environment, log, folder)
    try:
        if process.wait(seconds) is None:
            stack = process.stuck_stack()
            where = " It was in {}:{} ({}).".format(*stack[0]) if stack else ""
            raise ImportFailed(
                f"The import did not end within {seconds:g} s.{where} Look for a @tool script or "
                "an importer that never returns; if the game is just large, raise "
                f"PLAYTEST_IMPORT_TIMEOUT. Godot's output is in {log}"
            )
    finally:
        process.stop()
        remove(profile.path)
    return process


def _has_unlisted_uids(folder: Path) -> bool:
    """Files that a script of the game loads, such as a timeline, are seen only by a second scan."""
    listing = folder / ".godot" / "uid_cache.bin"
    listed = listing.read_bytes() if listing.is_file() else b""
    files = (sidecar.with_suffix("") for sidecar in folder.rglob("*.uid"))
    return any(
        file.is_file() and os.fsencode(file.relative_to(folder).as_posix()) not in listed
        for file in files
        if file.suffix not in _ALWAYS_SEEN
    )


def _broken_assets(folder: Path) -> list[str]:
    return [
        "res://" + sidecar.relative_to(folder).with_suffix("").as_posix()
        for sidecar in sorted(folder.rglob("*.import"))
        if sidecar.is_file()
        and sidecar.with_suffix("").is_file()
        and read_config(sidecar).get("remap/valid") == "false"
    ]


def _file_that_names(folder: Path, asset: str) -> str | None:
    for file in sorted(folder.rglob("*")):
        if file.suffix in _MAY_NAME_ASSETS and os.fsencode(f'{asset}"') in file.read_bytes():
            return "res://" + file.relative_to(folder).as_posix()
    return None
