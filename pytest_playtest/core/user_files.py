"""Writes files in a user's folders, so that none is ever left half written.

| The file is | Use |
|---|---|
| New, or the user has said `--force` | `write_files`, or `write_missing` |
| The user's, with some lines from playtest | `edit_file` |
| Playtest's alone, such as a report | `write_whole` |
"""

import os
import secrets
import shutil
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from pytest_playtest.core.errors import SetupError, explained

DRAFT = r"\.playtest-[0-9a-f]{12}\.part"
"""Matches the name of a temporary file, which only a killed process leaves behind."""

_BOM = "\ufeff"


class AlreadyThere(SetupError):
    """A file exists, and may not be replaced."""


def refuse_existing(paths: Iterable[Path]) -> None:
    """Raise AlreadyThere if any of them exists, even as a broken link."""
    if there := [str(path) for path in paths if os.path.lexists(path)]:
        raise AlreadyThere(f"That would replace {', '.join(there)}.")


def write_files(files: Mapping[Path, str | bytes | None], *, force: bool = False) -> None:
    """Write all of these files, or none after an error or interrupt. None deletes a file.

    Only `force` lets a file be replaced or deleted. A replaced file keeps its mode and symlinks.
    """
    if not force:
        refuse_existing(files)
    try:
        with ExitStack() as cleanup, ExitStack() as undo:
            # All that takes time or disk space comes before the first file changes.
            drafts = []
            for path, content in files.items():
                target = path if content is None else Path(os.path.realpath(path))
                new = None if content is None else _write_draft(target, content, cleanup)
                old = _back_up(target, cleanup) if force and os.path.lexists(target) else None
                drafts.append((target, new, old))
            for path, new, old in drafts:
                if old:
                    undo.callback(_ignoring_errors, old.replace, path)
                elif new:
                    _claim(path)
                    undo.callback(_ignoring_errors, path.unlink)
                if new:
                    new.replace(path)
                elif old:
                    path.unlink()
            undo.pop_all()
    except OSError as error:
        raise SetupError(
            f"Cannot write {path}: {error.strerror}. Check its folder, the permissions and the "
            "free space."
        ) from None


def write_missing(files: Mapping[Path, str]) -> list[Path]:
    """Write those of the files that do not exist, and return them."""
    written = []
    for path, text in files.items():
        with suppress(AlreadyThere):
            write_files({path: text})
            written.append(path)
    return written


def edit_file(path: Path, change: Callable[[str], str]) -> bool:
    """Pass a file's text, as it is now, through `change`. Returns whether that changed it.

    The text has the file's own line endings, and is empty if there is no file. A byte order mark
    and bytes that are not UTF-8 are kept.
    """
    with explained(f"Cannot read {path}", "Check its permissions."):
        whole = path.read_bytes().decode(errors="surrogateescape") if path.exists() else ""
    before = whole.removeprefix(_BOM)
    after = change(before)
    if after != before:
        write_files({path: _BOM * whole.startswith(_BOM) + after}, force=True)
    return after != before


def line_ending(text: str) -> str:
    """Return the line ending for lines that are added to this text."""
    return "\r\n" if "\r\n" in text else "\n"


def with_lines(text: str, *lines: str) -> str:
    """Return the text with these lines added at its end."""
    end = line_ending(text)
    gap = end if lines and text and not text.endswith("\n") else ""
    return text + gap + "".join(line + end for line in lines)


def write_whole(path: Path, content: str | bytes, mode: int | None = None) -> None:
    """Replace a file of playtest's own atomically. Raises OSError, for the caller to explain."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with ExitStack() as cleanup:
        draft = _draft_beside(path, cleanup)
        draft.write_bytes(_encoded(content))
        if mode is not None:
            draft.chmod(mode)
        draft.replace(path)


def _write_draft(target: Path, content: str | bytes, cleanup: ExitStack) -> Path:
    for folder in reversed(target.parents):
        if not folder.exists():
            # The folder is empty, and so is removed, only if the writing was undone.
            cleanup.callback(_ignoring_errors, folder.rmdir)
            folder.mkdir(exist_ok=True)
    draft = _draft_beside(target, cleanup)
    with draft.open("xb") as file:
        file.write(_encoded(content))
        if target.exists():
            shutil.copymode(target, draft)
            # Without a sync, a power cut could leave neither the old content nor the new.
            file.flush()
            os.fsync(file.fileno())
    return draft


def _claim(path: Path) -> None:
    """Create the file empty, so that of two processes that want its name only one succeeds."""
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        raise AlreadyThere(f"That would replace {path}.") from None


def _back_up(target: Path, cleanup: ExitStack) -> Path:
    backup = _draft_beside(target, cleanup)
    shutil.copy2(target, backup, follow_symlinks=False)
    return backup


def _draft_beside(path: Path, cleanup: ExitStack) -> Path:
    draft = path.with_name(f".playtest-{secrets.token_hex(6)}.part")
    cleanup.callback(_ignoring_errors, draft.unlink)
    return draft


def _encoded(content: str | bytes) -> bytes:
    return content if isinstance(content, bytes) else content.encode(errors="surrogateescape")


def _ignoring_errors(action: Callable[..., object], *arguments: Path) -> None:
    with suppress(OSError):
        action(*arguments)
