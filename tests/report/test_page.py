"""The reviewer's page, as Chromium shows it."""

import html
import json
import os
import re
import shutil
import subprocess

from sample_runs import HOSTILE, long_run, red_run, written

from pytest_playtest.core.text import terminal_safe

# The page is framed with its scripts forbidden, as Allure frames an attachment.
VIEWER = """<!doctype html><pre id="seen"></pre>
<iframe sandbox="allow-same-origin" width="1200" height="700" src="relatorio.html"></iframe>
<script>onload = () => {
  const page = frames[0].document, all = query => [...page.querySelectorAll(query)];
  seen.textContent = JSON.stringify({
    text: page.body.innerText,
    tags: [...new Set(all("*").map(node => node.localName))],
    elements: all("*").length,
    pictures: all(".film img").map(image => image.naturalWidth),
    routes: all("svg polyline").length,
    diagnosis_ends: all("#diagnosis")[0]?.getBoundingClientRect().bottom,
    width: page.documentElement.scrollWidth,
    fetched: frames[0].performance.getEntriesByType("resource").map(entry => entry.name),
  });
}</script>"""


def shown(run, folder):
    """Open the page alone in a folder, with none of the run's other files."""
    browser = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
    assert browser, "These tests need Chromium. `make test` installs it."
    folder.mkdir()
    (folder / "relatorio.html").write_bytes(written(run.record, run.folder)["relatorio.html"])
    (folder / "viewer.html").write_text(VIEWER)
    command = [
        browser,
        *("--headless", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run"),
        *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
        *(["--no-sandbox"] if os.geteuid() == 0 else []),  # Chromium's condition for root.
        *("--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"),
        *("--allow-file-access-from-files", f"--user-data-dir={folder / 'profile'}"),
        *("--dump-dom", (folder / "viewer.html").as_uri()),
    ]
    dom = subprocess.run(command, capture_output=True, check=True, timeout=180).stdout.decode()
    return json.loads(html.unescape(re.search('<pre id="seen">(.*?)</pre>', dom, re.DOTALL)[1]))


def test_a_red_run_reads_offline_without_scripts_and_game_text_stays_text(tmp_path):
    page = shown(red_run(tmp_path / "run", HOSTILE), tmp_path / "alone")
    parts = (
        *("Failed", "story blocked:", "Script errors", "res://mill.gd:12", ":3 in open"),
        *("Stage timeline", "Route", "Last decisions", "Filmstrip", "The ladder", "Slowest frames"),
    )
    places = [page["text"].index(part) for part in parts]
    assert places == sorted(places)
    assert terminal_safe(" ".join(HOSTILE.split())) in page["text"]
    assert "use:Guide done\nthe quest asks for it" in page["text"]
    assert not {"script", "marquee", "a"} & set(page["tags"])
    assert page["pictures"] == [320] * 5
    assert page["routes"] >= 2
    assert page["diagnosis_ends"] < 700
    assert page["width"] <= 1200
    assert page["fetched"] == []


def test_the_page_of_a_ten_hour_run_stays_small(tmp_path):
    run = long_run(tmp_path / "run", hours=10)
    page = shown(run, tmp_path / "alone")
    assert "10:00:00" in page["text"]
    assert 20 <= len(page["pictures"]) <= 24
    assert page["elements"] < 15_000
    assert (run.folder / "relatorio.html").stat().st_size < 6_000_000
