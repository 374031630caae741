"""Deletes the files that a run made, and keeps any that a user has put in its folder."""

import hashlib
import re
from contextlib import suppress
from pathlib import Path

from pytest_playtest.core.log import EVENTS_FILE
from pytest_playtest.core.user_files import DRAFT
from pytest_playtest.engine.cache import read_record, remove, write_record

_RECORD = "files.record"
# Later commands add and rewrite some of these, so they are known by their names.
_OWN_FILES = re.compile(
    r"\.gdignore|eventos\.jsonl|resumo\.json|relatorio\.(md|html)|godot\.log|plans\.json"
    r"|replay(_\d+)?\.jsonl|rota_\d\d\.png|quadro_\d{4,}(_\d+)?\.jpg|trouble\.gif"
    r"|step_\d{7,}\.jpg|last_passed\.jpg"
    rf"|coverage\.json|story_map\.svg|(files|progress|save)\.record|{DRAFT}"
    r"|found/__pycache__/.*\.pyc"
)
# The files in these folders can have any name, so they are known by their digests.
_OWN_FOLDERS = re.compile(r"found|checkpoint|perfil(_inicial(_\d+)?)?")
# A run may still write files for this long after the last line of its log.
_LATE_SECONDS = 60


def note_own_files(run: Path) -> None:
    """Record the digests of the files in the subfolders of a run that has just ended."""
    with suppress(OSError):  # The run has already reported that its folder is not writable.
        digests = {
            name: _digest(it) for name, it in _in_own_folders(run).items() if not _is_folder(it)
        }
        write_record(run / _RECORD, {"digests": digests})


def delete_run(run: Path) -> bool:
    """Delete the files that a run made, and return whether its folder is now gone too."""
    digests = read_record(run / _RECORD).get("digests")
    ended = (run / EVENTS_FILE).stat().st_mtime
    for name, path in reversed(_in_own_folders(run).items()):
        if _is_folder(path):
            with suppress(OSError):
                path.rmdir()
        elif _OWN_FILES.fullmatch(name) or (
            # A run that was killed, or is of an earlier release, has no record.
            path.lstat().st_mtime <= ended + _LATE_SECONDS
            if digests is None
            else digests.get(name) == _digest(path)
        ):
            remove(path)
    # The log is deleted last, since it identifies a half-deleted run the next time.
    for path in sorted(run.iterdir(), key=lambda it: it.name == EVENTS_FILE):
        if _OWN_FILES.fullmatch(path.name) and not _is_folder(path):
            remove(path)
    if any(run.iterdir()):
        return False
    run.rmdir()
    return True


def _in_own_folders(run: Path) -> dict[str, Path]:
    """Return the run's own subfolders and everything in them, parents first."""
    folders = [it for it in run.iterdir() if _OWN_FOLDERS.fullmatch(it.name) and _is_folder(it)]
    paths = sorted(path for folder in folders for path in (folder, *folder.rglob("*")))
    return {path.relative_to(run).as_posix(): path for path in paths}


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _digest(path: Path) -> str:
    if path.is_symlink() or not path.is_file():
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
