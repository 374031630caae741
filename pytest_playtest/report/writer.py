"""Writes a run's summary and reports, so that a reader never sees half a file."""

import os
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from pytest_playtest.core.errors import SetupError
from pytest_playtest.report.markdown import render_report
from pytest_playtest.report.page import render_page, template
from pytest_playtest.report.record import RunRecord
from pytest_playtest.report.route_map import draw_png, lay_out

SUMMARY_FILE = "resumo.json"
REPORT_FILE = "relatorio.md"
PAGE_FILE = "relatorio.html"


def prepare_reports() -> None:
    """Load what writing them needs, which takes longer than the writing itself."""
    template()
    for module in ("ImageDraw", "ImageFont", "PngImagePlugin"):
        import_module(f"PIL.{module}")


def write_reports(record: RunRecord, folder: Path, final: bool = True) -> None:
    """Write the summary, the Markdown report and its maps; and, if `final`, the page."""
    summary, maps = record.summary(), lay_out(record)
    _replace(folder / SUMMARY_FILE, (summary.model_dump_json(indent=2) + "\n").encode())
    _replace(folder / REPORT_FILE, render_report(record, summary, maps).encode())
    for route_map in maps:
        _replace(folder / route_map.file, draw_png(route_map))
    # An area can lose its place among the maps as the run goes on.
    for stale in set(folder.glob("rota_[0-9]*.png")) - {folder / each.file for each in maps}:
        stale.unlink(missing_ok=True)
    if final:
        _replace(folder / PAGE_FILE, render_page(record, summary, maps, folder).encode())


def _replace(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise SetupError(
            f"Cannot write {path}: {error.strerror}. Free some space or make the folder writable, "
            "then rebuild the reports with `playtest report`."
        ) from None
