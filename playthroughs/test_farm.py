import pytest


# The recorded keys are then played to a fresh game with no bot, which must get as far.
@pytest.mark.playtest(blind_replay=True)
def test_reaches_the_farm(bot):
    run = bot.reach("farm")
    assert run.estimated_usd == 0
