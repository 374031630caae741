"""Writes a run's summary and reports, so that a reader never sees half a file."""

from contextlib import suppress
from importlib import import_module
from pathlib import Path

from pytest_playtest.core.coverage import COVERAGE_FILE
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.user_files import write_whole
from pytest_playtest.report.markdown import render_report
from pytest_playtest.report.page import render_page, template
from pytest_playtest.report.record import RunRecord
from pytest_playtest.report.route_map import draw_png, lay_out
from pytest_playtest.report.story_map import MAP_FILE, draw_story_map

SUMMARY_FILE = "resumo.json"
REPORT_FILE = "relatorio.md"
PAGE_FILE = "relatorio.html"


def prepare_reports() -> None:
    """Load what writing them needs, which takes longer than the writing itself."""
    template()
    for module in ("ImageDraw", "ImageFont", "PngImagePlugin"):
        import_module(f"PIL.{module}")


def write_reports(record: RunRecord, folder: Path, final: bool = True) -> None:
    """Write the summary, the Markdown report and its maps; and, if `final`, the page.

    On Windows a viewer may hold a file. That keeps no other from being written, and is an error
    only if `final`, since until then there is a next time.
    """
    summary, maps = record.summary(), lay_out(record)
    files = {
        SUMMARY_FILE: (summary.model_dump_json(indent=2) + "\n").encode(),
        REPORT_FILE: render_report(record, summary, maps).encode(),
        **{route_map.file: draw_png(route_map) for route_map in maps},
    }
    if record.coverage:
        files[COVERAGE_FILE] = (record.coverage.model_dump_json(indent=2) + "\n").encode()
        files[MAP_FILE] = draw_story_map(record.coverage).encode()
    held = [name for name, content in files.items() if not _replace(folder / name, content)]
    # An area can lose its place among the maps as the run goes on.
    for stale in set(folder.glob("rota_[0-9][0-9].png")) - {folder / each.file for each in maps}:
        with suppress(PermissionError):
            stale.unlink(missing_ok=True)
    if not final:
        return
    if not _replace(folder / PAGE_FILE, render_page(record, summary, maps, folder).encode()):
        held.append(PAGE_FILE)
    if held:
        raise SetupError(
            f"Cannot write {folder / held[0]}: it is open in another program, or read-only. "
            "Close it, then rebuild the reports with `playtest report`."
        )


def _replace(path: Path, content: bytes) -> bool:
    """False if the file is held."""
    try:
        try:
            write_whole(path, content)
        except PermissionError:
            return _overwrite(path, content)
    except OSError as error:
        raise SetupError(
            f"Cannot write {path}: {error.strerror}. Free some space or make the folder writable, "
            "then rebuild the reports with `playtest report`."
        ) from None
    return True


def _overwrite(path: Path, content: bytes) -> bool:
    """Windows lets no open file be replaced, but most viewers let it be written to."""
    try:
        path.write_bytes(content)
    except PermissionError:
        return False
    return True
