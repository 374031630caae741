"""`playtest log`, `report` and `compare`, which read run folders and start no game."""

from pathlib import Path

import click

from pytest_playtest.cli.shared import path_argument, run_argument, say


@click.command()
@run_argument
@click.option("--all", "everything", is_flag=True, help="also waits, warnings and variables")
def log(run: Path, everything: bool) -> None:
    """Show what happened in a run, step by step."""
    from pytest_playtest.report.reader import read_events
    from pytest_playtest.report.timeline import timeline

    for line in timeline(filter(None, read_events(run)), everything=everything):
        say(line)


@click.command()
@run_argument
def report(run: Path) -> None:
    """Rebuild a run's summary and reports from its events."""
    from pytest_playtest.report import read_run, writer

    record = read_run(run)
    folder = run.parent if run.is_file() else run
    writer.write_reports(record, folder, final=True)
    summary = record.summary()
    say(summary.diagnosis or f"{'passed' if summary.passed else 'unfinished'}: {summary.stop}")
    if record.damaged_lines:
        say(f"Damaged lines of the log were left out: {record.damaged_lines}")
    for name in (writer.PAGE_FILE, writer.REPORT_FILE, writer.SUMMARY_FILE):
        say(f"Wrote {folder / name}")


@click.command()
@click.argument("baseline", type=path_argument)
@run_argument
def compare(baseline: Path, run: Path) -> None:
    """Show what changed from the run BASELINE to RUN.

    A lost stage or a new error exits 1.
    """
    from pytest_playtest.report import compare, read_run

    comparison = compare(read_run(baseline), read_run(run))
    say(comparison.text)
    click.get_current_context().exit(int(comparison.failed))
