"""Has the editor's engine run an exported game's scripts as a release build would."""

from typing import Any

from pytest_playtest.engine.project.exporter import RELEASE_FEATURES
from pytest_playtest.engine.project.gdscript import Assertions, FirstArguments, Members
from pytest_playtest.engine.project.presets import Preset
from pytest_playtest.engine.project.private_copy import PlayableCopy
from pytest_playtest.engine.project.project import EDITOR_FEATURES

_RELEASE = "stand_ins/calls/release.gd"
_READS = ("open", "open_compressed", "file_exists", "get_file_as_string", "get_file_as_bytes")

REDIRECTS = (
    Assertions(_RELEASE, ("assert",)),
    Members(_RELEASE, ("is_debug_build", "has_feature"), "OS"),
    FirstArguments(_RELEASE, _READS, r"\bFileAccess", "file"),
    FirstArguments(_RELEASE, ("open", "get_files_at"), r"\bDirAccess", "folder"),
    FirstArguments(_RELEASE, ("load", "exists"), r"\w", "resource"),
)
"""They apply whether or not stand-ins are on."""


def for_the_hooks(copy: PlayableCopy, preset: Preset) -> dict[str, Any]:
    """The feature tags that the export changes, and where the unexported files are."""
    gained = dict.fromkeys((*RELEASE_FEATURES, *preset.features), True)
    features = dict.fromkeys(EDITOR_FEATURES, False) | gained
    return {"features": features, "project": copy.folder.as_posix()}
