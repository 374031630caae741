"""The test that the corpus runs for each cell. It uses only what every release offers."""

import json
import os
from pathlib import Path


def test_with_the_adapter(bot):
    bot.reach(os.environ["CORPUS_GOAL"])


def test_with_no_adapter(bot):
    goal, judged = os.environ["CORPUS_GOAL"], Path(os.environ["CORPUS_STAGES_FILE"])

    def is_there(_observation):
        return {"seen": goal} in map(json.loads, judged.read_text("utf-8").splitlines())

    bot.until(is_there, f'"{goal}"')
