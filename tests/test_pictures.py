"""The check `looks like`, on a virtual screen."""

import re
from pathlib import Path

import pytest
from PIL import Image

from pytest_playtest import PlaythroughFailed, SetupError, expect

POSTER = "conditions/poster"
WALKTHROUGH = """playtest walkthrough 2
wait => looks like poster without Clock
milestone seen
press jump => looks like poster without Clock tolerance 0.1%
milestone tolerated
wait within 1 s => looks like poster without Clock
milestone spoilt
"""


@pytest.mark.smoke
def test_a_picture_is_written_when_asked_and_then_one_letter_fails(play, tmp_path):
    (walkthrough := tmp_path / "poster.walkthrough").write_text(WALKTHROUGH)
    options = {"walkthrough": walkthrough, "display": "virtual"}
    with play(POSTER, update_pictures=True, **options) as run:
        run.bot.reach("seen")
    kept = tmp_path / "kept_pictures" / "poster.png"
    assert str(kept) in run.summary.findings[0]
    with Image.open(kept) as picture:
        assert picture.getpixel((505, 30))[3] == 0
        assert picture.crop((20, 300, 200, 330)).getextrema()[0][1] == 255, "the fade had not ended"
    written = kept.read_bytes()

    with play(POSTER, **options) as run:
        run.bot.reach("tolerated")
        with pytest.raises(SetupError, match=r"absent\.png is missing.*--playtest-update-pictures"):
            expect(run.game).to_look_like("absent")
        with pytest.raises(PlaythroughFailed, match=r"(?s)^story blocked.*looks different") as red:
            run.bot.reach("spoilt")
    named = dict(re.findall(r"(?m)^  (kept|present|differs) +(.*)", str(red.value)))
    report = (run.folder / "relatorio.md").read_text("utf-8")
    assert [Path(it).name in report for it in named.values()] == [True] * 3
    with Image.open(named["differs"]) as marked:
        left, top, right, _ = marked.getchannel("G").point(lambda it: 255 * (it < 90)).getbbox()
    assert (left > 100, right - left < 40, top > 280) == (True, True, True)
    assert kept.read_bytes() == written
    assert not Path(__file__).with_name("kept_pictures").exists()


def test_a_screen_that_never_settles_is_not_kept(play, tmp_path):
    file = tmp_path / "moving.walkthrough"
    file.write_text("playtest walkthrough 2\nwait within 2 s => looks like all\nmilestone seen\n")
    with (
        play(POSTER, walkthrough=file, display="virtual", update_pictures=True) as run,
        pytest.raises(SetupError, match="did not settle"),
    ):
        run.bot.reach("seen")
    assert not (tmp_path / "kept_pictures").exists()


def test_a_run_with_no_screen_is_never_green(play):
    with play(POSTER, update_pictures=True) as run, pytest.raises(SetupError, match="a screen"):
        expect(run.game).to_look_like("poster", without="Clock", tolerance=0.5)
