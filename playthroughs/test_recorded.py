import pytest


# farm.walkthrough was made by `playtest record`, and needs no adapter.
@pytest.mark.playtest(walkthrough="farm", adapter="none")
def test_follows_the_walkthrough(bot):
    bot.reach("herbs")
    run = bot.reach("farm")
    assert run.healed == ()
