"""The pytest hooks that start and end each test's playthrough, in the process that runs it."""

from __future__ import annotations

import math
import tempfile
from collections.abc import Callable, Generator, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import pytest

from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.imports import importing
from pytest_playtest.core.text import terminal_safe
from pytest_playtest.plugin.options import allure_results
from pytest_playtest.run.interrupts import sigterm_as_interrupt

if TYPE_CHECKING:
    from pytest_playtest.plugin.running_test import RunningTest

Message = tuple[Any, ...]
"""A topic followed by plain data, since nothing else can be sent between processes."""
RUNNER = pytest.StashKey["Runner"]()
_FAILED_AT_LAUNCH = pytest.StashKey[PlaythroughFailed]()


class RunnerSettings(NamedTuple):
    """What the controller sends to a runner before the first test."""

    total_budget: float | None = None
    """The share of the total budget that applies to the spending in `ledger`."""
    ledger: str | None = None
    """The file in which workers add up their spending. With None, the runner makes its own."""
    remote: bool = False
    durations: Mapping[str, float] = {}
    """Wall seconds that playthroughs took last time, by node id."""


class Runner:
    """Starts a test's playthrough, and ends it while the test can still be failed."""

    def __init__(
        self, config: pytest.Config, settings: RunnerSettings, send: Callable[[Message], None]
    ) -> None:
        self._config = config
        self._settings = settings
        self._channel = send
        self._test: RunningTest | None = None
        self._resources = ExitStack()
        self._ledger = Path(settings.ledger) if settings.ledger else None
        # Allure files that an earlier pytest run left on a remote worker are not sent.
        self._allure = allure_results(config) if settings.remote else None
        self._already_sent = set(self._allure.glob("*")) if self._allure else set()
        config.add_cleanup(self._resources.close)

    def interrupt(self) -> None:
        """Stop the current playthrough. Any thread may call this."""
        if test := self._test:
            test.must_stop = True

    @importing()
    def begin(self, item: pytest.Item, chosen: Mapping[str, Any]) -> RunningTest:
        """Start a test's playthrough, which creates its run folder."""
        from pytest_playtest.plugin.running_test import RunningTest

        self._resources.enter_context(sigterm_as_interrupt())
        total = self._settings.total_budget
        if total is not None and self._ledger is None:
            folder = self._resources.enter_context(tempfile.TemporaryDirectory(prefix="playtest-"))
            self._ledger = Path(folder, "ledger")
        budget = {"total_budget": total, "ledger": self._ledger}
        self._test = RunningTest(item, {**chosen, **budget}, self._send)
        return self._test

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """Put long playthroughs first. The controller gave every worker the same durations."""
        durations = self._settings.durations
        if any(item.nodeid in durations for item in items):
            workers = getattr(self._config, "workerinput", {})["workercount"]
            items[:] = longest_first(items, durations, workers, self._config.option.maxschedchunk)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self) -> Generator[None, object, object]:
        """Finish the run folder and the Allure result, even if the test is interrupted."""
        try:
            result = yield
        except BaseException as error:
            if self._test:
                self._test.abandon(error)
            raise
        self._send_result()
        return result

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Generator[None, None, None]:
        """Report a game that breaks at launch as a failed test, and not as an error in set-up."""
        self._send_result()  # A plugin that reruns a test calls this again in one protocol.
        try:
            yield
        except BaseException as error:
            if self._test and isinstance(error, PlaythroughFailed):
                item.stash[_FAILED_AT_LAUNCH] = error
                return
            if self._test:
                self._test.finish(error)
            raise

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        """End the run here, the one place where a failure shows alike in every kind of report."""
        __tracebackhide__ = True
        try:
            if failure := item.stash.get(_FAILED_AT_LAUNCH, None):
                del item.stash[_FAILED_AT_LAUNCH]
                raise failure
            yield
            if self._test:
                self._test.compare_with_baseline()
        except BaseException as error:
            if self._test:
                self._test.finish(error)
            raise
        if self._test and (late := self._test.finish(None)):
            raise PlaythroughFailed(late)

    @pytest.hookimpl(wrapper=True, trylast=True, specname="pytest_runtest_makereport")
    def pytest_runtest_makereport_first(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """Show our errors as their message alone, before other plugins copy the traceback."""
        report = yield
        if error := self._explained_error(item, call):
            report.longrepr = terminal_safe(str(error))
        return report

    @pytest.hookimpl(wrapper=True, tryfirst=True, specname="pytest_runtest_makereport")
    def pytest_runtest_makereport_last(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """Record the verdict, after other plugins have had the chance to change it."""
        report = yield
        if error := self._explained_error(item, call):
            from pytest_playtest.plugin.allure_result import use_diagnosis_as_message

            use_diagnosis_as_message(self._config, error)
            if self._test is None:
                self._send("refused", report.nodeid, str(error))
        if self._test:
            self._test.note(report)
        return report

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self) -> None:
        """Send the result of a playthrough that was interrupted."""
        self._send_result()

    def _explained_error(self, item: pytest.Item, call: pytest.CallInfo[None]) -> Exception | None:
        error = call.excinfo.value if call.excinfo else None
        if isinstance(error, PlaythroughFailed | SetupError) and (self._test or _needs_game(item)):
            return error
        return None

    def _send_result(self) -> None:
        test, self._test = self._test, None
        if test is None:
            return
        if self._settings.remote:
            from pytest_playtest.plugin.transfer import packed

            folder = test.run.folder
            self._send("run", folder.name, packed(folder.rglob("*"), folder))
            if self._allure:
                complete = {it for it in self._allure.glob("*") if it.suffix != ".tmp"}
                fresh = complete - self._already_sent
                self._already_sent |= fresh
                self._send("allure", packed(fresh, self._allure))
        self._send("ended", tuple(test.row))

    def _send(self, *message: Any) -> None:
        with suppress(OSError):  # The run folder must be written even if the controller is gone.
            self._channel(message)


def _needs_game(item: pytest.Item) -> bool:
    return "_playthrough" in getattr(item, "fixturenames", ())


def longest_first(
    items: list[pytest.Item], durations: Mapping[str, float], workers: int, chunk_limit: int | None
) -> list[pytest.Item]:
    """Order tests so that each worker starts on a long playthrough. New tests count as long."""

    def seconds(item: pytest.Item) -> float:
        return durations.get(item.nodeid, math.inf if _needs_game(item) else 0)

    ranked = sorted(items, key=seconds, reverse=True)
    if len(ranked) < 2 * workers:
        return ranked
    # xdist first hands each worker a block of neighbours, which would give one all the longest.
    block = max(2, min(len(ranked) // workers // 4, chunk_limit or len(ranked)))
    blocks: list[list[pytest.Item]] = [[] for _ in range(workers)]
    for place, item in enumerate(ranked[: block * workers]):
        lap, worker = divmod(place, workers)
        blocks[-1 - worker if lap % 2 else worker].append(item)
    return [item for dealt in blocks for item in dealt] + ranked[block * workers :]
