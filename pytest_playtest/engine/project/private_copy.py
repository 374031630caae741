"""Gives each run a private, imported copy of the game, so that the real folder is only read.

The cache holds one master for each game and engine, which is synced and imported but never played,
and a pool of copies of it, each leased to one run at a time.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from pytest_playtest.engine.cache import (
    Say,
    explaining_disk_errors,
    game_cache,
    leased,
    locked,
    read_record,
    remove,
    write_record,
)
from pytest_playtest.engine.install.finder import Engine
from pytest_playtest.engine.project import folder_sync
from pytest_playtest.engine.project.config_file import append_config
from pytest_playtest.engine.project.importer import import_game
from pytest_playtest.engine.project.project import OVERRIDE_FILE, PROJECT_FILE, Project
from pytest_playtest.engine.project.sources import Source, fingerprint, import_key, read_sources

# Raise this when the master or its record changes shape.
_LAYOUT = 1


@dataclass(frozen=True)
class PlayableCopy:
    """An imported copy that the game may write to. `fingerprint` is of the game's sources."""

    folder: Path
    fingerprint: str
    _code: tuple[str, ...] = field(repr=False)
    _memory: Path = field(repr=False)

    def mentions(self, word: str) -> bool:
        """Whether any script or scene has this as a whole word."""
        answers = read_record(self._memory).get(self.fingerprint, {})
        if word not in answers:
            answers[word] = self._search(word.encode())
            with suppress(OSError):  # Only speed is lost.
                write_record(self._memory, {self.fingerprint: answers})
        return bool(answers[word])

    def _search(self, word: bytes) -> bool:
        whole = re.compile(rb"(?<!\w)%b(?!\w)" % re.escape(word))
        for name in self._code:
            with suppress(FileNotFoundError):
                text = (self.folder / name).read_bytes()
                # A script inside a scene has its line ends and tabs escaped.
                if word in text and whole.search(re.sub(rb"\\[nt]", b" ", text)):
                    return True
        return False


@contextmanager
def playable_copy(
    project: Project, engine: Engine, *, overrides: Mapping[str, str], say: Say
) -> Iterator[PlayableCopy]:
    """Lease a pristine copy, with `overrides` (setting: Godot literal) on top of its settings."""
    home = game_cache(project.folder) / f"{engine.version}{'-dotnet' if engine.dotnet else ''}"
    master = home / "master"
    with leased(home / "copies") as folder:
        with explaining_disk_errors():
            with locked(master, say, f"importing {project.name}"):
                sources, stamps = _refresh(master, project, engine, say)
                folder_sync.restore(folder, master, stamps)
            if overrides:
                deaf = project.setting("application/config/disable_project_settings_override")
                append_config(
                    folder / (PROJECT_FILE if deaf == "true" else OVERRIDE_FILE), overrides
                )
        code = [n for n, s in sources.items() if n.endswith((".gd", ".tscn")) and not s.ignored]
        yield PlayableCopy(folder, fingerprint(sources), tuple(code), home / "mentions")


def _refresh(
    master: Path, project: Project, engine: Engine, say: Say
) -> tuple[dict[str, Source], dict[str, str]]:
    """Bring the master up to date, and return the game's sources and the master's survey."""
    record_file = master.with_name("record")
    record = read_record(record_file)
    stamps = folder_sync.survey(master)
    if record.get("layout") == _LAYOUT and record["stamps"] == stamps:
        known = {name: Source(*fields) for name, fields in record["sources"].items()}
    else:  # New, damaged, or left by an import that failed or was interrupted.
        remove(master)
        known = {}

    sources = read_sources(project.folder, known)
    if sources == known:
        return sources, stamps

    remove(record_file)
    must_import = import_key(sources, stamps) != import_key(known, stamps)
    _sync(master, project.folder, known, sources)
    if must_import:
        _drop_leftovers(master, sources)
        import_game(master, project, engine, master.with_name("import.log"), say)
    stamps = folder_sync.survey(master)
    write_record(record_file, {"layout": _LAYOUT, "sources": sources, "stamps": stamps})
    return sources, stamps


def _sync(
    master: Path, game: Path, before: Mapping[str, Source], now: Mapping[str, Source]
) -> None:
    for name in before.keys() - now.keys():
        remove(master / name)
        with suppress(OSError):  # Stops at the first folder that still holds something.
            for parent in Path(name).parents[:-1]:
                (master / parent).rmdir()
    for name, source in now.items():
        if name not in before or before[name].digest != source.digest:
            folder_sync.copy_writable(game / name, master / name)


def _drop_leftovers(master: Path, sources: Mapping[str, Source]) -> None:
    """Delete what earlier imports made for files that are gone, or those would still load."""
    owners = {name.rpartition(".")[0] for name in sources}

    def has_owner(name: str) -> bool:
        stem, _, suffix = name.rpartition(".")
        if suffix == "translation":  # text.csv gives text.en.translation.
            return stem.rpartition(".")[0] in owners
        return suffix not in ("import", "uid") or (master / stem).exists()

    for name, stamp in reversed(folder_sync.survey(master).items()):
        if name.startswith(".godot") or name in sources:
            continue
        if stamp == folder_sync.FOLDER:
            with suppress(OSError):
                (master / name).rmdir()
        elif not has_owner(name):
            remove(master / name)
