"""Has the editor import or export a private copy of a game, and checks the result."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.secrets import without_secrets
from pytest_playtest.core.text import Printer
from pytest_playtest.engine.cache import number_from_environment, remove, short_hash
from pytest_playtest.engine.install.releases import Engine
from pytest_playtest.engine.install.usual_locations import find_blender
from pytest_playtest.engine.process import GameProcess
from pytest_playtest.engine.profile import Profile
from pytest_playtest.engine.project.config_file import append_config, strings_in
from pytest_playtest.engine.project.pack_file import is_whole
from pytest_playtest.engine.project.project import PROJECT_FILE, Project

LOG_FILE = "import.log"

_DEFAULT_SECONDS = 600
_EXPORT_FAILED = 1
_PLUGINS = "editor_plugins/enabled"
_IMPORT_WORDS = (b"ImportPlugin", b"_import_plugin", b"_importer_plugin", b"GLTFDocumentExtension")
_EXPORT_WORDS = (b"add_export_plugin",)
_MAY_NAME_ASSETS = (".gd", ".tscn", ".tres", ".godot")
_FOUND_BY_FIRST_SCAN = (".gd", ".cs", ".gdshader", ".gdshaderinc", ".gdextension")
_IMPORTS_BLENDS = "filesystem/import/blender/enabled"
_IMPORT_SECTIONS = ("importer_defaults", "editor/import", "filesystem/import", "rendering/textures")
_EDITOR_SETTINGS = """[gd_resource type="EditorSettings" format=3]
[resource]
filesystem/import/blender/blender_path = {}
"""


def conditions(project: Project) -> str:
    """Return a hash of what the import of every asset depends on, besides the engine."""
    settings = [project.section(name) for name in _IMPORT_SECTIONS]
    inputs = [settings, project.data_folder, import_plugins(project), find_blender()]
    return short_hash(json.dumps(inputs))


def import_plugins(project: Project) -> list[str]:
    """Return the game's enabled editor plugins that take part in importing."""
    return _plugins_with(project, _IMPORT_WORDS)


def import_game(folder: Path, project: Project, engine: Engine, say: Printer) -> list[str]:
    """Import `folder`, a copy of the project, and return the assets that were not imported."""
    log = folder.with_name(LOG_FILE)
    command = [str(engine.path), "--headless", "--path", str(folder), "--import"]
    if project.uses_csharp:
        command.append("--build-solutions")
    plugins = import_plugins(project)
    blends = []
    if not find_blender() and project.setting(_IMPORTS_BLENDS) != "false":
        blends = [_res_path(folder, file) for file in sorted(folder.rglob("*.blend"))]
        check_unused(folder, project, blends)

    say(f"Importing {project.name}")
    with _editor_settings(folder, plugins):
        process = _run(command, folder, log)
        # An importer that needs imported files of its own works only the second time.
        plugin_failed = plugins and b"ERROR" in log.read_bytes()
        if process.status() != 0 or plugin_failed or _has_unlisted_uids(folder, project):
            process = _run(command, folder, log)

    if process.status() != 0:
        raise SetupError(
            f"The import of {project.name} failed: Godot ended with status {process.status()}.\n"
            f"{process.tail(10)}\nOpen the game in the editor to see why, or read {log}"
        )
    broken = _broken_assets(folder)
    check_unused(folder, project, broken)
    for asset in broken:
        say(f"Godot could not import {asset}; no scene or script names it")
    return blends + broken


def export_pack(
    folder: Path, project: Project, preset: str, pack: Path, engine: Engine, say: Printer
) -> None:
    """Export `folder`, which is an imported copy of the project. It needs no export templates."""
    log = pack.with_name("export.log")
    command = [str(engine.path), "--headless", "--path", str(folder), "--export-pack"]
    plugins = _plugins_with(project, (*_IMPORT_WORDS, *_EXPORT_WORDS))
    say(f'Exporting {project.name} as "{preset}"')
    with _editor_settings(folder, plugins):
        process = _run([*command, preset, str(pack)], folder, log, "export")
    # With some addons the editor crashes as it quits, which does the pack no harm.
    if process.status() == _EXPORT_FAILED or not is_whole(pack):
        raise SetupError(
            f'The export "{preset}" of {project.name} failed: Godot ended with status '
            f"{process.status()}.\n{process.tail(10)}\nExport it in the editor to see why, or "
            f"read {log}"
        )


def check_unused(folder: Path, project: Project, assets: list[str]) -> None:
    """Raise a SetupError if a scene or script names one of these unimported assets."""
    files = sorted(folder.rglob("*")) if assets else []
    for file in (it for it in files if it.suffix in _MAY_NAME_ASSETS and it.is_file()):
        text, user = file.read_bytes(), _res_path(folder, file)
        asset = next((it for it in assets if os.fsencode(f'{it}"') in text), "")
        if asset.endswith(".blend") and not find_blender():
            raise SetupError(
                f"{user} uses {asset}, which Godot can import only through Blender. Install "
                "Blender and put `blender` on PATH, or export the model as .glb."
            )
        if asset:
            raise SetupError(
                f"The import of {project.name} failed: Godot cannot read {asset}, which {user} "
                "uses. The file may be damaged, a Git LFS pointer, or made for another version of "
                "Godot or Blender. Open the game in the editor to see why, or read "
                f"{folder.with_name(LOG_FILE)}"
            )


@contextmanager
def _editor_settings(folder: Path, plugins: Sequence[str]) -> Iterator[None]:
    """Change the project's settings for a while, so that only these editor plugins are enabled."""
    names = ", ".join(json.dumps(plugin, ensure_ascii=False) for plugin in plugins)
    settings = {_PLUGINS: f"PackedStringArray({names})"}
    # With a .blend file and no Blender, the editor would import nothing at all, and not say so.
    if not find_blender():
        settings[_IMPORTS_BLENDS] = "false"
    # The editor does not read override.cfg. Restoring the file also undoes the editor's own edits.
    original = (folder / PROJECT_FILE).read_bytes()
    append_config(folder / PROJECT_FILE, settings)
    try:
        yield
    finally:
        (folder / PROJECT_FILE).write_bytes(original)


def _plugins_with(project: Project, words: Sequence[bytes]) -> list[str]:
    """Return the enabled editor plugins that mention a word. Other plugins might go online."""
    enabled = strings_in(project.setting(_PLUGINS) or "")
    return [path for path in enabled if _mentions(project.folder, path, words)]


def _mentions(folder: Path, plugin: str, words: Sequence[bytes]) -> bool:
    addon = (folder / plugin.removeprefix("res://")).parent
    scripts = (it for it in addon.rglob("*") if it.suffix in (".gd", ".cs") and it.is_file())
    return any(word in text for text in map(Path.read_bytes, scripts) for word in words)


def _run(command: list[str], folder: Path, log: Path, task: str = "import") -> GameProcess:
    seconds = number_from_environment("PLAYTEST_IMPORT_TIMEOUT", _DEFAULT_SECONDS, "seconds")
    profile = Profile(log.with_name("import-profile"))
    remove(profile.path)
    if blender := find_blender():
        text = _EDITOR_SETTINGS.format(json.dumps(blender, ensure_ascii=False))
        (profile.editor_dir() / "editor_settings-4.tres").write_text(text, encoding="utf-8")
    environment = without_secrets(os.environ) | profile.environment()
    for desktop in ("DISPLAY", "WAYLAND_DISPLAY"):
        environment.pop(desktop, None)
    with ExitStack() as stack:
        stack.callback(remove, profile.path)
        process = stack.enter_context(GameProcess(command, environment, log, folder))
        if process.wait(seconds) is None:
            calls = process.stuck_stack()
            where = " It was in {}:{} ({}).".format(*calls[0]) if calls else ""
            raise SetupError(
                f"The {task} did not end within {seconds:g} s.{where} Look for a @tool script or "
                "an importer that never returns; if the game is just large, raise "
                f"PLAYTEST_IMPORT_TIMEOUT. Godot's output is in {log}"
            )
    return process


def _has_unlisted_uids(folder: Path, project: Project) -> bool:
    """Return whether a second scan is needed, as for files that a game's own loader reads."""
    listing = folder / project.data_folder / "uid_cache.bin"
    listed = listing.read_bytes() if listing.is_file() else b""
    files = (sidecar.with_suffix("") for sidecar in folder.rglob("*.uid"))
    return any(
        file.is_file() and os.fsencode(file.relative_to(folder).as_posix()) not in listed
        for file in files
        if file.suffix not in _FOUND_BY_FIRST_SCAN
    )


def _broken_assets(folder: Path) -> list[str]:
    return [
        _res_path(folder, sidecar.with_suffix(""))
        for sidecar in sorted(folder.rglob("*.import"))
        if sidecar.is_file()
        and sidecar.with_suffix("").is_file()
        and b"\nvalid=false" in sidecar.read_bytes().partition(b"[params]")[0]
    ]


def _res_path(folder: Path, file: Path) -> str:
    return "res://" + file.relative_to(folder).as_posix()
