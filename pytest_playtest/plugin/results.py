"""What the host knows of the session's playthroughs, from the runners' messages."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import pytest

from pytest_playtest.core.errors import SetupError
from pytest_playtest.plugin import allure_folder
from pytest_playtest.plugin.tables import markdown_table
from pytest_playtest.plugin.terminal import Terminal
from pytest_playtest.plugin.transfer import Inbox
from pytest_playtest.plugin.workers import Message, Row


class Results:
    """A row for each playthrough. Remote workers' run folders are put under `output`."""

    def __init__(self, config: pytest.Config, output: Path) -> None:
        self.terminal = Terminal(config)
        self.rows: list[Row] = []
        self.under_way: dict[str, Row] = {}
        """By worker."""
        self.remarks: dict[str, None] = {}
        """What is said once, under the table."""
        self.page: Path | None = None
        """The one that leads to each playthrough's."""
        self._output = output
        self._allure = allure_folder.results_folder(config)
        self._unfinished: dict[str, Path] = {}
        self._inboxes: dict[str, Inbox] = defaultdict(Inbox)
        self._brought_home: dict[str, Path] = {}
        self._handlers: dict[str, Callable[[str, Any], object]] = {
            "say": lambda _, text: self.terminal.say(text),
            "remark": lambda _, text: self.remarks.setdefault(text),
            "refused": self._refused,
            "began": self._began,
            "pulse": self._pulse,
            "ended": self._ended,
            "died": self._died,
            "piece": lambda worker, piece: self._inboxes[worker].add(*piece),
            "run_sent": self._run_sent,
            "allure_sent": self._allure_sent,
        }

    def receive(self, worker: str, message: Message) -> None:
        """Act on a message. A disk that fails here costs a remark, not the other results."""
        topic, data = message
        try:
            self._handlers[topic](worker, data)
        except (OSError, SetupError) as error:
            self.remarks[f"Some results could not be written: {error}"] = None

    def close(self, summary: Path | None) -> None:
        """Write Allure's categories, the run's page and the Markdown table."""
        self.terminal.clear()
        self.rows = sorted([*self.rows, *self.under_way.values()])
        self.under_way.clear()
        for inbox in self._inboxes.values():
            inbox.close()
        try:
            if self._allure:
                allure_folder.write_categories(self._allure)
                runs = [Path(row.folder) for row in self.rows if row.folder]
                allure_folder.write_environment(self._allure, runs)
            if any(row.folder for row in self.rows):
                self.page = _write_index(self._output, self.rows)
            if summary and self.rows:
                summary.parent.mkdir(parents=True, exist_ok=True)
                # Appended in place, since other programs may be adding to the same file.
                with summary.open("a", encoding="utf-8") as file:
                    file.write(markdown_table(self.rows))
        except (OSError, SetupError) as error:
            self.remarks[f"Some results could not be written: {error}"] = None

    def _refused(self, _: str, data: Any) -> None:
        test, reason = data
        self.rows.append(Row(test, "error", diagnosis=reason))

    def _began(self, worker: str, data: Any) -> None:
        fields, identity = data
        row = self.under_way[worker] = Row(*fields)
        if self._allure and identity:
            file = allure_folder.write_unfinished(self._allure, identity, row.folder)
            self._unfinished[worker] = file

    def _pulse(self, worker: str, fields: Any) -> None:
        self.under_way[worker] = Row(*fields)
        self.terminal.show_progress(list(self.under_way.values()))

    def _ended(self, worker: str, fields: Any) -> None:
        row = Row(*fields)
        self.under_way.pop(worker, None)
        # A plugin that reruns a test plays it twice, and the last play counts.
        if earlier := next((it for it in self.rows if it.test == row.test), None):
            self.rows.remove(earlier)
            caveat = (
                f"Finding: It was rerun. The run before was {earlier.verdict}: {earlier.folder}"
            )
            row = row._replace(caveats=(*row.caveats, caveat))
        self.rows.append(row._replace(folder=str(self._brought_home.pop(worker, row.folder))))
        if file := self._unfinished.pop(worker, None):
            file.unlink(missing_ok=True)

    def _died(self, worker: str, _: None) -> None:
        if row := self.under_way.pop(worker, None):
            self.rows.append(row._replace(verdict="worker died"))

    def _run_sent(self, worker: str, name: str) -> None:
        with suppress(KeyError), closing(self._inboxes.pop(worker)) as inbox:
            self._brought_home[worker] = inbox.deliver_run(self._output, name)

    def _allure_sent(self, worker: str, _: None) -> None:
        with suppress(KeyError), closing(self._inboxes.pop(worker)) as inbox:
            if self._allure:
                inbox.deliver_files(self._allure)


def _write_index(output: Path, rows: list[Row]) -> Path:
    from pytest_playtest.report.index import Entry, write_index

    folders = [Path(row.folder) if row.folder else None for row in rows]
    entries = [
        Entry(
            it.test,
            it.verdict,
            it.stage,
            it.game_seconds,
            folder,
            (*it.diagnosis.splitlines()[:4], *it.caveats),
        )
        for it, folder in zip(rows, folders, strict=True)
    ]
    parents = {folder.parent for folder in folders if folder}
    return write_index(output if output in parents else min(parents), entries)
