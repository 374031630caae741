"""Which files make up a game, and which of their changes call for a new import."""

import hashlib
import os
import re
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pytest_playtest.engine.cache import (
    Say,
    cache_folder,
    explaining_disk_errors,
    game_cache,
    locked,
    read_record,
    write_record,
)
from pytest_playtest.engine.os_errors import explained

_TOOL_FOLDERS = frozenset(
    {"__pycache__", "node_modules", "allure-report", "allure-results", "playtest-runs"}
)
# A virtualenv, a conda environment, a run folder and Godot's own cache, whatever they are called.
_TOOL_MARKS = ("pyvenv.cfg", "conda-meta", "eventos.jsonl", "global_script_class_cache.cfg")
_ALLURE_FILE = re.compile(r"[0-9a-f-]{36}-(?:result|container|attachment)\.")
# Files that lie among a game's own and mean nothing to Godot, unless an addon imports them.
_NOT_RESOURCES = (".py", ".md", ".toml", ".ini", ".xml", ".yml", ".yaml", ".log", ".txt", ".json")
_NOT_PLAYED = (".py", ".md", ".gdignore")
_DECLARATION = re.compile(rb"^.*(?:\bclass_name\b|\bextends\b|@icon|@abstract).*$", re.MULTILINE)
_TEST = re.compile(r"(?:^|/)(?:test_[^/]*|[^/]*_test|conftest)\.py$")
_FORMAT = 1
# A file this new could change again without its times showing it.
_SETTLED_NS = 2_000_000_000


class Source(NamedTuple):
    """One file of a game."""

    stamp: str
    """Its size and times, which spare reading it again."""
    digest: str
    """Of its content."""
    outline: str
    """Of as much of its content as an import depends on."""
    ignored: bool
    """Whether it is under a .gdignore."""


def is_tool_folder(name: str, contents: Collection[str]) -> bool:
    """Whether a folder belongs to a tool, such as Git, Python or ourselves, and to no game."""
    marked = any(mark in contents for mark in _TOOL_MARKS) or any(map(_ALLURE_FILE.match, contents))
    return marked or _has_tool_name(name)


def visible_files(game: Path) -> Iterator[Path]:
    """The files of a game that Godot sees, each folder's own before those of its folders."""
    for parent, folders, names in os.walk(game):
        folder = Path(parent)
        if folder != game and (is_tool_folder(folder.name, names) or ".gdignore" in names):
            folders.clear()
        else:
            folders.sort()
            yield from (folder / name for name in sorted(names))


def is_test(name: str) -> bool:
    """Whether a file among the game's is pytest's."""
    return _TEST.search(name) is not None


def current_sources(game: Path, data_folder: str, say: Say) -> dict[str, Source]:
    """The game's files by relative path. Only those that changed since the last call are read."""
    record = game_cache(game) / "sources" / "record"
    with explaining_disk_errors(), locked(record, say, "reading the game's files"):
        kept = read_record(record, format=_FORMAT).get("sources", {})
        known = {name: Source(*fields) for name, fields in kept.items()}
        sources = read_sources(game, known, data_folder)
        if sources != known:
            write_record(record, {"format": _FORMAT, "sources": sources})
    return sources


def read_sources(
    game: Path, known: Mapping[str, Source], data_folder: str = ".godot"
) -> dict[str, Source]:
    """The game's files by relative path. Those that are as `known` has them are not read."""
    sources = {}
    settled = time.time_ns() - _SETTLED_NS
    closed = (str(cache_folder()), str(game / data_folder))
    with explained("Cannot read the game", f"Make that readable, or move it out of {game}."):
        for name, entry, ignored in _walk(str(game), "", closed, ignored=False):
            status = entry.stat()
            stamp = _stamp(status, ignored)
            source = known.get(name)
            if source is None or source.stamp != stamp:
                trusted = stamp if status.st_mtime_ns < settled else ""
                source = Source(trusted, *_digests(game / name), ignored)
            sources[name] = source
    return sources


def as_copied(source: Source, original: Path, copy: Path) -> Source:
    """What a copy holds, though the original was saved again after it was read. With no stamp."""
    with suppress(OSError):
        if source.stamp == _stamp(original.stat(), source.ignored):
            return source._replace(stamp="")
    return Source("", *_digests(copy), source.ignored)


def play_key(sources: Mapping[str, Source]) -> str:
    """Changes with any file that the game could read."""
    return _combined({name: it.digest for name, it in sources.items() if not is_test(name)})


def fingerprint(sources: Mapping[str, Source]) -> str:
    """Equal for equal games on any machine, whatever tests and notes lie among their files."""
    seen = (name for name, source in sources.items() if not source.ignored)
    return _combined({it: sources[it].digest for it in seen if not it.endswith(_NOT_PLAYED)})


def import_key(sources: Mapping[str, Source], imported: Collection[str] = ()) -> str:
    """Stays the same for as long as an import stays good. `imported` is what the last one left."""
    present = {*sources, *imported}
    seen = (name for name, source in sources.items() if not source.ignored)
    inputs = (it for it in seen if not it.endswith(_NOT_RESOURCES) or f"{it}.import" in present)
    return _combined({name: sources[name].outline for name in inputs})


def _stamp(status: os.stat_result, ignored: bool) -> str:
    # A listing on Windows gives no inode.
    inode = 0 if os.name == "nt" else status.st_ino
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {inode} {ignored}"


def _combined(digests: Mapping[str, str]) -> str:
    return _digest(ascii(sorted(digests.items())).encode())


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _digests(file: Path) -> tuple[str, str]:
    if file.suffix not in (".gd", ".tscn"):
        with file.open("rb") as stream:
            digest = hashlib.file_digest(stream, "sha256").hexdigest()[:32]
        return digest, digest
    content = file.read_bytes()
    if file.suffix == ".tscn":  # An import records only a scene's uid.
        outline = b"".join(re.findall(rb'uid="[^"]*"', content.lstrip().partition(b"\n")[0]))
    elif b"@tool" in content:  # It may run during the import.
        outline = content
    else:
        outline = b"\n".join(_DECLARATION.findall(content))
    return _digest(content), _digest(outline)


def _walk(
    folder: str, prefix: str, closed: tuple[str, ...], *, ignored: bool
) -> Iterator[tuple[str, os.DirEntry[str], bool]]:
    """Follow links, except into `closed`: our cache, Godot's, and the folders that led here."""
    with os.scandir(folder) as listing:
        entries = {entry.name: entry for entry in listing}
    if prefix and (is_tool_folder("", entries) or _is_output_folder(entries)):
        return
    ignored = ignored or (bool(prefix) and ".gdignore" in entries)
    closed = (*closed, folder)
    for name, entry in entries.items():
        linked = entry.is_symlink()
        target = os.path.realpath(entry) if linked else entry.path
        if linked and (not Path(target).exists() or _is_private(Path(target).name)):
            continue
        if entry.is_dir():
            leads_back = linked and any(Path(path).is_relative_to(target) for path in closed)
            if not (_has_tool_name(name) or target in closed or leads_back):
                yield from _walk(target, f"{prefix}{name}/", closed, ignored=ignored)
        elif entry.is_file() and not _is_private(name):
            yield prefix + name, entry, ignored


def _has_tool_name(name: str) -> bool:
    return name.startswith(".") or name in _TOOL_FOLDERS


def _is_private(name: str) -> bool:
    # Godot neither imports nor exports hidden files, so a game cannot depend on them.
    is_hidden = name.startswith(".") and name != ".gdignore"
    return is_hidden or name.endswith(".env") or name == "export_credentials.cfg"


def _is_output_folder(entries: Mapping[str, os.DirEntry[str]]) -> bool:
    return ".gdignore" in entries and any(
        entry.is_dir() and Path(entry, mark).exists()
        for entry in entries.values()
        for mark in ("eventos.jsonl", "perfil")
    )
