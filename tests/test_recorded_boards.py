"""Clicks on alike nodes with generated names, and on a button that appears under the pointer."""

from contextlib import suppress
from pathlib import Path

import pytest
from person import Person

from pytest_playtest import PlaythroughFailed

BOARD = "recorded/board"


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    person, folder = Person(), tmp_path_factory.mktemp("board")
    for place in ((160, 80), (120, 40), (200, 80), (160, 120), (160, 220)):
        person.click(*place)
    person.button(True)
    person.button(False)
    person.pause()
    result = person.record(folder, Path(__file__).parent / "games", PLAYTEST_SCENE=BOARD)
    assert "The test passes." in result.output, result.output
    return folder / "story.walkthrough"


def summary_of(play, story, edit):
    options = {"env": {"EDIT": edit}, "walkthrough": story, "film": False}
    with play(BOARD, **options) as run, suppress(PlaythroughFailed):
        run.bot.reach("end of recording")
    return run.summary


def test_each_click_but_that_on_a_disabled_cell_is_a_line_with_its_own_target(story):
    assert story.read_text().splitlines()[-6:-1] == [
        "click any Button (at 160, 80)",
        "click any Button (at 200, 80)",
        "click any Button (at 160, 120)",
        "click any ColorRect (at 160, 220)",
        'choose "Continue" => Screen/Ending shows',
    ]


def test_one_of_many_alike_nodes_is_found_after_they_have_moved(play, story):
    summary = summary_of(play, story, "moved")
    assert (summary.passed, summary.healed) == (True, ()), summary.diagnosis


def test_a_button_that_never_appears_is_called_hidden(play, story):
    summary = summary_of(play, story, "no button")
    assert summary.category == "story blocked"
    assert '"Continue" is hidden' in summary.diagnosis
