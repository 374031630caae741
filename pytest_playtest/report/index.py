"""index.html: one page for a whole pytest run, which leads to each playthrough's."""

import itertools
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from pytest_playtest.core.user_files import write_whole
from pytest_playtest.report.page import template
from pytest_playtest.report.rows import Standing
from pytest_playtest.report.script_lines import lines_of_runs
from pytest_playtest.report.writer import PAGE_FILE

_OUR_TITLE = re.compile(rb"<title>Playthroughs: \d+ of \d+ passed</title>")


def write_index(output: Path, entries: Sequence[Standing]) -> Path:
    """Write the page, with the red runs first. It takes a number if index.html is the user's."""
    folders = {it.folder: Path(it.folder) for it in entries if it.folder}
    text = template("index").render(
        entries=sorted(entries, key=lambda it: not it.is_red),
        links={name: _link(folder, output) for name, folder in folders.items()},
        passed=sum(it.verdict == "passed" for it in entries),
        failed=any(it.is_red for it in entries),
        scripts=lines_of_runs(folders.values()),
    )
    names = itertools.chain(["index.html"], (f"index-{n}.html" for n in itertools.count(2)))
    page = next(filter(_may_be_replaced, map(output.joinpath, names)))
    write_whole(page, text)
    return page


def _may_be_replaced(page: Path) -> bool:
    if page.is_symlink() or page.is_dir():
        return False
    return not page.exists() or bool(_OUR_TITLE.search(page.read_bytes()))


def _link(folder: Path, output: Path) -> str:
    if not (folder / PAGE_FILE).is_file():
        return ""
    with suppress(ValueError):  # It may be on another drive.
        return quote(Path(os.path.relpath(folder / PAGE_FILE, output)).as_posix())
    return (folder / PAGE_FILE).as_uri()
