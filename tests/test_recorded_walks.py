"""Walks by keys, by taps on a grid and by clicks are recorded and then played in an edited game."""

from pathlib import Path

import pytest
from person import Person

from pytest_playtest import PlaythroughFailed

GAMES = Path(__file__).parent / "games"
CROSSING = "recorded/crossing"
COUNTER = "recorded/counter"
# The keys or the click for each, and how often the person then interacts.
LEGS = (("DDDD", (192, 96), 0), ("SSS", (192, 192), 3), ("DD", (256, 192), 1))


def cross(walk):
    person = Person()
    person.pause()
    for taps, place, presses in LEGS:
        if walk == "click":
            person.click(*place)
        for key in taps * (walk != "click"):
            person.key(key, frames=3 if walk == "grid" else 16)
        for _ in range(presses):
            person.boards_at = person.frame
            person.key("E")
    return person


@pytest.mark.parametrize("walk", ["grid", "click"])
def test_a_slower_walk_another_key_and_words_that_stay_need_no_healing(play, tmp_path, walk):
    result = cross(walk).record(tmp_path, GAMES, PLAYTEST_SCENE=CROSSING, WALK=walk)
    assert "The test passes." in result.output, result.output
    story = tmp_path / "story.walkthrough"
    assert story.read_text().endswith('=> Screen/Ending shows\nmilestone "end of recording"\n')
    env = {"WALK": walk, "EDIT": "slow,rebound,words stay"}
    with play(CROSSING, env=env, walkthrough=story, film=False) as run:
        run.bot.reach("end of recording")
    assert (run.summary.passed, run.summary.healed) == (True, ())


def test_a_ferry_is_not_boarded_before_it_has_docked(play, tmp_path):
    person = cross("free")
    env = {"WALK": "free", "DOCKS_AT": str(person.boards_at - 10)}
    result = person.record(tmp_path, GAMES, PLAYTEST_SCENE=CROSSING, **env)
    assert "The test passes." in result.output, result.output
    options = {"walkthrough": tmp_path / "story.walkthrough", "film": False}

    with play(CROSSING, env=env | {"EDIT": "fast"}, **options) as run:
        run.bot.reach("end of recording")
    assert (run.summary.passed, run.summary.healed) == (True, ())

    with play(CROSSING, env=env | {"EDIT": "slow,late"}, **options) as run:
        run.bot.reach("end of recording")
    assert run.summary.passed
    assert [it for it in run.summary.healed if "passed when tried again with other timing" in it]


@pytest.fixture(scope="module")
def at_the_counter(tmp_path_factory):
    person, folder = Person(), tmp_path_factory.mktemp("counter")
    person.pause()
    person.key("D", frames=42)
    person.key("E")
    for _ in range(3):
        person.key("E")
        person.click(40, 40)
    person.key("E")
    person.click(260, 135)
    result = person.record(folder, GAMES, PLAYTEST_SCENE=COUNTER)
    assert "The test passes." in result.output, result.output
    return folder / "story.walkthrough"


def test_longer_dialogue_a_new_button_and_a_shorter_reach_need_no_healing(play, at_the_counter):
    assert 'choose "Yes" 3 times\nchoose "Stamp" => Screen/Ending' in at_the_counter.read_text()
    env = {"EDIT": "wordy,new button,short reach"}
    with play(COUNTER, env=env, walkthrough=at_the_counter, film=False) as run:
        run.bot.reach("end of recording")
    assert (run.summary.passed, run.summary.healed) == (True, ())


def test_a_step_that_leaves_the_tree_paused_is_named_for_that(play, at_the_counter):
    options = {"env": {"EDIT": "left paused"}, "walkthrough": at_the_counter, "film": False}
    with play(COUNTER, **options) as run, pytest.raises(PlaythroughFailed, match="left paused"):
        run.bot.reach("end of recording")
    assert run.summary.category == "story blocked"
