"""Reads a project's export presets."""

from dataclasses import dataclass

from pytest_playtest.core.errors import SetupError
from pytest_playtest.engine.os_errors import explained
from pytest_playtest.engine.project.config_file import read_config, unquote
from pytest_playtest.engine.project.project import Project

PRESETS_FILE = "export_presets.cfg"

_DESKTOPS = ("Linux", "Linux/X11", "Windows Desktop", "macOS")
_ENCRYPTED = (
    "is encrypted, and only an engine that was built with its key can read the pack. Duplicate "
    "the preset, turn off Encrypt Exported PCK in the duplicate, and play that one."
)
_CSHARP = "has C# code, which Godot builds outside the pack. Play the game without `export`."


@dataclass(frozen=True)
class Preset:
    """One entry of the editor's Export window."""

    name: str
    platform: str
    features: tuple[str, ...]
    """Its custom feature tags."""
    is_a_server: bool
    obstacle: str
    """Why its pack cannot be played, if it cannot."""


def find_preset(project: Project, name: str) -> Preset:
    """The preset of that name, which is fit to be played."""
    presets = _read_presets(project)
    preset = next((it for it in presets if it.name == name), None)
    if preset is None:
        names = ", ".join(f'"{it.name}"' for it in presets)
        cure = f"Add one in the editor, under Project > Export, and commit {PRESETS_FILE}."
        raise SetupError(
            f'{project.folder / PRESETS_FILE} has no export preset "{name}". '
            + (f"Name one of these: {names}." if presets else cure)
        )
    if preset.obstacle:
        raise SetupError(f'The export "{name}" {preset.obstacle}')
    return preset


def desktop_preset(project: Project) -> Preset | None:
    """The playable preset for a player's computer. One for Linux is preferred, as CI runs there."""
    playable = [it for it in _read_presets(project) if not (it.obstacle or it.is_a_server)]
    return next((it for system in _DESKTOPS for it in playable if it.platform == system), None)


def _read_presets(project: Project) -> list[Preset]:
    file = project.folder / PRESETS_FILE
    with explained(f"Cannot read {file}", "Check its permissions."):
        values = read_config(file) if file.is_file() else {}
    presets: list[Preset] = []
    while f"{(section := f'preset.{len(presets)}/')}name" in values:
        own = {key.removeprefix(section): unquote(value) for key, value in values.items()}
        tags = own.get("custom_features", "").split(",")
        obstacle = _ENCRYPTED if own.get("encrypt_pck") == "true" else ""
        preset = Preset(
            name=own["name"],
            platform=own.get("platform", ""),
            features=tuple(filter(None, map(str.strip, tags))),
            is_a_server=own.get("dedicated_server") == "true",
            obstacle=_CSHARP if project.uses_csharp else obstacle,
        )
        presets.append(preset)
    return presets
