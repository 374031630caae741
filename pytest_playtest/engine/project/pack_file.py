"""Lists and replaces the files in a .pck, which the engine itself can only do while it runs."""

import hashlib
import os
import struct
from collections.abc import Mapping
from pathlib import Path

from pytest_playtest.core.errors import SetupError

_MAGIC, _FORMATS = b"GDPC", (3, 4)
# The header has the magic, the format, the engine's version and flags, and the offsets of the
# files and of the directory.
_HEADER = struct.Struct("<4sI16sQQ")
# In the directory, each path is followed by the file's offset, size, MD5 and flags.
_ENTRY = struct.Struct("<QQ16sI")
_NUMBER = struct.Struct("<I")


def is_whole(path: Path) -> bool:
    """Return whether the engine finished writing this pack."""
    try:
        return "project.binary" in PackFile(path).entries
    except (FileNotFoundError, struct.error):
        return False


class PackFile:
    """An unencrypted pack on disk."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.entries: dict[str, bytes] = {}
        """The directory's entry for each file, by its path from res://."""
        with path.open("rb") as file:
            *self._header, directory = _HEADER.unpack(file.read(_HEADER.size))
            if self._header[0] != _MAGIC or self._header[1] not in _FORMATS:
                raise SetupError(
                    "This Godot writes packs in a format that playtest cannot read. Update "
                    "pytest-playtest, or play the game without `export`."
                )
            # The engine fills in the directory's offset once it has written all the files.
            file.seek(directory or path.stat().st_size)
            for _ in range(*_NUMBER.unpack(file.read(_NUMBER.size))):
                name = file.read(*_NUMBER.unpack(file.read(_NUMBER.size)))
                self.entries[name.rstrip(b"\0").decode()] = file.read(_ENTRY.size)

    def replace(self, files: Mapping[str, bytes]) -> None:
        """Replace the content of some files, by appending it and then a new directory."""
        with self._path.open("r+b") as file:
            file.seek(0, os.SEEK_END)
            for name, content in files.items():
                digest = hashlib.md5(content, usedforsecurity=False).digest()
                offset = file.tell() - self._header[-1]
                self.entries[name] = _ENTRY.pack(offset, len(content), digest, 0)
                file.write(content)
            directory = file.tell()
            file.write(_NUMBER.pack(len(self.entries)))
            for name, entry in self.entries.items():
                file.write(_NUMBER.pack(len(name.encode())) + name.encode() + entry)
            file.seek(0)
            file.write(_HEADER.pack(*self._header, directory))
