import pytest


# The run starts from a save made at the farm. The bot works out the rest: axe, wood, sleep, planks.
@pytest.mark.playtest(start_at="farm")
def test_mends_the_fence(bot, game):
    bot.until(lambda seen: seen.items.get("plank") == 4, "four planks")
    bot.reach("sowing")
    assert "plank" not in game.observation.items
