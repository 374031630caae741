"""relatorio.html: the trace of a run for a reviewer. It has no scripts, since Allure runs none."""

import base64
import io
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import jinja2
from PIL import Image

from pytest_playtest.core.events import Pictured
from pytest_playtest.core.summary import Summary
from pytest_playtest.core.text import clock, counted, one_line, terminal_safe
from pytest_playtest.report import sections
from pytest_playtest.report.record import RunRecord, where
from pytest_playtest.report.route_map import RouteMap
from pytest_playtest.report.rows import is_a_screenshot
from pytest_playtest.report.steps import StepRow
from pytest_playtest.report.story_map import draw_story_map
from pytest_playtest.report.writer import FILM_FILE

_MOST_EMBEDDED_BYTES = 3_500_000
_LARGEST_EMBEDDED = 60_000
"""A screenshot of more bytes than this is scaled down, unless it is among the first."""
_AT_FULL_SIZE = 8


class Figure(NamedTuple):
    """One of a step's pictures, with the step's click and path if they are to be drawn on it."""

    caption: str
    file: str
    marks: Pictured | None = None
    is_from_a_check: bool = False


class Background(NamedTuple):
    """A picture as a class of the style sheet, which a browser decodes only once it shows."""

    name: str
    url: str
    width: int
    height: int


def render_page(record: RunRecord, summary: Summary, maps: list[RouteMap], folder: Path) -> str:
    """The text of the page, with the folder's screenshots inside it."""
    rows = record.steps.rows()
    opened = record.steps.failed or rows[-1]
    figures = {row: figures_of(record, row, folder) for row in rows}
    nearest = sorted(rows, key=lambda row: abs(row.number - opened.number))
    return template("page").render(
        record=record,
        summary=summary,
        sections=sections,
        diagnosis=record.ended.diagnosis if record.ended else None,
        steps=figures,
        opened=opened,
        backgrounds=_backgrounds([it.file for row in nearest for it in figures[row]], folder),
        maps=maps,
        story_map=record.coverage
        and base64.b64encode(draw_story_map(record.coverage).encode()).decode(),
    )


def figures_of(record: RunRecord, row: StepRow, folder: Path) -> list[Figure]:
    """A step's pictures that are in the folder, in the order in which they are shown."""
    figures = [Figure(one_line(it.why.capitalize()), it.file, None, True) for it in row.attachments]
    # On frame 0 the game has yet to show anything.
    if row.before and row.before.moment:
        figures.append(Figure("Before", row.before.file, row.before))
    if row.after and row.after.moment != 0:
        figures.append(Figure("After", row.after.file))
    if row is record.steps.failed:
        if green := record.steps.last_passed:
            later = f", {counted(green.steps_later, 'step')} later" * bool(green.steps_later)
            figures.append(Figure(f"When it last passed{later}", green.file))
        figures.append(Figure("Film of the fault", FILM_FILE))
    return [it for it in figures if is_a_screenshot(folder, it.file)]


@cache
def template(name: str) -> jinja2.Template:
    """A page's template, compiled once."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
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
    """Each picture once. The first are embedded, and those that do not fit are linked."""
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
                url, room = (
                    f"data:{kind};base64,{base64.b64encode(data).decode()}",
                    room - len(data),
                )
            found[file] = Background(f"p{len(found)}", url, *size)
    return found


def _scaled_down(image: Image.Image) -> bytes:
    jpeg = io.BytesIO()
    image.thumbnail((640, 640), Image.Resampling.BILINEAR, reducing_gap=1)
    image.convert("RGB").save(jpeg, "JPEG", quality=75)
    return jpeg.getvalue()
