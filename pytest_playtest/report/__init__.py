"""Builds a run's summary and reports, from the events in its log alone.

The modules that render reports are imported late, so that they do not delay the game's start.
"""

from pytest_playtest.report.comparison import Comparison
from pytest_playtest.report.reader import read_run
from pytest_playtest.report.record import RunRecord
from pytest_playtest.report.writer import FILM_FILE, write_reports

__all__ = ["FILM_FILE", "Comparison", "RunRecord", "read_run", "write_reports"]
