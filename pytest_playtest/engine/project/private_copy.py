"""Gives each run a private, imported copy of the game, so that the real folder is only read.

The cache holds one master for each game and engine, which is synced and imported but never played,
and a pool of copies of it, each leased to one run at a time.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from pytest_playtest.engine import cache_limit
from pytest_playtest.engine.cache import (
    Say,
    explaining_disk_errors,
    leased,
    locked,
    read_record,
    write_record,
)
from pytest_playtest.engine.install.finder import Engine
from pytest_playtest.engine.project import folder_sync, sharing
from pytest_playtest.engine.project.config_file import append_config
from pytest_playtest.engine.project.master import refresh
from pytest_playtest.engine.project.project import Project
from pytest_playtest.engine.project.sources import current_sources, fingerprint


@dataclass(frozen=True)
class PlayableCopy:
    """An imported copy that the game may write to. `fingerprint` is of the game's sources."""

    folder: Path
    fingerprint: str
    _code: tuple[str, ...] = field(repr=False)
    _memory: Path = field(repr=False)
    _project: Project = field(repr=False)

    def override(self, settings: Mapping[str, str]) -> None:
        """Put values (setting: Godot literal) on top of the game's own, tagged ones too."""
        file = self.folder / self._project.settings_files[-1]
        tagged = {key: settings[name] for name in settings for key in self._project.variants(name)}
        file.parent.mkdir(parents=True, exist_ok=True)
        append_config(file, {**settings, **tagged})

    @property
    def has_unread_code(self) -> bool:
        """Whether it has C# or an extension, which `mentions` cannot look into."""
        extensions = self.folder / self._project.data_folder / "extension_list.cfg"
        return self._project.uses_csharp or extensions.exists()

    def mentions(self, *words: str) -> bool:
        """Whether any script or scene has one of these as a whole word."""
        answers, key = read_record(self._memory).get(self.fingerprint, {}), " ".join(words)
        if key not in answers:
            answers[key] = self._search([word.encode() for word in words])
            with suppress(OSError):  # Only speed is lost.
                write_record(self._memory, {self.fingerprint: answers})
        return bool(answers[key])

    def _search(self, words: list[bytes]) -> bool:
        whole = re.compile(rb"(?<!\w)(?:%b)(?!\w)" % b"|".join(map(re.escape, words)))
        for name in self._code:
            with suppress(FileNotFoundError):
                text = (self.folder / name).read_bytes()
                # A script inside a scene has its line ends and tabs escaped.
                if any(it in text for it in words) and whole.search(re.sub(rb"\\[nt]", b" ", text)):
                    return True
        return False


@contextmanager
def playable_copy(
    project: Project, engine: Engine, *, overrides: Mapping[str, str], say: Say
) -> Iterator[PlayableCopy]:
    """Lease a pristine copy, with `overrides` (setting: Godot literal) on top of its settings."""
    build = f"{engine.version}{'-dotnet' if engine.dotnet else ''}"
    with cache_limit.in_use(project.folder) as cache, leased(cache / build / "copies") as folder:
        original, is_new = cache / build / "master", not folder.exists()
        sources = current_sources(project.folder, project.data_folder, say)
        with explaining_disk_errors():
            with locked(original, say, f"importing {project.name}"):
                master, has_changed = refresh(original, project, sources, engine, say)
                folder_sync.restore(folder, original, master.stamps, set(master.shared))
            code = [n for n, s in sources.items() if n.endswith((".gd", ".tscn")) and not s.ignored]
            memory = cache / build / "mentions"
            copy = PlayableCopy(folder, fingerprint(master.sources), tuple(code), memory, project)
            if overrides:
                copy.override(overrides)
        if is_new or has_changed:
            cache_limit.note_growth(project.folder, project.name)
        yield copy
        sharing.check_unwritten(folder, master.shared, master.stamps)
