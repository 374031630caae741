"""Writes the plugin's messages, progress line and closing table to pytest's terminal."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext

import pytest

from pytest_playtest.core.text import dollars, terminal_safe
from pytest_playtest.report.entries import ResultRow
from pytest_playtest.run.progress_line import ProgressLine, describe

_COLOURS = {"passed": "green", "skipped": "yellow", "xfailed": "yellow"}


class Terminal:
    """A writer that bypasses pytest's output capture, and never breaks into pytest's lines."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._reporter = config.pluginmanager.get_plugin("terminalreporter")
        self._progress = ProgressLine()
        self._said: set[str] = set()

    def say(self, text: str) -> None:
        """Show a line at once, unless another test or worker has said the same."""
        if self._reporter and text not in self._said:
            self._said.add(text)
            with self._own_line():
                self._progress.say(f"playtest: {text}")

    def show_progress(self, rows: Sequence[ResultRow]) -> None:
        """Show how far the running playthroughs have come, if they are taking long."""
        if self._reporter and self._progress.is_due(max(row.wall_seconds for row in rows)):
            parts = (
                describe(it.test.rpartition("::")[2], it.stage, it.game_seconds, it.wall_seconds)
                for it in rows
            )
            with self._own_line():
                self._progress.show(" | ".join(parts))

    def clear(self) -> None:
        """Remove the progress line."""
        self._progress.clear()

    def summarize(self, rows: Sequence[ResultRow], remarks: Iterable[str]) -> None:
        """Show the closing table."""
        from pytest_playtest.plugin.summary import annotations, terminal_table

        if not self._reporter:
            return
        if rows:
            self._reporter.section("playthroughs")
            headings, *lines = terminal_table(rows, self._config.invocation_params.dir)
            self._reporter.write_line(headings, bold=True)
            for row, line in zip(rows, lines, strict=True):
                self._reporter.write_line(line, **{_COLOURS.get(row.verdict, "red"): True})
        if len(rows) > 1 and (spent := sum(row.usd for row in rows)):
            self._reporter.write_line(f"Spent in all: {dollars(spent)}")
        for row in rows:
            for label, _, text in (caveat.partition(": ") for caveat in row.caveats):
                line = f"{label} in {row.test.rpartition('::')[2]}: {text}"
                self._reporter.write_line(terminal_safe(line), yellow=True)
        for line in (*map(terminal_safe, remarks), *annotations(rows)):
            self._reporter.write_line(line)

    @contextmanager
    def _own_line(self) -> Iterator[None]:
        capture = self._config.pluginmanager.get_plugin("capturemanager")
        with capture.global_and_fixture_disabled() if capture else nullcontext():
            writer = self._config.get_terminal_writer()
            if self._reporter:
                self._reporter.ensure_newline()
            if writer.width_of_current_line:
                writer.line()
            writer.flush()
            yield
