"""Brings run folders and Allure results from a remote worker to the host, with no shared disk."""

import filecmp
import itertools
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

import pytest

from pytest_playtest.core.log import EVENTS_FILE
from pytest_playtest.plugin.allure_folder import results_folder
from pytest_playtest.run.folders import make_output_folder

Tell = Callable[[str, Any], None]

_PIECE_BYTES = 1 << 20


def send_run_folder(folder: Path, tell: Tell) -> None:
    """Send all that a finished run left."""
    for file in sorted(folder.rglob("*")):
        _send(file, folder, tell)
    tell("run_sent", folder.name)


def send_allure_results(config: pytest.Config, sent: set[str], tell: Tell) -> None:
    """Send the results and attachments that are not among `sent`, and add them to it."""
    folder = results_folder(config)
    for file in sorted(folder.iterdir()) if folder else ():
        fresh = file.name not in sent and file.suffix != ".tmp"
        if fresh:
            sent.add(file.name)
            _send(file, file.parent, tell)
    tell("allure_sent", None)


def _send(file: Path, root: Path, tell: Tell) -> None:
    if file.is_symlink() or not file.is_file():
        return
    name = file.relative_to(root).as_posix()
    with suppress(FileNotFoundError), file.open("rb") as stream:
        tell("piece", (name, stream.read(_PIECE_BYTES)))
        while piece := stream.read(_PIECE_BYTES):
            tell("piece", (name, piece))


class Inbox:
    """Gathers one worker's files, and puts them in their place once they are whole."""

    def __init__(self) -> None:
        self._holder = tempfile.TemporaryDirectory(prefix="playtest-")
        self._files = Path(self._holder.name, "files")

    def add(self, name: str, piece: bytes) -> None:
        """Append to a file."""
        file = self._files.joinpath(*PurePosixPath(name).parts)
        if not file.resolve().is_relative_to(self._files.resolve()):
            raise OSError(f"{name!r} lies outside its folder")
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("ab") as stream:
            stream.write(piece)

    def deliver_run(self, output: Path, name: str) -> Path:
        """Make the files a run folder under `output`, overwriting none."""
        make_output_folder(output)
        name = Path(name).name
        folder = output / name
        for number in itertools.count(2):
            if not folder.exists():
                shutil.move(self._files, folder)
                break
            with suppress(FileNotFoundError):  # With a shared disk after all, it is there already.
                if filecmp.cmp(folder / EVENTS_FILE, self._files / EVENTS_FILE, shallow=False):
                    break
            folder = output / f"{name}-{number}"
        return folder

    def deliver_files(self, folder: Path) -> None:
        """Move the files into `folder`, but for those that it has."""
        for file in self._files.glob("*"):
            if not (folder / file.name).exists():
                shutil.move(file, folder / file.name)

    def close(self) -> None:
        """Drop whatever was not delivered."""
        self._holder.cleanup()
