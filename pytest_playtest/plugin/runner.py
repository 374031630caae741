"""The hooks around each test that plays, in the process that runs it."""

from __future__ import annotations

import tempfile
from collections.abc import Generator, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.text import terminal_safe
from pytest_playtest.plugin.options import allure_results
from pytest_playtest.plugin.workers import Briefing, Send, longest_first, plays
from pytest_playtest.run.interrupts import sigterm_as_interrupt

if TYPE_CHECKING:
    from pytest_playtest.plugin.play import Play

RUNNER = pytest.StashKey["Runner"]()
_FAILED_AT_LAUNCH = pytest.StashKey[PlaythroughFailed]()


class Runner:
    """Starts a test's playthrough, and ends it while the test can still be failed."""

    def __init__(self, config: pytest.Config, briefing: Briefing, send: Send) -> None:
        self._config = config
        self._briefing = briefing
        self._send = send
        self._play: Play | None = None
        self._resources = ExitStack()
        self._ledger = Path(briefing.ledger) if briefing.ledger else None
        # What an earlier session left on a remote worker stays there.
        self._allure = allure_results(config) if briefing.remote else None
        self._sent_home = set(self._allure.glob("*")) if self._allure else set()
        config.add_cleanup(self._resources.close)

    def interrupt(self) -> None:
        """End the playthrough under way, since the host was interrupted. Any thread may call it."""
        if play := self._play:
            play.must_stop = True

    def begin(self, item: pytest.Item, chosen: Mapping[str, Any]) -> Play:
        """Open the run folder for a test."""
        from pytest_playtest.plugin.play import Play

        self._resources.enter_context(sigterm_as_interrupt())
        total = self._briefing.total_budget
        if total is not None and self._ledger is None:
            folder = self._resources.enter_context(tempfile.TemporaryDirectory(prefix="playtest-"))
            self._ledger = Path(folder, "ledger")
        budget = {"total_budget": total, "ledger": self._ledger}
        self._play = Play(item, {**chosen, **budget}, self._tell)
        return self._play

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """Put long playthroughs first. The host gave every worker the same durations."""
        durations = self._briefing.durations
        if any(item.nodeid in durations for item in items):
            workers = getattr(self._config, "workerinput", {})["workercount"]
            items[:] = longest_first(items, durations, workers, self._config.option.maxschedchunk)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self) -> Generator[None, object, object]:
        """Leave a run folder and an honest Allure result, however the test ends."""
        try:
            result = yield
        except BaseException as error:
            if self._play:
                self._play.abandon(error)
            raise
        self._hand_in()
        return result

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Generator[None, None, None]:
        """A game that breaks as it starts has failed the test, whose set-up is not at fault."""
        self._hand_in()  # A plugin that reruns tests does so within one protocol.
        try:
            yield
        except BaseException as error:
            if self._play and isinstance(error, PlaythroughFailed):
                item.stash[_FAILED_AT_LAUNCH] = error
                return
            if self._play:
                self._play.finish(error)
            raise

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        """End the run. Only a failure raised here reads alike in terminal, JUnit and Allure."""
        __tracebackhide__ = True
        try:
            if failure := item.stash.get(_FAILED_AT_LAUNCH, None):
                del item.stash[_FAILED_AT_LAUNCH]
                raise failure
            yield
            if self._play:
                self._play.compare_with_baseline()
        except BaseException as error:
            if self._play:
                self._play.finish(error)
            raise
        if self._play and (late := self._play.finish(None)):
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
        """Note the verdict, after other plugins have had their say."""
        report = yield
        if error := self._explained_error(item, call):
            from pytest_playtest.plugin.allure_result import head_with_diagnosis

            head_with_diagnosis(self._config, error)
            if self._play is None:
                self._tell("refused", report.nodeid, str(error))
        if self._play:
            self._play.note(report)
        return report

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self) -> None:
        """Hand in a playthrough that was interrupted."""
        self._hand_in()

    def _explained_error(self, item: pytest.Item, call: pytest.CallInfo[None]) -> Exception | None:
        error = call.excinfo.value if call.excinfo else None
        if isinstance(error, PlaythroughFailed | SetupError) and (self._play or plays(item)):
            return error
        return None

    def _hand_in(self) -> None:
        play, self._play = self._play, None
        if play is None:
            return
        if self._briefing.remote:
            from pytest_playtest.plugin.transfer import packed

            folder = play.run.folder
            self._tell("run", folder.name, packed(folder.rglob("*"), folder))
            if self._allure:
                fresh = {
                    it for it in self._allure.glob("*") if it.suffix != ".tmp"
                } - self._sent_home
                self._sent_home |= fresh
                self._tell("allure", packed(fresh, self._allure))
        self._tell("ended", tuple(play.row))

    def _tell(self, *message: Any) -> None:
        with suppress(OSError):  # The host is gone, and the run folder still gets written.
            self._send(message)
