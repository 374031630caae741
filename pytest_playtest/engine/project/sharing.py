"""Chooses the files of a big game that its copies share, as read-only hard links."""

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
    """Return how many bytes of a game each playable copy has to itself."""
    return number_from_environment(_ALLOWANCE, _DEFAULT_MB, "megabytes") * 1e6


def choose_shared(imported: Path, stamps: Mapping[str, str], project: Project) -> list[str]:
    """Return the files to share: those past the allowance that are least likely to be written."""
    sizes = {
        name: -(-folder_sync.size_of(stamp) // _BLOCK) * _BLOCK
        for name, stamp in stamps.items()
        if stamp != folder_sync.FOLDER
    }
    left = allowance()
    if sum(sizes.values()) <= left:
        return []
    private = {*project.settings_files, *_named_by_writers(imported, sizes)}

    def rank(name: str) -> tuple[bool, bool, int, str]:
        is_generated = name.startswith(f"{project.data_folder}/") or name.endswith(".import")
        return is_generated, f"{name}.import" in sizes, sizes[name], name

    shared = []
    for name in sorted(sizes.keys() - private, key=rank):
        left -= sizes[name]
        if left < 0:
            shared.append(name)
    return shared


def set_writable(imported: Path, names: Iterable[str], writable: bool) -> None:
    """Make these files writable or read-only, which affects every hard link to them."""
    for name in names:
        with suppress(FileNotFoundError):
            mode = stat.S_IMODE((imported / name).stat().st_mode)
            wanted = mode | stat.S_IWUSR if writable else mode & ~0o222
            if wanted != mode:
                (imported / name).chmod(wanted)


def check_unwritten(copy: Path, shared: Collection[str], stamps: Mapping[str, str]) -> None:
    """Raise a SetupError if a run changed a shared file. Read-only does not stop root."""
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


def _named_by_writers(imported: Path, names: Iterable[str]) -> set[str]:
    """Return the res:// paths named in scripts that write files, except paths that are loaded."""
    scripts = ((imported / name).read_bytes() for name in names if name.endswith((".gd", ".cs")))
    return {
        os.fsdecode(path)
        for text in scripts
        if _WRITES.search(text)
        for path in _PATH.findall(text)
    }
