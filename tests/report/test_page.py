"""The reviewer's page, as Chromium shows it."""

import pytest
from browser import chromium
from sample_runs import HOSTILE, long_run, red_run, red_walkthrough, written

from pytest_playtest.core.text import terminal_safe

SHOWN = "[...document.querySelectorAll('article')].filter(it => it.checkVisibility())"
PANEL = f"{SHOWN}[0]"
SAFE = terminal_safe(" ".join(HOSTILE.split()))


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as started:
        yield started


def open_alone(browser, run, folder):
    """Open the page with none of the run's other files."""
    (page := folder / "relatorio.html").write_bytes(written(run.record, run.folder)[page.name])
    browser.open(page.as_uri())
    return page


def every(browser, query, value, within="document"):
    return browser.value(f"[...{within}.querySelectorAll('{query}')].map(it => {value})")


def title(browser):
    (shown,) = browser.value(f"{SHOWN}.map(it => it.querySelector('h2').innerText)")
    return shown


def test_a_red_run_reads_offline_without_scripts_and_game_text_stays_text(browser, tmp_path):
    open_alone(browser, red_run(tmp_path / "run", HOSTILE), tmp_path)
    text = browser.value("document.body.innerText")
    parts = ("Failed", "story blocked:", "choose:Play", "res://mill.gd:12", ":3 in open")
    places = [text.index(part) for part in (*parts, "Stages", "Route", "Who decided", "Slowest")]
    assert places == sorted(places)
    assert title(browser) == f"5. {SAFE}"
    assert not {"script", "marquee", "a"} & set(every(browser, "*", "it.localName"))
    assert len(every(browser, ".maps polyline", "0")) >= 2
    assert browser.value("document.documentElement.scrollWidth") <= 1280
    assert browser.value("performance.getEntriesByType('resource').length") == 0
    browser.click("document.querySelectorAll('label')[2]")
    assert "use:Guide: done (the quest asks for it)" in browser.value(f"{PANEL}.innerText")


def test_it_opens_at_the_failed_one_of_a_thousand_steps_and_follows_clicks_and_keys(
    browser, tmp_path
):
    open_alone(browser, red_walkthrough(tmp_path / "run", HOSTILE, lines=1000), tmp_path)
    assert title(browser) == f"1001. click {SAFE}"
    assert 0 < browser.box("document.querySelector('label.failed')")["bottom"] < 800
    assert browser.value("scrollY") == 0
    assert not {"script", "marquee", "a"} & set(every(browser, "*", "it.localName"))

    captions = every(browser, "figcaption", "it.innerText", PANEL)
    start, end = "Start of the step, with the click", "End of the step"
    assert captions[3:] == [start, end, "When it last passed"]
    assert captions[:3] == ["Kept", "Present", "Difference"]
    tops = every(browser, "figure", "it.offsetTop", PANEL)
    assert len(set(tops[:3])) == len(set(tops[3:])) == 1
    images = every(browser, "svg", "getComputedStyle(it).backgroundImage", PANEL)
    assert all(it.startswith('url("data:image/jpeg') for it in images)
    ring = f"{PANEL}.querySelector('circle')"
    mark, shot = browser.box(ring), browser.box(f"{ring}.ownerSVGElement")
    share = (mark["x"] + mark["width"] / 2 - shot["x"]) / shot["width"]
    assert share == pytest.approx(0.25, abs=0.01)

    rows = every(browser, ".facts tr", "[...it.cells].map(cell => cell.innerText)", PANEL)
    assert ["", "This run", "When it was recorded", "When it last passed"] in rows
    assert ["Door.open", "false", "true", "true"] in rows
    assert ["Bag.keys", "1 → 0", "", ""] in rows
    assert ["Words shown", SAFE, "", SAFE] in rows
    assert every(browser, ".differs th", "it.innerText", PANEL) == ["Door.open"]

    browser.press("ArrowUp")
    assert title(browser) == "1000. press next 998"
    browser.click("document.querySelectorAll('label')[995]")
    browser.press("ArrowDown")
    assert title(browser) == "997. press next 995"
    assert "page 996" in browser.value(f"{PANEL}.innerText")
    picture = f"{PANEL}.querySelector('svg')"
    browser.click(picture)
    assert browser.box(picture)["width"] > 1200
    browser.click("document.querySelector('h1')")
    assert browser.box(picture)["width"] < 700


def test_it_works_in_a_frame_that_forbids_scripts_as_allure_shows_it(browser, tmp_path):
    open_alone(browser, red_walkthrough(tmp_path / "run", "Door", lines=3), tmp_path)
    page = (tmp_path / "relatorio.html").read_text(encoding="utf-8")
    frame = '<iframe sandbox="allow-same-origin" style="position: fixed; inset: 0; border: 0"'
    (viewer := tmp_path / "viewer.html").write_text(f'{frame} width="900" height="700"></iframe>')
    browser.open(viewer.as_uri())
    load = f"it.onload = () => done(); it.srcdoc = {page!r}"
    browser.value(f"new Promise(done => {{ const it = document.querySelector('iframe'); {load} }})")
    browser.click("frames[0].document.querySelectorAll('label')[1]")
    browser.press("ArrowDown")
    assert browser.value(f"{PANEL.replace('document', 'frames[0].document')}.innerText").startswith(
        "3. press next 1"
    )


def test_the_page_of_a_ten_hour_run_stays_small(browser, tmp_path):
    page = open_alone(browser, long_run(tmp_path / "run", hours=10), tmp_path)
    text = browser.value("document.body.innerText")
    assert "10:00:00" in text
    assert "6,001 more in eventos.jsonl" in text
    assert len(every(browser, "label", "0")) == 1200
    assert browser.value("[...document.all].filter(it => it.checkVisibility()).length") < 15_000
    assert page.stat().st_size < 6_000_000
