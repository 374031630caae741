"""What farming games do, and the bot must cope with untold."""


def test_a_door_that_slides_open_is_walked_up_to(play):
    with play("talk/farmyard", "kit/adapter.gd") as run:
        run.bot.reach("end")
    assert run.summary.decisions <= 2


def test_an_explorer_swings_each_tool_and_finds_the_replies_behind_a_reply(play):
    with play("talk/farmyard", "kit/adapter.gd") as run:
        run.bot.explore(game_seconds=30)
        assert set(run.game.observation.items) == {"log", "Corn", "Beans", "Peas"}
