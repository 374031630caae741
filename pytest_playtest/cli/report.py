"""`playtest report`."""

from pathlib import Path

import click

from pytest_playtest.cli.shared import path_argument, say


@click.command("report")
@click.argument("run", type=path_argument)
def command(run: Path) -> None:
    """Rebuild a run's summary and reports from its events."""
    from pytest_playtest import report

    record = report.read_run(run)
    folder = run.parent if run.is_file() else run
    report.write_reports(record, folder, final=True)
    summary = record.summary()
    say(summary.diagnosis or f"{'passed' if summary.passed else 'unfinished'}: {summary.stop}")
    if record.damaged_lines:
        say(f"Damaged lines of the log were left out: {record.damaged_lines}")
    for name in (report.PAGE_FILE, report.REPORT_FILE, report.SUMMARY_FILE):
        say(f"Wrote {folder / name}")
