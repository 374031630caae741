"""Packs and unpacks the run folders and Allure results that a remote worker sends."""

import io
import itertools
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from pytest_playtest.core.log import EVENTS_FILE
from pytest_playtest.run.folders import make_output_folder


def packed(files: Iterable[Path], root: Path) -> bytes:
    """Return a zip archive of these files, with paths relative to `root`. Links are left out."""
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        for file in files:
            if file.is_file() and not file.is_symlink():
                with suppress(FileNotFoundError):
                    archive.write(file, file.relative_to(root))
    return content.getvalue()


def unpack_run(content: bytes, output: Path, name: str) -> Path:
    """Unpack an archive as a new run folder in `output`, and return that folder."""
    make_output_folder(output)
    archive, name = ZipFile(io.BytesIO(content)), Path(name).name
    folder, numbers = output / name, itertools.count(2)
    while folder.exists():
        with suppress(FileNotFoundError, KeyError):  # On a shared disk, the run is already there.
            if (folder / EVENTS_FILE).read_bytes() == archive.read(EVENTS_FILE):
                return folder
        folder = output / f"{name}-{next(numbers)}"
    archive.extractall(folder)
    return folder


def unpack_new_files(content: bytes, folder: Path) -> None:
    """Unpack those of an archive's files that are not in `folder` yet."""
    archive = ZipFile(io.BytesIO(content))
    archive.extractall(folder, [it for it in archive.namelist() if not (folder / it).exists()])
