"""Finds an export preset whose pack can be played, or says why the named one cannot be."""

from dataclasses import dataclass

from pytest_playtest.core.errors import SetupError, explained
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
    why_unplayable: str
    """The reason that its pack cannot be played. It is empty if the pack can be."""


def find_preset(project: Project, name: str) -> Preset:
    """Return the preset with this name, or raise if it is missing or cannot be played."""
    presets = _read_presets(project)
    preset = next((it for it in presets if it.name == name), None)
    if preset is None:
        names = ", ".join(f'"{it.name}"' for it in presets)
        cure = f"Add one in the editor, under Project > Export, and commit {PRESETS_FILE}."
        raise SetupError(
            f'{project.folder / PRESETS_FILE} has no export preset "{name}". '
            + (f"Name one of these: {names}." if presets else cure)
        )
    if preset.why_unplayable:
        raise SetupError(f'The export "{name}" {preset.why_unplayable}')
    return preset


def desktop_preset(project: Project) -> Preset | None:
    """Return a playable desktop preset. One for Linux is preferred, as CI runs there."""
    playable = [it for it in _read_presets(project) if not (it.why_unplayable or it.is_a_server)]
    return next((it for system in _DESKTOPS for it in playable if it.platform == system), None)


def _read_presets(project: Project) -> list[Preset]:
    file = project.folder / PRESETS_FILE
    with explained(f"Cannot read {file}", "Check its permissions."):
        values = read_config(file) if file.is_file() else {}
    presets: list[Preset] = []
    while f"{(section := f'preset.{len(presets)}/')}name" in values:
        fields = {key.removeprefix(section): unquote(value) for key, value in values.items()}
        tags = fields.get("custom_features", "").split(",")
        why_unplayable = _ENCRYPTED if fields.get("encrypt_pck") == "true" else ""
        preset = Preset(
            name=fields["name"],
            platform=fields.get("platform", ""),
            features=tuple(filter(None, map(str.strip, tags))),
            is_a_server=fields.get("dedicated_server") == "true",
            why_unplayable=_CSHARP if project.uses_csharp else why_unplayable,
        )
        presets.append(preset)
    return presets
