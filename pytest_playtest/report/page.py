"""Renders the HTML pages: a run's relatorio.html, and the index.html of a whole pytest run.

They have no JavaScript, since Allure would not run it.
"""

import base64
import io
import itertools
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import jinja2
from PIL import Image

from pytest_playtest.core.events import Pictured
from pytest_playtest.core.summary import Summary
from pytest_playtest.core.text import clock, counted, one_line, terminal_safe
from pytest_playtest.core.user_files import write_whole
from pytest_playtest.report import sections
from pytest_playtest.report.entries import ResultRow, is_a_screenshot
from pytest_playtest.report.record import RunRecord, where
from pytest_playtest.report.route_map import RouteMap
from pytest_playtest.report.script_lines import lines_of_runs
from pytest_playtest.report.steps import StepRow
from pytest_playtest.report.story_map import draw_story_map
from pytest_playtest.report.template_cache import TemplateCache
from pytest_playtest.report.writer import FILM_FILE, PAGE_FILE

STEP_START = "Start of the step"
"""The caption of a step's first picture."""

_MOST_EMBEDDED_BYTES = 3_500_000
# The first few screenshots keep their size. Later ones above this many bytes are scaled down.
_LARGEST_EMBEDDED = 60_000
_AT_FULL_SIZE = 8
_INDEX_TITLE = re.compile(rb"<title>Playthroughs: \d+ of \d+ passed</title>")


class Figure(NamedTuple):
    """One of a step's pictures, with the step's click and path if they are to be drawn on it."""

    caption: str
    file: str
    marks: Pictured | None = None
    is_from_a_check: bool = False


class Background(NamedTuple):
    """A picture as a CSS class, so that the browser decodes it only when its step is opened."""

    name: str
    url: str
    width: int
    height: int


def render_page(record: RunRecord, summary: Summary, maps: list[RouteMap], folder: Path) -> str:
    """Returns the HTML of the page, with the folder's screenshots embedded."""
    rows = record.steps.rows()
    opened = record.steps.failed or rows[-1]
    figures = {row: figures_of(record, row, folder) for row in rows}
    nearest = sorted(rows, key=lambda row: abs(row.number - opened.number))
    story_map = draw_story_map(record.coverage) if record.coverage else ""
    return template("page").render(
        record=record,
        summary=summary,
        sections=sections,
        diagnosis=record.ended.diagnosis if record.ended else None,
        steps=figures,
        opened=opened,
        backgrounds=_backgrounds([it.file for row in nearest for it in figures[row]], folder),
        maps=maps,
        story_map=base64.b64encode(story_map.encode()).decode(),
    )


def figures_of(record: RunRecord, row: StepRow, folder: Path) -> list[Figure]:
    """Returns those of a step's pictures that exist in the folder, in display order."""
    figures = [Figure(one_line(it.why.capitalize()), it.file, None, True) for it in row.attachments]
    # On frame 0 the game has yet to show anything.
    if row.before and row.before.moment:
        figures.append(Figure(STEP_START, row.before.file, row.before))
    if row.after and row.after.moment != 0:
        figures.append(Figure("End of the step", row.after.file))
    if row is record.steps.failed:
        if passed := record.steps.last_passed:
            later = f", {counted(passed.steps_later, 'step')} later" * bool(passed.steps_later)
            figures.append(Figure(f"When it last passed{later}", passed.file))
        figures.append(Figure("Film of the fault", FILM_FILE))
    return [it for it in figures if is_a_screenshot(folder, it.file)]


@cache
def template(name: str) -> jinja2.Template:
    """Returns a page's Jinja template, which is loaded once."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        bytecode_cache=TemplateCache(),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(clock=clock, line=one_line, lines=terminal_safe, where=where)
    environment.filters["coordinates"] = lambda points: " ".join(f"{x},{y}" for x, y in points)
    environment.globals["style"] = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
    return environment.get_template(f"{name}.html.jinja")


def _backgrounds(files: list[str], folder: Path) -> dict[str, Background]:
    """Embeds the pictures in order until the size limit is reached, and links to the rest."""
    found: dict[str, Background] = {}
    room = _MOST_EMBEDDED_BYTES
    for file in dict.fromkeys(files):
        with (
            suppress(OSError, Image.DecompressionBombError),
            Image.open(folder / file, formats=["JPEG", "PNG", "GIF"]) as image,
        ):
            url, size = file, image.size
            if room > 0:
                data, kind = (folder / file).read_bytes(), image.get_format_mimetype()
                if len(found) >= _AT_FULL_SIZE and len(data) > _LARGEST_EMBEDDED:
                    data, kind = _scaled_down(image), "image/jpeg"
                url = f"data:{kind};base64,{base64.b64encode(data).decode()}"
                room -= len(data)
            found[file] = Background(f"p{len(found)}", url, *size)
    return found


def _scaled_down(image: Image.Image) -> bytes:
    jpeg = io.BytesIO()
    image.thumbnail((640, 640), Image.Resampling.BILINEAR, reducing_gap=1)
    image.convert("RGB").save(jpeg, "JPEG", quality=75)
    return jpeg.getvalue()


def write_index(output: Path, entries: Sequence[ResultRow]) -> Path:
    """Writes the page, failures first. If index.html is the user's own, it uses index-2.html."""
    folders = {it.folder: Path(it.folder) for it in entries if it.folder}
    text = template("index").render(
        entries=sorted(entries, key=lambda it: not it.is_failure),
        links={name: _link(folder, output) for name, folder in folders.items()},
        passed=sum(it.verdict == "passed" for it in entries),
        failed=any(it.is_failure for it in entries),
        scripts=lines_of_runs(folders.values()),
    )
    names = itertools.chain(["index.html"], (f"index-{n}.html" for n in itertools.count(2)))
    page = next(filter(_may_be_replaced, map(output.joinpath, names)))
    write_whole(page, text)
    return page


def _may_be_replaced(page: Path) -> bool:
    if page.is_symlink() or page.is_dir():
        return False
    return not page.exists() or bool(_INDEX_TITLE.search(page.read_bytes()))


def _link(folder: Path, output: Path) -> str:
    if not (folder / PAGE_FILE).is_file():
        return ""
    with suppress(ValueError):  # It may be on another drive.
        return quote(Path(os.path.relpath(folder / PAGE_FILE, output)).as_posix())
    return (folder / PAGE_FILE).as_uri()
