def test_follows_the_guide_to_the_village(bot):
    run = bot.reach("elder_visit")
    assert run.stages == ("language", "title", "welcome", "follow_guide", "elder_visit")
