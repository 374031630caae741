"""Keeps one folder equal to another, copying only the files that differ."""

import os
import shutil
import stat
import sys
from collections.abc import Container, Mapping
from contextlib import suppress
from pathlib import Path

from pytest_playtest.engine.cache import remove

FOLDER = "folder"


def survey(root: Path) -> dict[str, str]:
    """Return a stamp for each file and folder below `root`, by relative path, parents first.

    A file's stamp changes when it is written to. Links are not followed.
    """
    stamps: dict[str, str] = {}

    def visit(folder: str, prefix: str) -> None:
        with os.scandir(folder) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    stamps[prefix + entry.name] = FOLDER
                    visit(entry.path, f"{prefix}{entry.name}/")
                else:
                    # A listing on Windows misses what was written through another hard link.
                    listed = sys.platform != "win32"
                    status = entry.stat(follow_symlinks=False) if listed else os.lstat(entry)
                    stamps[prefix + entry.name] = stamp_of(status)

    if root.is_dir():
        visit(str(root), "")
    return stamps


def stamp_of(status: os.stat_result) -> str:
    """Return a file's stamp: its mode, size and time of change."""
    return f"{status.st_mode} {status.st_size} {status.st_mtime_ns}"


def size_of(stamp: str) -> int:
    """Return the size in bytes of the file that has this stamp."""
    return int(stamp.split()[1])


def restore(copy: Path, original: Path, stamps: Mapping[str, str], shared: Container[str]) -> None:
    """Make `copy` equal to `original`, whose survey is `stamps`, linking the `shared` files."""
    found = survey(copy)
    for name in reversed(found):
        if found[name] != stamps.get(name):
            remove(copy / name)
    copy.mkdir(exist_ok=True)
    for name, stamp in stamps.items():
        if found.get(name) == stamp:
            continue
        if stamp == FOLDER:
            (copy / name).mkdir()
            continue
        if name in shared:
            with suppress(OSError):  # Not every file system has hard links.
                (copy / name).hardlink_to(original / name)
                continue
        shutil.copy2(original / name, copy / name, follow_symlinks=False)


def copy_writable(source: Path, target: Path) -> None:
    """Copy a file's content, never a link to it, and make it writable whatever the source is."""
    target.parent.mkdir(parents=True, exist_ok=True)
    remove(target)
    shutil.copyfile(source, target)
    target.chmod(stat.S_IMODE(source.stat().st_mode) | stat.S_IRUSR | stat.S_IWUSR)
