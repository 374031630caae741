import pytest


# The recorded keys are then played to a fresh game with no bot, which must get as far.
@pytest.mark.playtest(blind_replay=True)
def test_trades_six_herbs_for_a_remedy(bot, game):
    bot.until(lambda seen: seen.items.get("herb") == 6, "six herbs")
    bot.reach("milling")
    assert game.observation.items == {"deed": 1, "remedy": 1}
