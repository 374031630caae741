import pytest


@pytest.mark.playtest(choices=["stay"])
def test_stays(bot):
    run = bot.reach("ending_stay")
    assert run.stop == "implemented_story_completed"


# The way to the farm is the same, so this one starts from a save made there.
@pytest.mark.playtest(choices=["depart"], start_at="farm")
def test_departs(bot):
    run = bot.reach("ending_depart")
    assert run.stop == "implemented_story_completed"
