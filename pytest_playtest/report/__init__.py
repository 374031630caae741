"""A run's summary and reports. All of them are functions of its events alone.

What lays them out is loaded only when it is needed, so that a game's start does not wait for it.
"""

from pytest_playtest.report.comparison import compare
from pytest_playtest.report.reader import read_run
from pytest_playtest.report.record import RunRecord
from pytest_playtest.report.writer import FILM_FILE, write_reports

__all__ = ["FILM_FILE", "RunRecord", "compare", "read_run", "write_reports"]
