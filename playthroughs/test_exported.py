import pytest


# "Linux" is a preset in the game's export_presets.cfg.
@pytest.mark.playtest(export="Linux", walkthrough="farm", adapter="none")
def test_the_exported_game_begins(bot):
    run = bot.reach("follow_guide")
    assert run.healed == ()
