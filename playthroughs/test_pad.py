import pytest


# Only a pad's events reach the game. The walkthrough was recorded with keys and a mouse.
@pytest.mark.playtest(device="pad", walkthrough="farm", adapter="none")
def test_follows_the_walkthrough_with_a_pad(bot):
    bot.reach("elder_visit")
