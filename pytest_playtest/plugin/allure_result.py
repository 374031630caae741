"""Puts a playthrough into its test's Allure result."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pytest
from allure_commons.model2 import Label, Parameter, Status, StatusDetails, TestStepResult
from allure_commons.utils import now, represent, uuid4
from allure_pytest import utils

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.events import Event, Pictured, StageEntered, Wanted
from pytest_playtest.core.failure import Category, Stop
from pytest_playtest.core.log import EventLog
from pytest_playtest.core.summary import Summary
from pytest_playtest.core.text import clock, dollars, one_line, terminal_safe

# A stage that flickers, or a run of many hours, must not make the report too heavy to open.
_MOST_STEPS = 300
_MOST_SCRIPTED_STEPS = 3000
_MOST_PERIODIC_PICTURES = 60
# Allure shows these types in the page, and others only as downloads.
_TYPES = {
    ".html": "text/html",
    ".md": "text/plain",
    ".json": "application/json",
    ".jsonl": "text/plain",
    ".log": "text/plain",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".gif": "image/gif",
    ".svg": "image/svg+xml",
}
_NOT_THE_GAMES = (Category.STUCK, Category.OUTDATED)


def head_with_diagnosis(config: pytest.Config, error: Exception) -> None:
    """Drop the exception's name from the message, so that the category comes first."""
    _, result = _current(config)
    if result and result.statusDetails and not result.statusDetails.message.startswith("XFAIL"):
        text = terminal_safe(str(error))
        if isinstance(error, SetupError) and not text.startswith(Category.SETUP):
            text = f"{Category.SETUP}: {text}"
        result.statusDetails = StatusDetails(message=text)
        if text.startswith(_NOT_THE_GAMES):
            result.status = Status.BROKEN


def allure_result(item: pytest.Item, log: EventLog) -> "AllureResult | None":
    """That of the running test, following its log; None without --alluredir."""
    return AllureResult(item, log) if _current(item.config)[1] else None


class AllureResult:
    """Collects a step for each stage, or each of the test's own, and adds them at the run's end."""

    def __init__(self, item: pytest.Item, log: EventLog) -> None:
        self._item = item
        self._folder = log.folder
        self._reporter, self._result = _current(item.config)
        self._steps: list[tuple[TestStepResult, list[str]]] = []
        """Each with its pictures."""
        self._in_steps: set[str] = set()
        self._periodic = 0
        self._is_scripted = False
        """Whether the last step is the test's own. The stages that it brings have none."""
        log.listen(self._follow)

    def identity(self) -> dict[str, Any]:
        """The fields by which Allure knows this test, for a result written in its absence."""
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

    def _follow(self, event: Event) -> None:
        """Note a step of the test, a stage or a screenshot."""
        if isinstance(event, Wanted) and (event.is_a_step or self._is_scripted):
            self._is_scripted = event.is_a_step
            title = event.wanted if event.is_a_step else f"the bot plays for {event.wanted}"
            self._open(title, event, _MOST_SCRIPTED_STEPS)
        elif isinstance(event, StageEntered) and not self._is_scripted:
            self._open(event.stage, event, _MOST_STEPS)
        elif isinstance(event, Pictured) and event.why != "end" and self._steps:
            self._in_steps.add(event.file)
            self._periodic += event.why == "periodic"
            if event.why != "periodic" or self._periodic <= _MOST_PERIODIC_PICTURES:
                self._steps[-1][1].append(event.file)

    def _open(self, title: str, event: Event, most: int) -> None:
        if len(self._steps) < most:
            name = f"{one_line(title)} (from {clock(event.elapsed)})"
            self._steps.append((TestStepResult(name=name, start=now()), []))

    def add(self, summary: Summary, caveats: Sequence[str]) -> None:
        """Add the steps, what a pass must not hide, and the run folder's files."""
        bad = Status.BROKEN if summary.category in _NOT_THE_GAMES else Status.FAILED
        # An assertion after the test's last step is no fault of that step.
        passed = summary.passed or (self._is_scripted and summary.stop == Stop.CHECK_FAILED)
        ends = [step.start for step, _ in self._steps[1:]] + [now()]
        for (step, pictures), end in zip(self._steps, ends, strict=False):
            failed, uuid = step is self._steps[-1][0] and not passed, uuid4()
            self._reporter.start_step(self._result.uuid, uuid, step)
            for name in pictures:
                self._attach(self._folder / name, uuid)
            self._reporter.stop_step(uuid, stop=end, status=bad if failed else Status.PASSED)
        for suffix in _TYPES:
            for file in sorted(self._folder.glob(f"*{suffix}")):
                if file.name not in self._in_steps:
                    self._attach(file, self._result.uuid)
        figures = (
            f"{clock(summary.gameplay_seconds)} of play, {len(summary.stages)} stages, "
            f"{summary.decisions} decisions, {dollars(summary.estimated_usd)}, seed {summary.seed}."
        )
        self._result.description = "\n\n".join(filter(None, (self._result.description, figures)))
        cost = f"{summary.api_calls} API calls, {dollars(summary.estimated_usd)}"
        notes = [*[f"Assisted: the rules had help ({cost})"] * summary.assisted, *caveats]
        for tag in dict.fromkeys(note.partition(":")[0].lower() for note in notes):
            self._result.labels.append(Label(name="tag", value=tag))
        self._result.steps[:0] = [
            TestStepResult(name=note, start=now(), stop=now(), status=Status.PASSED)
            for note in notes
        ]

    def interrupt(self) -> None:
        """Mark the test as cut off. Left alone, Allure would record it as passed."""
        self._result.status, self._result.stop = Status.BROKEN, now()
        message = f"interrupted: the playthrough was stopped early. See {self._folder}"
        self._result.statusDetails = StatusDetails(message=message)

    def _attach(self, file: Path, parent: str) -> None:
        if file.is_file():
            self._reporter.attach_file(
                uuid4(),
                str(file),
                name=file.name,
                attachment_type=_TYPES.get(file.suffix),
                extension=file.suffix.lstrip("."),
                parent_uuid=parent,
            )


def _current(config: pytest.Config) -> tuple[Any, Any]:
    """Allure's reporter and the running test's result, which its public API cannot reach."""
    listener = config.pluginmanager.get_plugin("allure_listener")
    if listener is None:
        return None, None
    return listener.allure_logger, listener.allure_logger.get_test(None)
