"""Puts a playthrough into its test's Allure result."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any

import pytest
from allure_commons.model2 import Label, Parameter, Status, StatusDetails, TestStepResult
from allure_commons.utils import now, represent, uuid4
from allure_pytest import utils

from pytest_playtest.core.coverage import COVERAGE_FILE
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.failure import Category
from pytest_playtest.core.log import EVENTS_FILE
from pytest_playtest.core.text import dollars, markdown_safe, one_line, terminal_safe
from pytest_playtest.report import RunRecord, read_run, writer
from pytest_playtest.report.record import where
from pytest_playtest.report.steps import StepRow

_FILES = (writer.PAGE_FILE, writer.REPORT_FILE, writer.SUMMARY_FILE, EVENTS_FILE, COVERAGE_FILE)
# Allure shows these types in the page, and others only as downloads.
_TYPES = {
    ".html": "text/html",
    ".md": "text/plain",
    ".json": "application/json",
    ".jsonl": "text/plain",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".gif": "image/gif",
}
# These failures show nothing against the game, so Allure calls them broken instead of failed.
_BROKEN_CATEGORIES = (Category.STUCK, Category.OUTDATED, Category.INTERRUPTED)


def use_diagnosis_as_message(config: pytest.Config, error: Exception) -> None:
    """Drop the exception's name from the message, so that the category comes first."""
    _, result = _current(config)
    if result and result.statusDetails and not result.statusDetails.message.startswith("XFAIL"):
        text = terminal_safe(str(error))
        if isinstance(error, SetupError) and not text.startswith(Category.SETUP):
            text = f"{Category.SETUP}: {text}"
        result.statusDetails = StatusDetails(message=text)
        if text.startswith(_BROKEN_CATEGORIES):
            result.status = Status.BROKEN


def allure_result(item: pytest.Item, folder: Path) -> "AllureResult | None":
    """Return the result of the running test, whose run is in `folder`, if Allure is on."""
    return AllureResult(item, folder) if _current(item.config)[1] else None


class AllureResult:
    """A test's Allure result, to which the run's steps are added by stage, in game time."""

    def __init__(self, item: pytest.Item, folder: Path) -> None:
        self._item = item
        self._folder = folder
        self._reporter, self._result = _current(item.config)

    def identity(self) -> dict[str, Any]:
        """Return the fields that identify this test to Allure, for its placeholder result."""
        values = getattr(getattr(self._item, "callspec", None), "params", {})
        parameters = [Parameter(name=name, value=represent(v)) for name, v in values.items()]
        full_name = utils.allure_full_name(self._item)
        self._result.historyId = utils.get_history_id(full_name, parameters, values)
        labels = utils.allure_suite_labels(self._item)
        return {
            "name": self._item.name,
            "fullName": full_name,
            "historyId": self._result.historyId,
            "start": self._result.start,
            "labels": [{"name": name, "value": value} for name, value in labels],
        }

    def add(self, record: RunRecord, caveats: Sequence[str]) -> None:
        """Add the steps, the caveats, and the run's reports."""
        from pytest_playtest.report import sections

        if record.steps.failed:
            with suppress(SetupError):  # Pictures were added to the log after the run ended.
                record = read_run(self._folder)
        summary = record.summary()
        bad = Status.BROKEN if summary.category in _BROKEN_CATEGORIES else Status.FAILED
        statuses = {"passed": Status.PASSED, "failed": bad}
        for stage, grouped in groupby(record.steps.rows(), key=lambda row: row.stage):
            rows, parent = list(grouped), self._result.uuid
            if stage:
                status = bad if record.steps.failed in rows else Status.PASSED
                parent = self._add_step(parent, one_line(stage), rows, status)
            for row in rows:
                status = statuses.get(record.steps.status(row), Status.SKIPPED)
                uuid = self._add_step(parent, f"{row.number}. {row.title}", [row], status)
                self._describe(uuid, record, row)
                self._reporter.stop_step(uuid)
            if stage:
                self._reporter.stop_step(parent)
        for name in _FILES:
            self._attach(name, name, self._result.uuid)
        figures = [*sections.figures(record, summary), ("Seed", str(summary.seed))]
        line = " · ".join(f"{label}: {markdown_safe(value)}" for label, value in figures)
        self._result.description = "\n\n".join(filter(None, (self._result.description, line)))
        cost = f"{summary.api_calls} API calls, {dollars(summary.estimated_usd)}"
        notes = [*[f"Assisted: the rules had help ({cost})"] * summary.assisted, *caveats]
        for tag in dict.fromkeys(note.partition(":")[0].lower() for note in notes):
            self._result.labels.append(Label(name="tag", value=tag))
        self._result.steps[:0] = [
            TestStepResult(name=note, start=now(), stop=now(), status=Status.PASSED)
            for note in notes
        ]

    def interrupt(self) -> None:
        """Mark the test as interrupted. Allure would otherwise record it as passed."""
        self._result.status, self._result.stop = Status.BROKEN, now()
        message = f"interrupted: the playthrough was stopped early. See {self._folder}"
        self._result.statusDetails = StatusDetails(message=message)

    def _add_step(self, parent: str, name: str, rows: list[StepRow], status: str) -> str:
        times = rows[0].start, rows[-1].end
        start, stop = (self._result.start + round(it.elapsed * 1000) for it in times)
        step = TestStepResult(name=name, start=start, stop=stop, status=status)
        self._reporter.start_step(parent, uuid := uuid4(), step)
        return str(uuid)

    def _describe(self, uuid: str, record: RunRecord, row: StepRow) -> None:
        from pytest_playtest.report import page, sections

        _, (_took, *others) = sections.step_facts(record, row)
        facts = [(it.label, it.cells[0]) for it in others]
        facts += [(where(it.error), one_line(it.error.message)) for it in row.errors]
        step = self._reporter.get_item(uuid)
        step.parameters = [Parameter(name=label, value=text) for label, text in facts if text]
        for figure in page.figures_of(record, row, self._folder):
            # A step's first picture repeats the previous step's picture, so it is usually left out.
            if figure.caption != page.STEP_START or row is record.steps.failed:
                self._attach(figure.file, figure.caption, uuid)

    def _attach(self, name: str, title: str, parent: str) -> None:
        if (file := self._folder / name).is_file():
            self._reporter.attach_file(
                uuid4(),
                str(file),
                name=title,
                attachment_type=_TYPES.get(file.suffix),
                extension=file.suffix.lstrip("."),
                parent_uuid=parent,
            )


def _current(config: pytest.Config) -> tuple[Any, Any]:
    """Return Allure's reporter and the running test's result, for which it has no public API."""
    listener = config.pluginmanager.get_plugin("allure_listener")
    if listener is None:
        return None, None
    return listener.allure_logger, listener.allure_logger.get_test(None)
