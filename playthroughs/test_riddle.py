"""No rule can answer the stone. learned.json holds a plan that does, so this costs nothing.

To watch a model find it, delete that file and add `--playtest-assist jev,gpt --playtest-promote`.
"""

import pytest


@pytest.mark.playtest(adapter="playthroughs/riddle_adapter.gd")
def test_solves_the_riddle(bot):
    bot.reach("riddle_solved")
