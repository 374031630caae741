"""The plugin's part in the process that has the terminal: it briefs runners and gathers results."""

from __future__ import annotations

import tempfile
import threading
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from pytest_playtest.core.errors import SetupError
from pytest_playtest.plugin.options import options_of_session, root_of
from pytest_playtest.plugin.workers import Briefing, Message
from pytest_playtest.run.interrupts import sigterm_as_interrupt
from pytest_playtest.run.options import OUTPUT, make_settings

if TYPE_CHECKING:
    from pytest_playtest.plugin.results import Results

_DURATIONS = "playtest/durations"
_STOP_SECONDS = 10


class Host:
    """Checks the options, shares out the total budget, and reports at the end."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._resources = ExitStack()
        config.add_cleanup(self._resources.close)
        # Each worker's messages arrive on a thread of their own.
        self._changed = threading.Condition()
        self._channels: dict[str, Any] = {}
        self._results: Results | None = None
        self._local_part = 1.0
        try:
            self._chosen = {} if config.option.help else options_of_session(config)
            self._check_keys()
        except SetupError as error:
            raise pytest.UsageError(str(error)) from None
        self.total_budget: float | None = self._chosen.get("total_budget")

    def receive(self, worker: str, message: Message) -> None:
        """Take a message from a worker's runner; or, with no name, from that of this process."""
        with self._changed:
            if self._results is None:
                from pytest_playtest.plugin.results import Results

                output = self._chosen.get("output") or root_of(self._config) / OUTPUT
                self._results = Results(self._config, output)
            self._results.receive(worker, message)
            self._changed.notify_all()

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_setupnodes(self, specs: list[Any]) -> None:
        """Workers on this machine share one ledger, with their part of the total."""
        self._local_part = sum(not _is_remote(spec) for spec in specs) / max(len(specs), 1)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        """Brief a worker, and open a channel to it."""
        worker, workers = node.gateway.id, node.workerinput["workercount"]
        remote = _is_remote(node.gateway.spec)
        total = self.total_budget
        if total is not None and remote:
            # What a dead worker spent is not known, so its replacement gets nothing.
            total = total / workers if len(self._channels) < workers else 0.0
        elif total is not None:
            total *= self._local_part
        channel = self._channels[worker] = node.gateway.newchannel()
        channel.setcallback(lambda message: self.receive(worker, message))
        briefing = Briefing(total, None if remote else self._ledger, remote, self._durations)
        node.workerinput["playtest"] = channel, tuple(briefing)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any, error: object) -> None:
        """Give up on the playthrough of a worker that died."""
        if error is not None and self._results:
            self.receive(node.gateway.id, ("died",))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """Make way for pytest's own output. Once anything plays, SIGTERM is as tidy as Ctrl-C."""
        if self._results is None:
            return
        with self._changed:
            self._results.terminal.clear()
        self._resources.enter_context(sigterm_as_interrupt())

    @pytest.hookimpl(tryfirst=True)  # Before xdist cuts its workers off.
    def pytest_sessionfinish(self) -> None:
        """Let interrupted workers hand in their runs, and write what holds for all tests."""
        results = self._results
        if results is None:
            return
        with self._changed:
            for worker in results.under_way.keys() & self._channels.keys():
                with suppress(OSError):
                    self._channels[worker].send("stop")
            self._changed.wait_for(lambda: not any(results.under_way), _STOP_SECONDS)
            results.close(self._chosen.get("summary"))
            finished = (row for row in results.rows if row.verdict in ("passed", "failed"))
            durations = {row.test: row.wall_seconds for row in finished}
        if durations and hasattr(self._config, "cache"):
            self._config.cache.set(_DURATIONS, self._durations | durations)

    def pytest_terminal_summary(self) -> None:
        """Show the table of playthroughs."""
        if self._results:
            self._results.terminal.summarize(self._results.rows, self._results.remarks)

    @cached_property
    def _ledger(self) -> str | None:
        if self.total_budget is None:
            return None
        folder = self._resources.enter_context(tempfile.TemporaryDirectory(prefix="playtest-"))
        return str(Path(folder, "ledger"))

    @cached_property
    def _durations(self) -> dict[str, float]:
        kept = self._config.cache.get(_DURATIONS, {}) if hasattr(self._config, "cache") else {}
        if not isinstance(kept, dict):
            return {}
        return {test: value for test, value in kept.items() if isinstance(value, int | float)}

    def _check_keys(self) -> None:
        """Say at once that a level lacks its key, unless remote workers bring their own."""
        asked = {name: self._chosen[name] for name in ("mode", "assist") if name in self._chosen}
        elsewhere = any("popen" not in spec for spec in getattr(self._config.option, "tx", ()))
        if asked and not elsewhere:
            from pytest_playtest.assist.access import check_keys

            root = root_of(self._config)
            check_keys(make_settings(root, {"game": root, **self._chosen}))


def _is_remote(spec: Any) -> bool:
    """Whether a worker may have folders of its own."""
    return not spec.popen or bool(spec.chdir or spec.via)
