"""Steps that a test gives in Python, and the lines that repeat, include and give raw input."""

import re

import pytest

from pytest_playtest import PlaythroughFailed, SetupError, expect
from pytest_playtest.walkthroughs.files import read_script

FAIR = "recorded/fair"
OPENING = "playtest walkthrough 2\n"


@pytest.mark.smoke
def test_a_story_is_played_by_steps_alone(play):
    with play(FAIR, strict=True) as run:
        game = run.game
        game.type("Robin")
        game.click("Enter the fair")
        game.use("Barker")
        expect(game).to_show("finest wheel")
        with pytest.raises(SetupError, match="above 0"):
            game.wait(-1)
        game.choose("Yes, if...")
        expect(game).to_have("fair.has_ticket", True)
        expect(game).not_to_show("You have won")
        game.step('repeat use Wheel until the screen says "You have won"')
        game.step("repeat press jump then press F until fair.strides >= 5")
        values = [game.value(f"fair.{it}") for it in ("visitor", "spins", "strides")]
        assert values == ["Robin", 3, 5]

        before = game.observation.frame
        game.wait(1)
        game.step("hold run and key:Q for 3 frames")
        game.step("hold run and key:Q for 4 frames\nhold pad:3 and axis:2-0.5 for 0.1 s")
        assert game.observation.frame - before == 60 + 7 + 6
        game.step("scroll down over Wheel 3 times\nright click (30, 40) on the screen")
        game.step("double click (30, 40) on the screen")
        game.drag((30, 40), onto=(200, 90))
        game.press("inventory")
        game.step("move the mouse by (120, 0) for 6 frames")
        got = {"both": 7, "pad": 6, "stick": -0.5, "wheel": 3, "right": 1, "double": 1, "turn": 120}
        assert {it: game.value(f"fair.got[{it}]") for it in got} == got
        assert game.value("fair.dropped_at") == 200
    assert run.summary.passed, run.summary.diagnosis
    recorded = (run.folder / "replay.jsonl").read_text("utf-8")
    assert recorded.count('"keycode":81,') == 2, "a key that two lines hold goes down and up once"
    assert "Barker" in (run.folder / "relatorio.html").read_text("utf-8")


MISSES = [
    ('choose "Entre the fair" within 9 s', "test out of date", 'nearest "Enter the fair"'),
    ('choose "Enter the fair"', None, ""),
    ("use Barkre within 1 s", "test out of date", 'nearest "Row/Barker"'),
    ("use Stall within 1 s", "story blocked", "by its path: .*Right/Stall"),
    ("press jupm", "test out of date", 'nearest "jump"'),
    ("wait within 1 s => fair.spinz = 1", "test out of date", 'nearest "fair.spins"'),
    ("wait within 1 s => scene rpg/atic", "test out of date", 'nearest "rpg/attic"'),
    ("go to Wheel within 0.5 s", "bot stuck", 'raise its "within"'),
    ("repeat use Wheel until fair.spins = 3 at most 2 times", "story blocked", "after 2 rounds"),
    ("use Barker", None, ""),
    ('wait within 3 s => the screen does not say "Roll up"', "story blocked", "still says"),
]


def test_a_miss_is_a_value_and_the_game_goes_on(play, tmp_path):
    with play(FAIR) as run:
        for line, category, told in MISSES:
            failure = run.playthrough.steps.play(read_script(line, tmp_path / "do", 0), tmp_path)
            text = "\n".join(map(" ".join, failure.lines)) if failure else ""
            assert (failure and failure.category) == category, (line, text)
            assert re.search(told, text), (line, text)
    assert run.summary.passed


def test_steps_mix_with_a_walkthrough_that_includes_another(play, tmp_path):
    opening, story = tmp_path / "opening.walkthrough", tmp_path / "my story.walkthrough"
    opening.write_text(
        OPENING + 'choose "Come in" (Gate, 2 of 2) => fair.stage = "fair"\nmilestone in'
    )
    story.write_text(
        OPENING + "include opening\nuse Barker\nmilestone met\nuse Zeplin\nmilestone b"
    )
    with play(FAIR, walkthrough=story) as run:
        run.game.type("Ana", into="Your name")
        run.bot.reach("met")
        run.game.choose("No, thank you")
        with pytest.raises(PlaythroughFailed) as failure:
            run.bot.reach("b")
        with pytest.raises(PlaythroughFailed, match=r"step +test_scripting.py:\d+: wait"):
            expect(run.game).to_have("fair.has_ticket", True, within=1)
    assert run.summary.healed[0].startswith('opening.walkthrough:2: choose "Come in" is now')
    assert re.search(r"mend +playtest record .* --name 'my story' --resume met", str(failure.value))


def test_healing_writes_to_the_included_file(play, tmp_path):
    opening, story = tmp_path / "opening.walkthrough", tmp_path / "story.walkthrough"
    opening.write_text(OPENING + 'choose "Come in" (Gate, 2 of 2) => fair.stage = "fair"')
    story.write_text(text := OPENING + "include opening\nmilestone in")
    with play(FAIR, walkthrough=story, heal=True) as run:
        run.game.type("Ana")
        run.bot.reach("in")
    assert 'choose "Enter the fair"' in opening.read_text()
    assert story.read_text() == text
