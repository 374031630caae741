"""Reads a run's log, eventos.jsonl, even if a crash cut it short or a later release wrote it."""

import codecs
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from pydantic import ValidationError
from pydantic_core import from_json

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.events import FORMAT, KINDS, Event, Started
from pytest_playtest.core.log import EVENTS_FILE
from pytest_playtest.report.record import RunRecord

_LONGEST_LINE = 16 * 2**20


def read_run(folder: Path) -> RunRecord:
    """Returns the record of a run, from its folder or its log. Damaged lines are only counted."""
    record = RunRecord()
    for event in read_events(folder):
        if event is None:
            record.damaged_lines += 1
        else:
            record.add(event)
    return record


def read_events(folder: Path) -> Iterator[Event | None]:
    """Yields each event of a run, `Started` first, and None for each damaged line."""
    path = folder if folder.is_file() else folder / EVENTS_FILE
    try:
        with path.open("rb") as file:
            lines = _lines(file)
            yield _first_event(next(lines, b""), path)
            for line in lines:
                event = _event(_fields(line))
                # An unfinished last line is not damage: the run was killed while writing it.
                if event or line.endswith(b"\n"):
                    yield event
    except FileNotFoundError:
        raise SetupError(_not_a_run(folder)) from None
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from None


def _not_a_run(folder: Path) -> str:
    if not folder.is_dir():
        return f"There is no folder {folder}. Name a run folder, which holds {EVENTS_FILE}."
    inner = max(folder.glob(f"*/{EVENTS_FILE}"), default=None)
    cure = f"one of the runs in it, such as {inner.parent}" if inner else "a run folder"
    return f"{folder} has no {EVENTS_FILE}. Name {cure}."


def _lines(file: BinaryIO) -> Iterator[bytes]:
    while line := file.readline(_LONGEST_LINE):
        if len(line) == _LONGEST_LINE and not line.endswith(b"\n"):
            while line and not line.endswith(b"\n"):
                line = file.readline(_LONGEST_LINE)
            yield b"too long\n"
        elif (line := line.removeprefix(codecs.BOM_UTF8)).strip():
            yield line


def _fields(line: bytes) -> dict[str, Any]:
    try:
        fields = from_json(line)
    except ValueError:
        return {}
    return fields if isinstance(fields, dict) else {}


def _first_event(line: bytes, path: Path) -> Started:
    if line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise SetupError(f"{path} was saved as UTF-16. Save it as UTF-8.")
    fields = _fields(line)
    version = fields.get("format")
    if isinstance(version, int | float) and version > FORMAT:
        raise SetupError(
            f"{path} is in run format {version}, and this pytest-playtest reads up to format "
            f"{FORMAT}. Upgrade it: pip install --upgrade FOLDER_OR_GIT_URL"
        )
    event = _event(fields)
    if not isinstance(event, Started):
        raise SetupError(
            f"{path} does not begin with a run's opening line: it is empty, damaged or not from "
            "pytest-playtest. Fetch the run folder again, or play again."
        )
    return event


def _event(fields: dict[str, Any]) -> Event | None:
    kind = fields.get("kind")
    if not isinstance(kind, str):
        return None
    model = KINDS.get(kind, Event)
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        # The event is still usable if only optional fields are unreadable, so those are dropped.
        unread = {problem["loc"][0] for problem in error.errors() if problem["loc"]}
    try:
        return model.model_validate({k: v for k, v in fields.items() if k not in unread})
    except ValidationError:
        return None
