"""The part of the plugin that runs in pytest's main process, and gathers all results."""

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
from pytest_playtest.plugin.runner import Message, RunnerSettings
from pytest_playtest.run.interrupts import sigterm_as_interrupt
from pytest_playtest.run.options import OUTPUT, make_settings

if TYPE_CHECKING:
    from pytest_playtest.plugin.results import Results

_DURATIONS = "playtest/durations"
_STOP_SECONDS = 10


class Controller:
    """Validates the options, divides the total budget among workers, and reports at the end."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._resources = ExitStack()
        config.add_cleanup(self._resources.close)
        # Each worker's messages arrive on a thread of their own.
        self._changed = threading.Condition()
        self._channels: dict[str, Any] = {}
        self._results: Results | None = None
        self._local_share = 1.0
        try:
            self._chosen = {} if config.option.help else options_of_session(config)
            self._check_keys()
        except SetupError as error:
            raise pytest.UsageError(str(error)) from None
        self.total_budget: float | None = self._chosen.get("total_budget")

    def receive(self, worker: str, message: Message) -> None:
        """Handle a message from a runner. `worker` is "" for the runner of this process."""
        with self._changed:
            if self._results is None:
                from pytest_playtest.plugin.results import Results

                output = self._chosen.get("output") or root_of(self._config) / OUTPUT
                self._results = Results(self._config, output)
            self._results.receive(worker, message)
            self._changed.notify_all()

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_setupnodes(self, specs: list[Any]) -> None:
        """Work out the share of the total budget that goes to this machine's workers together."""
        self._local_share = sum(not _is_remote(spec) for spec in specs) / max(len(specs), 1)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        """Send a worker its settings, and open a channel to it."""
        worker, workers = node.gateway.id, node.workerinput["workercount"]
        remote = _is_remote(node.gateway.spec)
        total = self.total_budget
        if total is not None and remote:
            # What a dead worker spent is not known, so its replacement gets nothing.
            total = total / workers if len(self._channels) < workers else 0.0
        elif total is not None:
            total *= self._local_share
        channel = self._channels[worker] = node.gateway.newchannel()
        channel.setcallback(lambda message: self.receive(worker, message))
        settings = RunnerSettings(total, None if remote else self._ledger, remote, self._durations)
        node.workerinput["playtest"] = channel, tuple(settings)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any, error: object) -> None:
        """Record that a worker died, in case it was playing a test."""
        if error is not None and self._results:
            self.receive(node.gateway.id, ("died",))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """Clear the progress line for pytest's output, and from now on treat SIGTERM as Ctrl-C."""
        if self._results is None:
            return
        with self._changed:
            self._results.terminal.clear()
        self._resources.enter_context(sigterm_as_interrupt())

    @pytest.hookimpl(tryfirst=True)  # This must run before xdist disconnects its workers.
    def pytest_sessionfinish(self) -> None:
        """Wait for interrupted workers to send their results, then write the overall reports."""
        results = self._results
        if results is None:
            return
        with self._changed:
            for worker in results.running.keys() & self._channels.keys():
                with suppress(OSError):
                    self._channels[worker].send("stop")
            self._changed.wait_for(lambda: not any(results.running), _STOP_SECONDS)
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
        """Fail early if a model's API key is missing, unless remote workers may have their own."""
        asked = {name: self._chosen[name] for name in ("mode", "assist") if name in self._chosen}
        elsewhere = any("popen" not in spec for spec in getattr(self._config.option, "tx", ()))
        if asked and not elsewhere:
            from pytest_playtest.assist.access import check_keys

            root = root_of(self._config)
            check_keys(make_settings(root, {"game": root, **self._chosen}))


def _is_remote(spec: Any) -> bool:
    """Return whether a worker may be unable to see this process's folders."""
    return not spec.popen or bool(spec.chdir or spec.via)
