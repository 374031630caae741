import pytest

STYLES = ["direct", "wanderer", "masher"]


@pytest.mark.parametrize(
    "style", [pytest.param(style, marks=pytest.mark.playtest(style=style)) for style in STYLES]
)
def test_gets_the_deed_in_any_style(bot, game, style):
    bot.reach("herbs")
    assert game.observation.items["deed"] == 1
