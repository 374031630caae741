import pytest


# A list makes one test for each rate.
@pytest.mark.playtest(fps=[30, 144])
def test_follows_the_guide_on_a_slow_and_on_a_fast_screen(bot):
    bot.reach("elder_visit")
