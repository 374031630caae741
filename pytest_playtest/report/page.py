"""relatorio.html: one page for a reviewer, with no scripts and nothing to fetch."""

import base64
import io
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import jinja2
from PIL import Image

from pytest_playtest.core.failure import Stop
from pytest_playtest.core.summary import Summary
from pytest_playtest.core.text import clock, one_line, terminal_safe
from pytest_playtest.report import sections
from pytest_playtest.report.bounded import spread
from pytest_playtest.report.record import RunRecord, where
from pytest_playtest.report.route_map import RouteMap
from pytest_playtest.report.rows import Picture
from pytest_playtest.report.story_map import draw_story_map
from pytest_playtest.report.writer import FILM_FILE

_MOST_FRAMES = 24
_MOST_STUCK_FRAMES = 6
_MOST_LANES = 40
_SIGNATURES = {".jpg": b"\xff\xd8", ".gif": b"GIF8"}
_LARGEST_EMBEDDED = 160_000
"""A screenshot of more bytes than this is scaled down."""


@dataclass
class Lane:
    """One stage on the timeline. Places are percentages of the run's length."""

    name: str
    seconds: float
    bars: list[tuple[float, float]]
    stuck: list[float]
    last: bool


def render_page(record: RunRecord, summary: Summary, maps: list[RouteMap], folder: Path) -> str:
    """The text of the page, with the folder's screenshots inside it."""
    chosen = _choose_frames(sections.pictures(record))
    film = [(picture, data) for picture in chosen if (data := _embed(folder / picture.file))]
    return template("page").render(
        record=record,
        summary=summary,
        sections=sections,
        diagnosis=record.ended.diagnosis if record.ended else None,
        lanes=_lanes(record),
        maps=maps,
        film=film,
        animation=_embed(folder / FILM_FILE),
        story_map=record.coverage
        and base64.b64encode(draw_story_map(record.coverage).encode()).decode(),
        cover=_cover(film, summary),
    )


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


def _lanes(record: RunRecord) -> list[Lane]:
    def place(elapsed: float) -> float:
        return round(100 * elapsed / max(record.elapsed, 0.001), 2)

    stages = list(record.stages.values())
    # Of many stages, the one the run ended in and then the longest are shown.
    ranked = sorted(stages, key=lambda stage: (stage is not record.stage, -stage.seconds))
    shown = {stage.name for stage in ranked[:_MOST_LANES]}
    visits = list(pairwise([*record.visits, (record.elapsed, "")]))
    lanes = []
    for stage in (stage for stage in stages if stage.name in shown):
        spans = [(start, end) for (start, name), (end, _) in visits if name == stage.name]
        if record.visits.count > len(visits):
            spans = [(stage.entered, stage.entered + stage.seconds)]
        stuck = [place(it.elapsed) for _, it in record.stuck if it.stage == stage.name]
        bars = [(place(start), place(end - start)) for start, end in spans]
        lanes.append(Lane(one_line(stage.name), stage.seconds, bars, stuck, stage is record.stage))
    return lanes


def _choose_frames(pictures: list[Picture]) -> list[Picture]:
    """The last picture, then those of stuck points, of new stages, and the rest, as room allows."""
    earlier, chosen = pictures[:-1], pictures[-1:]
    for why, most in ("stuck", _MOST_STUCK_FRAMES), ("stage", _MOST_FRAMES), ("periodic", 8):
        room = min(most, _MOST_FRAMES - len(chosen))
        chosen += spread([picture for picture in earlier if picture.why == why], room)
    return [picture for picture in pictures if picture in chosen]


def _cover(film: list[tuple[Picture, str]], summary: Summary) -> tuple[Picture, str] | None:
    """The last picture; but a blocked bot has often wandered off from where it failed."""
    if summary.stop == Stop.BLOCKED:
        for picture, data in reversed(film):
            if picture.stage == film[-1][0].stage and picture.decision and picture.decision.failed:
                return picture, data
    return film[-1] if film else None


def _embed(path: Path) -> str:
    """A JPEG or GIF in base 64, or nothing if it is missing or is not what its name says."""
    try:
        if path.is_symlink() or not path.is_file():
            return ""
        is_too_big = path.suffix == ".jpg" and path.stat().st_size > _LARGEST_EMBEDDED
        data = _scaled_down(path) if is_too_big else path.read_bytes()
    except (OSError, Image.DecompressionBombError):
        return ""
    return base64.b64encode(data).decode() if data.startswith(_SIGNATURES[path.suffix]) else ""


def _scaled_down(path: Path) -> bytes:
    jpeg = io.BytesIO()
    with Image.open(path, formats=["JPEG"]) as image:
        image.thumbnail((640, 640), Image.Resampling.BILINEAR, reducing_gap=1)
        image.save(jpeg, "JPEG", quality=75)
    return jpeg.getvalue()
