"""A play by pointer and keys is recorded once, and then played in a game that has been edited."""

import re
import shutil
from contextlib import suppress
from pathlib import Path

import pytest
from person import Person

from pytest_playtest import PlaythroughFailed
from pytest_playtest.engine.recording import Recording

GAMES = Path(__file__).parent / "games"
PARLOUR = "recorded/parlour"


def play_the_parlour():
    person = Person()
    person.pause()
    person.click(500, 5)
    person.move(80, 40)
    person.click(80, 80)
    person.drag((108, 110), (324, 110))
    person.click(140, 160)
    person.click(380, 180)
    person.click(280, 120)
    person.mark("Find")
    person.click(500, 20, index=4)
    person.click(90, 212)
    person.drag((60, 55), (330, 220))
    person.key("Right", echoes=12)
    person.click(60, 270)
    person.click(346, 156)
    for _ in range(3):
        person.key("Enter")
    person.click(340, 170)
    return person


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parlour")
    result = play_the_parlour().record(folder, GAMES, PLAYTEST_SCENE=PARLOUR)
    assert (result.exit_code, "The test passes." in result.output) == (0, True), result.output
    return folder


@pytest.fixture
def story(recorded, tmp_path):
    shutil.copy(recorded / "story.clips.jsonl", tmp_path)
    return Path(shutil.copy(recorded / "story.walkthrough", tmp_path))


@pytest.fixture
def played(play, story):
    def playing(edits="", **options):
        options |= {"env": {"EDIT": edits}, "walkthrough": story, "film": False}
        with play(PARLOUR, **options) as run, suppress(PlaythroughFailed):
            run.bot.reach(story.read_text().split("milestone ")[-1].strip().strip('"'))
        return run

    return playing


@pytest.mark.smoke
def test_each_way_of_input_is_a_line_and_fumbling_and_paging_are_none(story):
    assert story.read_text().split("\n\n", 1)[1].splitlines() == [
        "wait",
        "hover Hover/Travel",
        'choose "Lighthouse"',
        "drag Tune/Tuner onto Tune/Tuner",
        'choose "Listen"',
        "click Find/Map => Follow/Letter shows; parlour.solved[Find] = true",
        "milestone Find",
        "",
        "click (500, 20) on the screen with mouse:4",
        "click Follow/Letter",
        "drag Carry/Key onto Carry/Lock",
        "press key:Right",
        'choose "Sleep"',
        'choose "OK"',
        'choose "Soon" => Ending shows',
        'milestone "end of recording"',
    ]


@pytest.mark.smoke
def test_on_the_unchanged_game_playback_is_the_exact_replay(played, recorded):
    run = played(strict=True)
    given, again = (
        [(it.frame, it.input["kind"]) for it in Recording(folder=folder).lines() if it.input]
        for folder in (recorded / "played", run.folder)
    )
    assert (run.summary.passed, again) == (True, given)


@pytest.mark.parametrize("edits", ["moved,wordy", "slow,terse"])
@pytest.mark.smoke
def test_harmless_edits_need_no_healing(played, edits):
    summary = played(edits, strict=True).summary
    assert summary.passed, summary.diagnosis


@pytest.mark.smoke
def test_a_reworded_button_and_a_needless_step_are_healed(played):
    summary = played("reworded,no confirmation").summary
    assert summary.passed, summary.diagnosis
    reworded, skipped = summary.healed
    assert reworded.endswith('choose "Listen" is now choose "Tune in".')
    assert 'choose "OK" was not asked for' in skipped


def test_another_variable_is_listed_and_fails_only_a_strict_run(played):
    summary = played("helper gone", strict=True).summary
    assert (summary.category, summary.stages[-1] != "Find") == ("strict", True)
    assert "left parlour.spins 0, and not 1" in summary.differences[0]


@pytest.mark.parametrize(
    ("edit", "category", "step", "now"),
    [
        ("disabled", "story blocked", 'choose "Lighthouse"', '"Lighthouse" is disabled'),
        ("covered", "story blocked", 'choose "Lighthouse"', "is covered by Hover/Glass"),
        ("dead", "story blocked", 'choose "Soon"', "nothing came of it"),
        ("no ending", "story blocked", 'choose "Soon"', "Ending does not show"),
        ("asks more", "test out of date", 'choose "OK"', 'offers "Sleep", "Set the alarm"'),
    ],
)
@pytest.mark.smoke
def test_the_verdict_is_about_the_step_that_failed(played, edit, category, step, now):
    summary = played(edit).summary
    assert summary.category == category, summary.diagnosis
    assert re.search(
        rf"(?s)step +story.walkthrough:\d+: {step}.*now +[^\n]*{now}", summary.diagnosis
    )
    assert summary.frames < (40 + 75) * 60


def test_an_edited_line_is_done_by_the_bot_and_the_others_keep_their_input(played, story):
    story.write_text(
        story.read_text().replace('choose "Sleep"', '# Mine.\nwait 1 s\nchoose "sleep"')
    )
    run = played(strict=True)
    log = (run.folder / "eventos.jsonl").read_text("utf-8")
    assert run.summary.passed, run.summary.diagnosis
    assert re.findall(r'"choice":"(choose:.*?)"', log) == ["choose:Sleep"]


def test_a_play_whose_last_step_raises_an_error_is_not_said_to_pass(tmp_path):
    person = Person()
    person.pause()
    person.key("D", frames=60)
    result = person.record(tmp_path, GAMES, PLAYTEST_SCENE="replay/yard", TWIST="error")
    assert result.exit_code == 1
    assert "The test does not pass.\nscript error" in result.output
    assert (tmp_path / "story.walkthrough").exists()


def test_a_play_that_goes_another_way_when_it_is_played_again_gives_no_test(tmp_path):
    person = Person()
    person.click(500, 5)
    person.lines.append({"frame": person.frame, "state": {"scene": "level"}})
    person.pause()
    result = person.record(tmp_path, GAMES, PLAYTEST_SCENE="rpg/porch")
    assert result.exit_code == 1
    assert 'at 00:01 the scene was "level", and now it is "porch"' in result.output
    assert not list(tmp_path.glob("*.walkthrough"))


def test_a_miss_on_another_seed_than_the_recordings_is_not_blamed_on_the_game(played):
    summary = played("dead", seed=7).summary
    assert summary.category == "bot stuck"
    assert "it was recorded with seed 1" in summary.diagnosis


def test_a_key_of_another_layout_has_its_letter_and_its_place(play, tmp_path):
    step = 'press key:Q@D held 1 s => yard.stage = "bell"; yard.typed = "q"'
    (file := tmp_path / "a.walkthrough").write_text(f"playtest walkthrough 2\n{step}\nmilestone a")
    with play("replay/yard", walkthrough=file) as run:
        run.bot.reach("a")
    assert run.summary.passed
