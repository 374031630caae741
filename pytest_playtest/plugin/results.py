"""Collects the results of all playthroughs from the runners' messages, and writes the reports."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest

from pytest_playtest.core.errors import SetupError
from pytest_playtest.plugin import allure_folder, transfer
from pytest_playtest.plugin.options import allure_results
from pytest_playtest.plugin.runner import Message
from pytest_playtest.plugin.terminal import Terminal
from pytest_playtest.report.entries import ResultRow


class Results:
    """The result of each playthrough. Run folders from remote workers are unpacked in `output`."""

    def __init__(self, config: pytest.Config, output: Path) -> None:
        self.terminal = Terminal(config)
        self.rows: list[ResultRow] = []
        self.running: dict[str, ResultRow] = {}
        """The playthrough that each worker is running."""
        self.remarks: dict[str, None] = {}
        """The lines to print under the table, in order and without repeats."""
        self._output = output
        self._allure = allure_results(config)
        self._unfinished: dict[str, Path] = {}
        self._unpacked: dict[str, Path] = {}

    def receive(self, worker: str, message: Message) -> None:
        """Handle a message from a runner."""
        with self._writing():
            match message:
                case "say", text:
                    self.terminal.say(text)
                case "remark", text:
                    self.remarks[text] = None
                case "refused", test, reason:
                    self.rows.append(ResultRow(test, "error", diagnosis=reason))
                case "began", fields, identity:
                    row = self.running[worker] = ResultRow(*fields)
                    if self._allure and identity:
                        file = allure_folder.write_unfinished(self._allure, identity, row.folder)
                        self._unfinished[worker] = file
                case "pulse", fields:
                    self.running[worker] = ResultRow(*fields)
                    self.terminal.show_progress(list(self.running.values()))
                case "run", name, archive:
                    self._unpacked[worker] = transfer.unpack_run(archive, self._output, name)
                case "allure", archive if self._allure:
                    transfer.unpack_new_files(archive, self._allure)
                case "ended", fields:
                    self._ended(worker, ResultRow(*fields))
                case ("died",) if worker in self.running:
                    self.rows.append(self.running.pop(worker)._replace(verdict="worker died"))

    def close(self, summary: Path | None) -> None:
        """Write Allure's extra files, the index page of all runs, and the Markdown table."""
        from pytest_playtest.plugin.summary import markdown_table
        from pytest_playtest.report.page import write_index

        self.terminal.clear()
        self.rows = sorted([*self.rows, *self.running.values()])
        self.running.clear()
        runs = [Path(row.folder) for row in self.rows if row.folder]
        with self._writing():
            if self._allure:
                allure_folder.write_categories(self._allure)
                allure_folder.write_environment(self._allure, runs)
            if parents := {run.parent for run in runs}:
                output = self._output if self._output in parents else min(parents)
                self.remarks[f"Open {write_index(output, self.rows)}"] = None
            if summary and self.rows:
                summary.parent.mkdir(parents=True, exist_ok=True)
                # The file is not replaced, since other programs may be appending to it too.
                with summary.open("a", encoding="utf-8") as file:
                    file.write(markdown_table(self.rows))

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """Turn a failure to write into a remark, so that the other results are not lost."""
        try:
            yield
        except (OSError, SetupError) as error:
            self.remarks[f"Some results could not be written: {error}"] = None

    def _ended(self, worker: str, row: ResultRow) -> None:
        self.running.pop(worker, None)
        # A plugin that reruns a test plays it twice, and the last run counts.
        if earlier := next((it for it in self.rows if it.test == row.test), None):
            self.rows.remove(earlier)
            rerun = f"Finding: It was rerun. The run before was {earlier.verdict}: {earlier.folder}"
            row = row._replace(caveats=(*row.caveats, rerun))
        self.rows.append(row._replace(folder=str(self._unpacked.pop(worker, row.folder))))
        if file := self._unfinished.pop(worker, None):
            file.unlink(missing_ok=True)
