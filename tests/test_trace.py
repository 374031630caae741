"""The pictures and facts of a run's steps, from the real engine."""

import pytest
from PIL import Image

from pytest_playtest.core.errors import PlaythroughFailed
from pytest_playtest.report import read_run
from pytest_playtest.run.replay.screenshots import add_failure_pictures

STORY = """playtest walkthrough 2

choose "Enter" => the screen says "A bell hangs here."
milestone hall

wait 3 s
choose "Ring" within 5 s => the screen says "It rings."
milestone rung
"""


def colour_of(folder, picture):
    """That of the backdrop."""
    with Image.open(folder / picture.file) as image:
        return pytest.approx(image.getpixel((image.width // 2, image.height // 4)), abs=20)


def test_a_milestone_is_pictured_after_its_fade_and_a_replay_pictures_each_step(play, tmp_path):
    (story := tmp_path / "story.walkthrough").write_text(STORY)
    options = {"walkthrough": story, "display": "virtual", "env": {"BELL": "dead"}}
    with play("trace/curtain", **options) as run, pytest.raises(PlaythroughFailed):
        run.bot.reach("rung")
    record = run.playthrough.record
    _, enter, wait, ring = record.steps.rows()
    assert (enter.after.why, colour_of(run.folder, enter.after)) == ("stage", (255, 0, 0))
    assert (wait.after, enter.before, record.steps.failed) == (None, None, ring)

    assert add_failure_pictures(run.folder, record, run.playthrough.settings)
    _, enter, wait, ring = read_run(run.folder).steps.rows()
    assert colour_of(run.folder, enter.before) == (0, 100, 0)
    assert colour_of(run.folder, enter.after) == (255, 0, 0)
    assert ring.before.click[0] == pytest.approx((0.25, 0.75), abs=0.02)
    assert "A bell hangs here." in enter.after.said
    assert list(enter.after.changes.values()) == [(0, 1)]
    assert ring.facts.screen == ("A bell hangs here.", "[Ring]")
    assert ring.line.place == "story.walkthrough:7"
