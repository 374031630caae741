"""Restores a run to ten of its points, and plays on to the goal from each.

    python benchmarks/restoring.py [CHECKOUTS NAME...]

With no arguments it plays the example to the farm; otherwise, those games of the corpus.
"""

import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from corpus.games import read_games
from runs import EXAMPLE

from pytest_playtest.core.errors import PlaythroughFailed
from pytest_playtest.core.settings import Settings
from pytest_playtest.engine.session import DoesNotRepeat
from pytest_playtest.run.playthrough import Playthrough

POINTS = 10


def measure(name: str, goal: str, output: Path, **options: Any) -> bool:
    """Whether every point had its state key, and led on to the goal."""
    settings = Settings(root=output, output=output, display="headless", **options)
    run = Playthrough(settings, name, say=lambda _text: None)
    good, spent = 0, 0.0
    try:
        bot = run.new_bot(run.launch(run.new_profile()))
        bot.reach(goal)
        assert run.loop
        trace = run.loop.session.trace
        lengths = sorted({point * len(trace) // POINTS for point in range(POINTS)})
        for length in lengths:
            began = time.perf_counter()
            try:
                run.loop.restore(trace[:length])  # It compares the key at every step on the way.
                spent += time.perf_counter() - began
                bot.reach(goal)
                good += 1
            except (DoesNotRepeat, PlaythroughFailed) as error:
                print(f"{name}, at step {length}: {error}")
    finally:
        run.finish()
    print(
        f"{name}: {good} of {len(lengths)} points of {len(trace)} steps, "
        f"{spent / len(lengths):.1f} s a restore"
    )
    return good == len(lengths)


def main() -> int:
    """Returns 1 if any point failed."""
    with tempfile.TemporaryDirectory() as folder:
        output, corpus = Path(folder), read_games()
        if len(sys.argv) == 1:
            return int(not measure("valley", "farm", output, **EXAMPLE))
        checkouts, games = Path(sys.argv[1]).resolve(), [corpus[name] for name in sys.argv[2:]]
        passed = [
            measure(it.name, it.goal, output, game=checkouts / it.name, adapter=it.adapter)
            for it in games
        ]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
