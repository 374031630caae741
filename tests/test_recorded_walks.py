"""A walk by taps on a grid, and one by clicks, are recorded and then played in an edited game."""

from pathlib import Path

import pytest
from person import Person

GAMES = Path(__file__).parent / "games"
CROSSING = "recorded/crossing"
# The keys or the click for each, and how often the person then interacts.
LEGS = (("DDDD", (192, 96), 0), ("SSS", (192, 192), 3), ("DD", (256, 192), 1))


def cross(walk):
    person = Person()
    person.pause()
    for taps, place, presses in LEGS:
        if walk == "click":
            person.click(*place)
        for key in taps * (walk == "grid"):
            person.key(key, frames=3)
        for _ in range(presses):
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
