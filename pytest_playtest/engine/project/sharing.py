"""Chooses the files of a big game that its copies share, as read-only hard links to the master."""

import os
import re
import stat
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from pytest_playtest.core.errors import SetupError
from pytest_playtest.engine.cache import number_from_environment
from pytest_playtest.engine.project import folder_sync
from pytest_playtest.engine.project.project import Project

_ALLOWANCE = "PLAYTEST_COPY_MB"
_DEFAULT_MB = 64
_BLOCK = 4096
_WRITES = re.compile(rb"\b(?:WRITE|READ_WRITE|WRITE_READ|save\w*|copy\w*)\b")
_PATH = re.compile(rb"""(?<!load\()["']res://([^"'\n]+)["']""")


def allowance() -> float:
    """How many bytes of a game each copy has to itself."""
    return number_from_environment(_ALLOWANCE, _DEFAULT_MB, "megabytes") * 1e6


def choose_shared(master: Path, stamps: Mapping[str, str], project: Project) -> list[str]:
    """All but the files that the game is likeliest to write to. Of a small game, none."""
    sizes = {
        name: -(-folder_sync.size_of(stamp) // _BLOCK) * _BLOCK
        for name, stamp in stamps.items()
        if stamp != folder_sync.FOLDER
    }
    left = allowance()
    if sum(sizes.values()) <= left:
        return []
    own = {*project.settings_files, *_named_by_writers(master, sizes)}

    def rank(name: str) -> tuple[bool, bool, int, str]:
        is_the_engines = name.startswith(f"{project.data_folder}/") or name.endswith(".import")
        return is_the_engines, f"{name}.import" in sizes, sizes[name], name

    shared = []
    for name in sorted(sizes.keys() - own, key=rank):
        left -= sizes[name]
        if left < 0:
            shared.append(name)
    return shared


def set_writable(master: Path, names: Iterable[str], writable: bool) -> None:
    """Make these files writable or read-only, which holds for every link to them."""
    for name in names:
        with suppress(FileNotFoundError):
            mode = stat.S_IMODE((master / name).stat().st_mode)
            wanted = mode | stat.S_IWUSR if writable else mode & ~0o222
            if wanted != mode:
                (master / name).chmod(wanted)


def check_unwritten(copy: Path, shared: Collection[str], stamps: Mapping[str, str]) -> None:
    """Refuse a run during which a shared file changed. Read-only does not stop root."""
    for name in shared:
        try:
            status = os.lstat(f"{copy}/{name}")
        except OSError:  # The game deleted its own link.
            continue
        if folder_sync.stamp_of(status) != stamps[name] and not status.st_mode & stat.S_IWUSR:
            raise SetupError(
                f"The game wrote to res://{name}, which the runs of a big game share, so this "
                "run proves nothing. Your own file is untouched. Write to user:// instead, or set "
                f"{_ALLOWANCE}=inf to give each run a whole copy."
            )


def _named_by_writers(master: Path, names: Iterable[str]) -> set[str]:
    scripts = ((master / name).read_bytes() for name in names if name.endswith((".gd", ".cs")))
    return {
        os.fsdecode(path)
        for text in scripts
        if _WRITES.search(text)
        for path in _PATH.findall(text)
    }
