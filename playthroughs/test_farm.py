def test_reaches_the_farm(bot):
    run = bot.reach("farm")
    assert run.estimated_usd == 0
