"""One test's playthrough, as the terminal, JUnit and Allure get to know of it."""

import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pytest

from pytest_playtest.core.events import Called, Decided, Event, StageEntered
from pytest_playtest.core.failure import GIVING_UP
from pytest_playtest.core.summary import Summary
from pytest_playtest.core.text import one_line
from pytest_playtest.engine.project.project import nested_project_note
from pytest_playtest.plugin.allure_result import allure_result
from pytest_playtest.plugin.options import command_to_repeat, root_of
from pytest_playtest.report.rows import Standing
from pytest_playtest.run.options import make_settings
from pytest_playtest.run.playthrough import Playthrough

_MOST_CAVEATS = 5
_PULSE_SECONDS = 0.4
_PROPERTY_LENGTH = 4000


class Play:
    """Follows a run from its test's set-up to its verdict. `tell` reaches the host."""

    def __init__(
        self, item: pytest.Item, chosen: Mapping[str, Any], tell: Callable[..., None]
    ) -> None:
        self._item = item
        self._tell = tell
        self._baseline: Path | None = chosen.get("baseline")
        self._finished = False
        self._last_pulse = time.monotonic()
        self.must_stop = False
        """Set from another thread when the host was interrupted."""
        settings = make_settings(root_of(item.config), chosen, beside=item.path.parent)
        if "game" not in chosen and (note := nested_project_note(settings.game, item.path.parent)):
            item.warn(pytest.PytestWarning(note))
        self.run = Playthrough(settings, item.nodeid, say=self._say, again=command_to_repeat(item))
        self.run.is_a_test = True
        self.row = Standing(item.nodeid, folder=str(self.run.folder))
        self._allure = allure_result(item, self.run.folder)
        self.run.log.listen(self._follow)
        self.run.on_pulse = self._pulse
        tell("began", tuple(self.row), self._allure and self._allure.identity())

    def finish(self, error: BaseException | None) -> str | None:
        """End the run, once. Return why the test must fail, if it does not know yet."""
        from pytest_playtest.run.dashboard import send_summary

        if self._finished:
            return None
        self._finished = True
        skipped = isinstance(error, pytest.skip.Exception)
        if error is None and self.row.verdict == "failed":
            error = AssertionError(f"a subtest failed: {self.row.diagnosis.strip()}")
        summary = self.run.finish(None if skipped else error)
        self.row = self.row._replace(
            game_seconds=summary.game_seconds,
            wall_seconds=summary.wall_seconds,
            usd=summary.estimated_usd,
            assisted=summary.assisted,
            diagnosis=summary.diagnosis or "",
            caveats=_caveats(summary),
        )
        self._item.user_properties += _properties(summary, self.run.folder)
        # These were raised to the test, which caught them: it may be proving that a gate holds.
        caught = summary.stop in GIVING_UP and not summary.script_errors
        is_red = isinstance(error, Exception) or (error is None and not (summary.passed or caught))
        launched = self.run.record.launched
        if not (is_red and self._gather_evidence()) and launched and launched.why_no_pictures:
            self._tell("remark", f"No screenshots: {launched.why_no_pictures}")
        if self._allure:
            self._allure.add(self.run.record, self.row.caveats)
        if warning := send_summary(summary, self.run.settings.root):
            self._tell("remark", warning)
        if self.run.settings.keep or self.run.settings.promote:
            self._keep(summary)
        return None if error is not None or caught else summary.diagnosis

    def compare_with_baseline(self) -> None:
        """Hold the run to the last green one."""
        if self._baseline and self.run.record.launched:
            from pytest_playtest.plugin.baseline import hold_to_baseline

            if remark := hold_to_baseline(self.run, self._baseline):
                self._tell("remark", remark)

    def abandon(self, error: BaseException) -> None:
        """End a run whose test will get no report, as after Ctrl-C."""
        self.finish(error)
        if self.row.verdict == "unfinished":
            self.row = self.row._replace(verdict="interrupted")
            if self._allure:
                self._allure.interrupt()

    def note(self, report: pytest.TestReport) -> None:
        """Take the verdict from pytest, which has the last word on it."""
        # A subtest's failure comes as a report of its own, before that of its test.
        if self.row.verdict != "failed" and (report.when == "call" or not report.passed):
            is_expected = report.skipped and hasattr(report, "wasxfail")
            verdict = "xfailed" if is_expected else report.outcome
            diagnosis = self.row.diagnosis or (report.longreprtext if report.failed else "")
            self.row = self.row._replace(verdict=verdict, diagnosis=diagnosis)

    def _gather_evidence(self) -> bool:
        """Add to a red run's folder. Returns whether it gained pictures."""
        from pytest_playtest.run.last_green import add_last_pass
        from pytest_playtest.run.replay.trouble import picture_the_trouble

        run = self.run
        add_last_pass(run.folder, run.record, filter(None, (run.folder.parent, self._baseline)))
        return picture_the_trouble(run.folder, run.record, run.settings)

    def _keep(self, summary: Summary) -> None:
        from pytest_playtest.workflows.recording.leftovers import keep_what_was_asked_for

        run, name, beside = self.run, self._item.name.removeprefix("test_"), self._item.path.parent
        kept = keep_what_was_asked_for(run.folder, summary, run.settings, name, beside, self._say)
        for text in kept:
            self._tell("remark", text)

    def _say(self, text: str) -> None:
        self._tell("say", text)

    def _follow(self, event: Event) -> None:
        if isinstance(event, StageEntered):
            self.row = self.row._replace(stage=event.stage)
        elif isinstance(event, Called):
            self.row = self.row._replace(usd=self.row.usd + event.usd)
            self._tell("pulse", tuple(self.row))
        elif isinstance(event, Decided):
            self._pulse(event.elapsed, self.row.stage)

    def _pulse(self, elapsed: float, stage: str) -> None:
        if self._finished:
            return
        if self.must_stop:
            raise KeyboardInterrupt
        now = time.monotonic()
        if now - self._last_pulse >= _PULSE_SECONDS:
            self._last_pulse = now
            wall = self.run.wall_seconds
            self.row = self.row._replace(game_seconds=elapsed, wall_seconds=wall)
            # A search or a side run tells where it is, which is not this run's stage.
            self._tell("pulse", tuple(self.row._replace(stage=stage)))


def _caveats(summary: Summary) -> tuple[str, ...]:
    """What a pass must not hide, a line each."""
    lines: list[str] = []
    sorts = {"Finding": summary.findings, "Recovery": summary.recoveries, "Healed": summary.healed}
    sorts["Difference"] = summary.differences
    for label, texts in sorts.items():
        lines += [f"{label}: {one_line(text, 300)}" for text in texts[:_MOST_CAVEATS]]
        lines += [f"{label}: and {len(texts) - _MOST_CAVEATS} more"] * (len(texts) > _MOST_CAVEATS)
    return tuple(lines)


def _properties(summary: Summary, folder: Path) -> list[tuple[str, object]]:
    """The summary as JUnit properties. Only plain values can travel from a worker."""
    plain = summary.model_dump(mode="json", exclude_none=True)
    plain["script_errors"] = [f"{e.file}:{e.line}: {e.message}" for e in summary.script_errors]
    return [
        (name, ", ".join(map(str, value))[:_PROPERTY_LENGTH] if isinstance(value, list) else value)
        for name, value in (plain | {"folder": str(folder)}).items()
    ]
