"""Renders the Markdown report, relatorio.md. A CI job's summary uses its helpers too."""

import re
from collections.abc import Iterable, Iterator, Sequence

from pytest_playtest.core.summary import Summary
from pytest_playtest.core.text import clock, markdown_safe, one_line, terminal_safe
from pytest_playtest.report import sections
from pytest_playtest.report.entries import PICTURE_NAME
from pytest_playtest.report.record import RunRecord, where
from pytest_playtest.report.route_map import RouteMap
from pytest_playtest.report.sections import Table
from pytest_playtest.report.story_map import MAP_FILE

_TABLES = (
    *(sections.stages, sections.chapters, sections.actions, sections.stuck_points, sections.stalls),
    *(sections.levels, sections.escalations, sections.manual_spans),
    *(sections.areas, sections.slowest_frames),
)


def render_report(record: RunRecord, summary: Summary, maps: list[RouteMap]) -> str:
    """Returns the text of relatorio.md."""
    blocks = [
        f"# Playthrough: {markdown_safe(record.started.name)}",
        *_verdict(record, summary),
        *_errors(record),
        *_tables(sections.notes(record, "finding"), sections.notes(record, "healed")),
        *_search(record),
        *_tables(*(table(record) for table in _TABLES)),
        *_maps(maps),
        *_pictures(record),
        *_tables(*sections.other_notes(record)),
        *_tables(sections.timeline(record), sections.run_details(record, summary)),
    ]
    return "\n\n".join(blocks) + "\n"


def _verdict(record: RunRecord, summary: Summary) -> Iterator[str]:
    yield "## Verdict"
    why = f"{sections.stop_sentence(record, summary)} ({markdown_safe(one_line(summary.stop))})."
    yield f"**{sections.verdict(summary)}.** {why} {sections.unreadable_lines(record)}".rstrip()
    if summary.diagnosis:
        yield fenced(summary.diagnosis)
    figures = sections.figures(record, summary)
    yield "\n".join(f"- {label}: {markdown_safe(value)}" for label, value in figures)


def _errors(record: RunRecord) -> Iterator[str]:
    yield "## Script errors"
    for errored in (*record.errors, *record.allowed_errors):
        error = errored.error
        yield f"At {clock(errored.elapsed)}{', allowed' if errored.allowed else ''}:"
        calls = (f"  {one_line(call)}" for call in error.stack)
        yield fenced("\n".join([one_line(f"{where(error)}: {error.message}", 2000), *calls]))
    if not (record.errors or record.allowed_errors):
        yield "None."


def _search(record: RunRecord) -> Iterator[str]:
    if record.coverage:
        yield from ("## Search", markdown_safe(sections.coverage_sentence(record.coverage)))
        yield from _tables(sections.search_results(record))
        yield f"![Story map]({MAP_FILE})"


def _maps(maps: list[RouteMap]) -> Iterator[str]:
    yield "## Route map"
    if not maps:
        yield "The player did not move."
        return
    yield "The route darkens from the ring to the dot. Stuck points are red and numbered."
    for route_map in maps:
        yield f"### Area: {markdown_safe(route_map.title)}"
        yield f"![Route map]({route_map.file})"


def _pictures(record: RunRecord) -> Iterator[str]:
    yield "## Screenshots"
    lines = [
        f"- [{it.file}]({it.file}) at {clock(it.elapsed)}, "
        + markdown_safe(one_line(f"{it.why}: {stage}"))
        for it, stage in record.pictures
        if PICTURE_NAME.fullmatch(it.file)
    ]
    reason = record.launched.why_no_pictures if record.launched else None
    yield "\n".join(lines) or markdown_safe(f"None: {one_line(reason)}" if reason else "None.")


def _tables(*tables: Table) -> Iterator[str]:
    for table in tables:
        yield f"## {table.title}"
        yield pipe_table(table.headings, table.rows) if table.rows else "None."
        yield from map(markdown_safe, table.remarks)


def pipe_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Returns a table with escaped cells. A heading that starts with ">" is right-aligned."""
    lines = [
        [heading.removeprefix(">") for heading in headings],
        ["---:" if heading.startswith(">") else "---" for heading in headings],
        *(map(markdown_safe, row) for row in rows),
    ]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def fenced(text: str) -> str:
    """Returns a code block whose fence is longer than any run of backticks in the text."""
    fence = "`" * (max(map(len, re.findall("`+", text + " ``"))) + 1)
    return f"{fence}text\n{terminal_safe(text)}\n{fence}"
