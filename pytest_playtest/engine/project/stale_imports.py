"""Removes from an imported folder whatever a fresh import of the changed game would not make.

Godot imports an asset again only if that very file changed, and keeps the output of a deleted
asset. Here an asset is also stale when a file that its importer may have read has changed. A
doubtful asset counts as stale, which costs only time.
"""

import hashlib
import os
import posixpath
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from pytest_playtest.engine.cache import remove
from pytest_playtest.engine.project.folder_sync import FOLDER

# The engine's importers, by what they read. Any other importer may read anything.
_READ_ONE_FILE = (
    *(b"texture", b"svg", b"image", b"bitmap", b"2d_array_texture", b"3d_texture"),
    *(b"cubemap_texture", b"cubemap_array_texture", b"wav", b"oggvorbisstr", b"mp3"),
    *(b"font_data_dynamic", b"font_data_image", b"keep", b"skip"),
)
_READ_NAMED_FILES = (
    *(b"scene", b"animation_library", b"wavefront_obj"),
    *(b"font_data_bmfont", b"glsl", b"csv_translation"),
)
_IMPORTER = re.compile(rb'^importer="(.*)"', re.MULTILINE)
_IMPORT_SCRIPT = re.compile(rb'^import_script/path="[^"]', re.MULTILINE)
_MAKES_A_SCENE = b'\ntype="PackedScene"'
# These name further files: a model's .mtl names its textures, and shader includes can be nested.
_NAME_OTHER_FILES = (".mtl", ".glsl", ".glslinc", ".inc")
_NOT_IN_MODELS = (".gd", ".tscn", ".uid", ".cs", ".md", ".json", ".txt", ".godot")
_HIDES_ITS_FOLDER = ("/.gdignore", "/project.godot")
# With more changed files than this, importing every model is quicker than searching the models.
_MOST_SEARCHED_FOR = 50
_PATH_HASH = re.compile(r"-([0-9a-f]{32})\b")


class StaleImports:
    """Finds the imports that a change makes stale, in a folder as the last import left it.

    `stamps` is the folder's survey, `sources` are the game's present files, and `changed` those
    that were added, deleted or edited. `has_plugins` says that the game has import plugins.
    """

    def __init__(
        self,
        folder: Path,
        stamps: dict[str, str],
        sources: Collection[str],
        changed: Collection[str],
        *,
        has_plugins: bool,
    ) -> None:
        self._folder, self._stamps, self._sources = folder, stamps, sources
        self._changed = {name.removesuffix(".import") for name in changed}
        self._has_plugins = has_plugins
        self._only_scenes_changed = all(
            name.endswith(".tscn") and not name.startswith("addons/") for name in changed
        )
        self.concerns_plugins = has_plugins and not self._only_scenes_changed
        """Whether an import plugin may now take a file that has never been imported."""
        self._hidden = tuple(
            name.rpartition("/")[0] + "/" for name in changed if name.endswith(_HIDES_ITS_FOLDER)
        )
        self._inputs = self._changed_inputs()
        self._generators: dict[str, list[str]] = {}
        """The assets whose import may write files beside them, by their path without suffix."""
        self._assets = [
            name.removesuffix(".import")
            for name, stamp in stamps.items()
            if name.endswith(".import") and stamp != FOLDER
        ]
        self.stale = set(filter(self._is_stale, self._assets))
        for name in stamps.keys() | self._changed:
            generators = self._generators_of(name)
            is_generated = name not in sources and name in stamps and stamps[name] != FOLDER
            if name in self._changed or (is_generated and not self.stale.isdisjoint(generators)):
                self.stale.update(generators)

    def is_current(self, name: str) -> bool:
        """Return whether the next import would write this generated file just as it is."""
        owner = name.removesuffix(".import").removesuffix(".uid")
        if owner in self.stale or owner in self._changed:
            return False
        if owner != name and owner in self._sources:
            return True
        generators = self._generators_of(owner)
        return bool(generators) and self.stale.isdisjoint(generators)

    def drop(self, data_folder: str) -> None:
        """Delete all that is stale, and the engine's lists of files, ids and classes."""
        kept = {
            hashlib.md5(os.fsencode(f"res://{asset}"), usedforsecurity=False).hexdigest()
            for asset in self._assets
            if self.is_current(f"{asset}.import")
        }
        for name in reversed(self._stamps):
            if name in self._sources or name.startswith(f"{data_folder}/mono/"):
                continue
            if self._stamps[name] == FOLDER:
                with suppress(OSError):  # The folder is not empty.
                    (self._folder / name).rmdir()
            elif name.startswith(f"{data_folder}/imported/"):
                if kept.isdisjoint(_PATH_HASH.findall(name)):
                    remove(self._folder / name)
            elif not self.is_current(name):
                remove(self._folder / name)

    def _is_stale(self, asset: str) -> bool:
        sidecar = (self._folder / f"{asset}.import").read_bytes()
        importer = _IMPORTER.search(sidecar)
        if importer and importer[1] not in _READ_ONE_FILE:
            self._generators.setdefault(posixpath.splitext(asset)[0], []).append(asset)
            runs_an_addon = self._has_plugins or importer[1] not in _READ_NAMED_FILES
            # An addon may build on the game's scenes to make a scene, but not to make a sound.
            is_affected = _MAKES_A_SCENE in sidecar or not self._only_scenes_changed
            may_read_it = _IMPORT_SCRIPT.search(sidecar) or (runs_an_addon and is_affected)
            if may_read_it or self._names_any(asset, self._inputs):
                return True
        if asset in self._changed or asset.startswith(self._hidden):
            return True
        options = sidecar.partition(b"[params]")[2]
        return b"://" in options and any(
            word in options for word in _file_name_forms(self._changed)
        )

    def _changed_inputs(self) -> set[str]:
        """Return the changed files that a model may name, and the files that name those."""
        found = {name for name in self._changed if not name.endswith(_NOT_IN_MODELS)}
        indirect = {name for name in self._stamps if name.endswith(_NAME_OTHER_FILES)}
        while more := {name for name in indirect - found if self._names_any(name, found)}:
            found |= more
        return found

    def _names_any(self, name: str, others: Collection[str]) -> bool:
        # A .blend file is compressed, so it cannot be searched.
        if not others or len(others) > _MOST_SEARCHED_FOR or name.endswith(".blend"):
            return bool(others)
        file = self._folder / name
        content = file.read_bytes() if file.is_file() else b""
        return any(word in content for word in _file_name_forms(others))

    def _generators_of(self, name: str) -> list[str]:
        """Return the assets that may generate a file, as ship.glb generates ship_hull.png."""
        if not self._generators or name.endswith((".gd", ".tscn", ".uid")):
            return []
        stems = (name[: cut.start()] for cut in re.finditer(r"[._](?=[^/]*\.[^/]*$)", name))
        return [
            asset
            for stem in stems
            for asset in self._generators.get(stem, ())
            if asset != name.removesuffix(".import")
        ]


def _file_name_forms(names: Iterable[str]) -> set[bytes]:
    plain = {os.fsencode(posixpath.basename(name)) for name in names}
    return plain | {quote(name).encode() for name in plain}
