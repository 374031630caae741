import pytest


@pytest.mark.playtest(language="pt")
def test_plays_in_portuguese(bot, game):
    bot.until(lambda seen: seen.mode == "dialogue", "the first line")
    assert game.observation.text.startswith("Foi você que herdou a fazenda")
    bot.reach("follow_guide")
