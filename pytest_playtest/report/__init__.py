"""A run's summary and reports. All of them are functions of its events alone."""

from pytest_playtest.core.text import clock, terminal_safe
from pytest_playtest.report.comparison import Comparison, compare
from pytest_playtest.report.markdown import summary_table
from pytest_playtest.report.page import FILM_FILE
from pytest_playtest.report.reader import read_run
from pytest_playtest.report.record import RunRecord
from pytest_playtest.report.writer import (
    PAGE_FILE,
    REPORT_FILE,
    SUMMARY_FILE,
    prepare_reports,
    write_reports,
)

__all__ = [
    "FILM_FILE",
    "PAGE_FILE",
    "REPORT_FILE",
    "SUMMARY_FILE",
    "Comparison",
    "RunRecord",
    "clock",
    "compare",
    "prepare_reports",
    "read_run",
    "summary_table",
    "terminal_safe",
    "write_reports",
]
