"""Points the playthroughs at the example game, as a game's own conftest.py would."""

from pathlib import Path

import pytest


@pytest.fixture
def playtest_options():
    """Takes the same names as the marker. The command line still has the last word."""
    return {"game": Path(__file__).parent / "examples" / "valley"}


@pytest.fixture
def bot(bot):
    """An override gets the plugin's own fixture. This one adds a check to every playthrough."""
    bot.always("no item count is negative", lambda seen: min(seen.items.values(), default=0) >= 0)
    return bot
