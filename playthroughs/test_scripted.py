import pytest

from pytest_playtest import Game, expect


@pytest.mark.playtest(adapter="none")
def test_the_first_minutes_step_by_step(game: Game):
    game.choose("English")
    game.choose("New game")
    game.choose("1 · Empty")
    game.type("Robin", into="Your name")
    game.choose("Start")
    expect(game).to_be_in("world")

    game.use("Tomas")
    game.choose("Lead the way.")
    expect(game).to_have("Quests.current.id", "follow_guide")

    game.step('follow Tomas => Quests.current.id = "elder_visit"')
    expect(game).not_to_show("Lead the way.")
