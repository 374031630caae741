"""Generated stories on the real engine, all with one adapter. benchmarks/stories.py plays more."""

import random

import pytest
from games.stories.generator import Story, write_story

GAME = ("stories/game", "stories/adapter.gd")


def long(*values):
    return pytest.param(*values, marks=pytest.mark.long)


@pytest.mark.parametrize("seed", [1, long(2), long(3)])
def test_finishes_a_generated_story(play, tmp_path, seed):
    write_story(tmp_path / "story.json", seed)
    with play(*GAME, env={"STORY": str(tmp_path / "story.json")}) as run:
        assert run.bot.reach("end").stop == "implemented_story_completed"


@pytest.mark.parametrize(
    ("seed", "chapters", "search"), [(1, 1, 0), long(1, 3, 600), long(2, 3, 600)]
)
def test_names_the_link_that_was_cut(diagnose, tmp_path, seed, chapters, search):
    link = write_story(tmp_path / "story.json", seed, chapters=chapters, cut=True)
    summary = diagnose(*GAME, env={"STORY": str(tmp_path / "story.json")}, search=search)
    assert summary.stop == "blocked_step"
    assert "fault   prerequisite unobtainable" in summary.diagnosis
    assert f'gives "{link}"' in summary.diagnosis


@pytest.mark.smoke
def test_eats_what_it_carries_when_there_is_no_bed(play, tmp_path):
    story = Story(random.Random(1))
    [room] = story.rooms
    story.place("chest", {"gives": {"ration": 1}})
    story.place("source", {"gives": {"ore": 1}, "costs": {"stamina": 5}})
    quest = {"id": "dig", "room": room, "target": story.place("person"), "needs": {"ore": 3}}
    story.quests.append(quest | {"hour": 0})
    story.write(tmp_path / "story.json")
    with play(*GAME, env={"STORY": str(tmp_path / "story.json")}) as run:
        run.bot.reach("end")
        assert run.game.observation.meters == {"stamina": 1}


def test_a_seed_always_makes_the_same_story(tmp_path):
    for name in "ab":
        write_story(tmp_path / name, 7, chapters=30)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
