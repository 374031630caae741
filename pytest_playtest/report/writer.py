"""Writes a run's summary and report files. Each is replaced whole, where the system allows."""

from contextlib import suppress
from importlib import import_module
from pathlib import Path

from pytest_playtest.core.coverage import COVERAGE_FILE
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.user_files import write_whole
from pytest_playtest.report.record import RunRecord

SUMMARY_FILE = "resumo.json"
REPORT_FILE = "relatorio.md"
PAGE_FILE = "relatorio.html"
FILM_FILE = "trouble.gif"


def prepare_reports() -> None:
    """Loads the report modules ahead of time, since that takes longer than writing the reports."""
    for module in ("pytest_playtest.report.markdown", "PIL.PngImagePlugin"):
        import_module(module)
    for name in ("page", "index"):
        import_module("pytest_playtest.report.page").template(name)


def write_reports(record: RunRecord, folder: Path, final: bool = True) -> None:
    """Writes the summary, the Markdown report and its maps, and the HTML page if `final`.

    On Windows a viewer may lock a file. The other files are still written, and it is an error only
    if `final`, since until then the file will be written again.
    """
    from pytest_playtest.report import markdown, page, route_map, story_map

    summary, maps = record.summary(), route_map.lay_out(record)
    files = {
        SUMMARY_FILE: (summary.model_dump_json(indent=2) + "\n").encode(),
        REPORT_FILE: markdown.render_report(record, summary, maps).encode(),
        **{it.file: route_map.draw_png(it) for it in maps},
    }
    if record.coverage:
        files[COVERAGE_FILE] = (record.coverage.model_dump_json(indent=2) + "\n").encode()
        files[story_map.MAP_FILE] = story_map.draw_story_map(record.coverage).encode()
    if final:
        files[PAGE_FILE] = page.render_page(record, summary, maps, folder).encode()
    locked = [name for name, content in files.items() if not _replace(folder / name, content)]
    # Only some areas get a map, so a map that was written earlier may no longer be wanted.
    for stale in set(folder.glob("rota_[0-9][0-9].png")) - {folder / each.file for each in maps}:
        with suppress(PermissionError):
            stale.unlink(missing_ok=True)
    if locked and final:
        raise SetupError(
            f"Cannot write {folder / locked[0]}: it is open in another program, or read-only. "
            "Close it, then rebuild the reports with `playtest report`."
        )


def _replace(path: Path, content: bytes) -> bool:
    """Writes a file. Returns False if it is locked or read-only."""
    try:
        try:
            write_whole(path, content)
        except PermissionError:
            # Windows lets no open file be replaced, but most viewers let it be written to.
            path.write_bytes(content)
    except PermissionError:
        return False
    except OSError as error:
        raise SetupError(
            f"Cannot write {path}: {error.strerror}. Free some space or make the folder writable, "
            "then rebuild the reports with `playtest report`."
        ) from None
    return True
