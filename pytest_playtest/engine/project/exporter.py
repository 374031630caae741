"""Has the engine export a game, caches the pack, and lays it out to be played.

The editor exports the game as the user wrote it. The pack's scripts are compiled, though, and the
hooks need them rewritten and readable. So each script's `.remap` is then pointed back at the
script's own path, where the engine finds the text beside the pack. A folder's listing is of the
pack alone, and so stays as a player's game would see it.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pytest_playtest.core.text import Printer
from pytest_playtest.engine import cache, cache_limit
from pytest_playtest.engine.cache import short_hash
from pytest_playtest.engine.install.releases import Engine
from pytest_playtest.engine.project import folder_sync, importer
from pytest_playtest.engine.project.config_file import append_config
from pytest_playtest.engine.project.gdscript import Assertions, FirstArguments, Members
from pytest_playtest.engine.project.pack_file import PackFile
from pytest_playtest.engine.project.presets import Preset
from pytest_playtest.engine.project.private_copy import PlayableCopy, playable_copy
from pytest_playtest.engine.project.project import EDITOR_FEATURES, OVERRIDE_FILE, Project
from pytest_playtest.engine.project.sources import play_key

_RELEASE = "stand_ins/calls/release.gd"
_READS = ("open", "open_compressed", "file_exists", "get_file_as_string", "get_file_as_bytes")
RELEASE_REDIRECTS = (
    Assertions(_RELEASE, ("assert",)),
    Members(_RELEASE, ("is_debug_build", "has_feature"), "OS"),
    FirstArguments(_RELEASE, _READS, r"\bFileAccess", "file"),
    FirstArguments(_RELEASE, ("open", "get_files_at"), r"\bDirAccess", "folder"),
    FirstArguments(_RELEASE, ("load", "exists"), r"\w", "resource"),
)
"""They make the editor's engine run scripts as a release build would, with stand-ins off too."""

_RELEASE_FEATURES = ("release", "template", "template_release")
_PACK = "game.pck"
# Raise this when the cached pack or its record changes shape.
_LAYOUT = 1
# An export puts an extension's libraries beside the pack.
_LIBRARY_SUFFIXES = (".so", ".dll", ".dylib", ".framework/")


@dataclass(frozen=True)
class Export:
    """A pack that is ready for one run, which starts in the pack's folder."""

    pack: Path
    left_out: list[str]
    """The project's files that the pack lacks, by their paths from res://."""


def export(
    copy: PlayableCopy, project: Project, preset: Preset, engine: Engine, say: Printer
) -> Export:
    """Export a prepared copy, or reuse its cached pack. The result lasts as long as the copy."""
    # Runs whose stand-ins differ have a pack each, so that they do not evict each other's.
    variant = short_hash(ascii([preset.name, copy.redirects]))
    kept = cache.game_cache(project.folder) / engine.folder_name / "exports" / variant
    folder, pack = copy.folder / ".exported", kept / _PACK
    with cache.explaining_disk_errors():
        with cache.locked(kept, say, f"exporting {project.name}"):
            stamp = pack.is_file() and folder_sync.stamp_of(pack.stat())
            record = cache.read_record(kept / "record", key=_key(copy, copy), stamp=stamp)
            record = record or _make_pack(pack, copy, project, preset, engine, say)
            folder_sync.restore(folder, kept, {_PACK: record["stamp"]}, {_PACK})
        libraries = [it for it in copy.sources if any(end in it for end in _LIBRARY_SUFFIXES)]
        for name in (*record["beside"], *(libraries if copy.has_compiled_code else ())):
            folder_sync.copy_writable(copy.folder / name, folder / name)
        _write_settings(folder / OVERRIDE_FILE, copy, project)
    return Export(folder / _PACK, record["left_out"])


def export_config(copy: PlayableCopy, preset: Preset) -> dict[str, Any]:
    """Return the hooks' config for an export: its feature tags, and the unexported folder."""
    gained = dict.fromkeys((*_RELEASE_FEATURES, *preset.features), True)
    features = dict.fromkeys(EDITOR_FEATURES, False) | gained
    return {"features": features, "project": copy.folder.as_posix()}


def _key(exported: PlayableCopy, played: PlayableCopy) -> str:
    """Return a pack's cache key. The copies' sources differ only if a file was just saved."""
    return short_hash(ascii([_LAYOUT, play_key(exported.sources), played.rewritten]))


def _make_pack(
    pack: Path, copy: PlayableCopy, project: Project, preset: Preset, engine: Engine, say: Printer
) -> dict[str, Any]:
    """Export the game, and return the new pack's record."""
    # The old pack is deleted, never overwritten, as other runs may be playing hard links to it.
    cache.remove(pack.parent)
    pack.parent.mkdir()
    with playable_copy(project, engine, overrides={}, say=say) as pristine:
        importer.export_pack(pristine.folder, project, preset.name, pack, engine, say)
    packed = PackFile(pack)
    texts = [it for it in copy.sources if it.endswith(".gd") or it in copy.rewritten]
    beside = [name for name in texts if f"{name}.remap" in packed.entries]
    remaps = {f"{name}.remap": _remap_to(f"res://{name}") for name in beside}
    inside = {it: (copy.folder / it).read_bytes() for it in copy.rewritten if it in packed.entries}
    packed.replace(remaps | inside)
    present = {it.removesuffix(".remap").removesuffix(".import") for it in packed.entries}
    record = {
        "key": _key(pristine, copy),
        "stamp": folder_sync.stamp_of(pack.stat()),
        "beside": beside,
        "left_out": sorted(copy.sources.keys() - present - packed.entries.keys()),
    }
    cache.write_record(pack.with_name("record"), record)
    cache_limit.note_growth(project.folder, project.name)
    return record


def _remap_to(path: str) -> bytes:
    return f"[remap]\n\npath={json.dumps(path, ensure_ascii=False)}\n".encode()


def _write_settings(file: Path, copy: PlayableCopy, project: Project) -> None:
    """Write a release build's feature tags, and erase the values that only the editor gets."""
    file.write_text(f'_custom_features="{",".join(_RELEASE_FEATURES)}"\n', encoding="utf-8")
    erased = dict.fromkeys(project.only_under(EDITOR_FEATURES), "null")
    # A release build has no warnings, so none of them can be an error there.
    append_config(file, erased | copy.overrides | {"debug/gdscript/warnings/enable": "false"})
