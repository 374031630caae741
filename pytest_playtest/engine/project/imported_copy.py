"""Keeps a game's imported copy: a mirror that is synced and imported, but never played.

Invariants:
- However it was updated, an imported copy equals one that is imported from nothing.
- It is trusted only while its files match its record, and has no record while it is being changed.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pytest_playtest.core.text import Printer
from pytest_playtest.engine.cache import if_free, read_record, remove, write_record
from pytest_playtest.engine.cache_limit import other_checkouts
from pytest_playtest.engine.install.releases import Engine
from pytest_playtest.engine.project import folder_sync, importer, sharing
from pytest_playtest.engine.project.project import Project
from pytest_playtest.engine.project.sources import Source, as_copied, import_key, without_test_files
from pytest_playtest.engine.project.stale_imports import StaleImports

# Raise this when the imported copy or its record changes shape.
_LAYOUT = 2
_CHECKOUTS_TRIED = 3


@dataclass(frozen=True)
class ImportRecord:
    """What an imported copy was made from, and what the import left in it."""

    sources: dict[str, Source] = field(default_factory=dict)
    """The game's files. Their stamps are left empty, since each checkout has its own."""
    stamps: dict[str, str] = field(default_factory=dict)
    """The imported copy's own files, as `folder_sync.survey` gives them."""
    conditions: str = ""
    """A hash of the settings and programs that every asset was imported under."""
    rewritten: list[str] = field(default_factory=list)
    """The game's files that an import changed or deleted."""
    unusable: list[str] = field(default_factory=list)
    """The assets that could not be imported."""
    allowance: float = 0
    shared: list[str] = field(default_factory=list)
    layout: int = _LAYOUT


def refresh(
    folder: Path, project: Project, sources: Mapping[str, Source], engine: Engine, say: Printer
) -> tuple[ImportRecord, bool]:
    """Update the imported copy in a locked folder. Return its record, and whether it changed."""
    now = {name: Source("", *source[1:]) for name, source in sources.items()}
    conditions, allowance = importer.conditions(project), sharing.allowance()
    old = _trusted_record(folder, conditions)
    if old and old.sources == now and old.allowance == allowance:
        return old, False

    remove(folder.with_name("record"))
    if old is None:  # The copy is new or damaged, or its import failed or was interrupted.
        remove(folder)
        old = _from_another_checkout(folder, project, now, conditions) or ImportRecord()
    to_copy, must_import = _remove_stale(folder, project, old, now)
    for name in to_copy:
        folder_sync.copy_writable(project.folder / name, folder / name)
        now[name] = as_copied(sources[name], project.folder / name, folder / name)

    rewritten, unusable = set(old.rewritten) & now.keys() - to_copy, old.unusable
    if must_import:
        generated = (name for name in old.shared if name not in now or name.endswith(".import"))
        sharing.set_writable(folder, generated, True)
        before = folder_sync.survey(folder)
        unusable = importer.import_game(folder, project, engine, say)
        after = folder_sync.survey(folder)
        rewritten |= {name for name in now if before.get(name) != after.get(name)}
    importer.check_unused(folder, project, unusable)

    shared = _share(folder, project, old)
    stamps = folder_sync.survey(folder)
    new = ImportRecord(now, stamps, conditions, sorted(rewritten), unusable, allowance, shared)
    write_record(folder.with_name("record"), vars(new))
    return new, True


def _trusted_record(folder: Path, conditions: str) -> ImportRecord | None:
    data = read_record(folder.with_name("record"), layout=_LAYOUT, conditions=conditions)
    if not data:
        return None
    data["sources"] = {name: Source(*fields) for name, fields in data["sources"].items()}
    record = ImportRecord(**data)
    if folder_sync.survey(folder) != record.stamps:
        # Deleting a hard link on Windows makes the shared file writable, which changes its stamp.
        sharing.set_writable(folder, record.shared, False)
        if folder_sync.survey(folder) != record.stamps:
            return None
    return record


def _from_another_checkout(
    folder: Path, project: Project, now: Mapping[str, Source], conditions: str
) -> ImportRecord | None:
    """Start from the imported copy of a game with the same name and mostly the same files."""
    if project.uses_csharp:  # A C# build contains absolute paths.
        return None
    for game in other_checkouts(project.folder, project.name)[:_CHECKOUTS_TRIED]:
        other = game / folder.parent.name / folder.name
        with suppress(OSError), if_free(other) as is_free:
            record = _trusted_record(other, conditions) if is_free else None
            if record and 2 * len(now.items() & record.sources.items()) > len(now):
                folder_sync.restore(folder, other, record.stamps, set(record.shared))
                return record
        remove(folder)
    return None


def _remove_stale(
    folder: Path, project: Project, old: ImportRecord, now: Mapping[str, Source]
) -> tuple[set[str], bool]:
    """Delete what is gone or stale. Return the files to copy, and whether to import again."""
    before = old.sources
    changed = {name for name in before.keys() | now.keys() if before.get(name) != now.get(name)}
    old_game, new_game = without_test_files(before), without_test_files(now)
    must_import = import_key(new_game, old.stamps) != import_key(old_game, old.stamps)
    inputs = {it for it in changed if _may_be_imported(it, old_game.get(it), new_game.get(it))}
    to_copy = changed & now.keys()
    if must_import or inputs:
        has_plugins = bool(importer.import_plugins(project))
        imports = StaleImports(folder, old.stamps, now, inputs, has_plugins=has_plugins)
        must_import = must_import or imports.concerns_plugins or bool(imports.stale)
        if must_import:
            imports.drop(project.data_folder)
            to_copy |= {n for n in old.rewritten if n in now and not imports.is_current(n)}
    for name in before.keys() - now.keys():
        remove(folder / name)
        with suppress(OSError):  # This stops at the first folder that is not empty.
            for parent in Path(name).parents[:-1]:
                (folder / parent).rmdir()
    return to_copy, must_import


def _may_be_imported(name: str, before: Source | None, now: Source | None) -> bool:
    """Return whether an import could notice this change. An import runs only tool scripts."""
    if name.endswith(".gd") and before and now and not name.startswith("addons/"):
        return (before.outline, before.ignored) != (now.outline, now.ignored)
    return before != now


def _share(folder: Path, project: Project, old: ImportRecord) -> list[str]:
    """Make the files that copies will share read-only, and return their names."""
    stamps = folder_sync.survey(folder)
    shared = sharing.choose_shared(folder, stamps, project)
    # Copies may still link to a file that is no longer shared, so it is replaced by a new file.
    for name in (set(old.shared) - set(shared)) & stamps.keys():
        draft = folder.with_name("draft")
        folder_sync.copy_writable(folder / name, draft)
        remove(folder / name)
        draft.rename(folder / name)
    sharing.set_writable(folder, shared, False)
    return shared
