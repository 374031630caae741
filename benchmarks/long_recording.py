"""Times `playtest record` on a play of a tiny game, and on ones ten and a hundred times as long.

python benchmarks/long_recording.py
"""

import sys
import tempfile
import time
from pathlib import Path

from runs import ROOT, TINY_GAMES

sys.path.append(str(ROOT / "tests"))
from person import Person

ROUNDS = 4


def seconds_to_record(rounds: int) -> float:
    """The play goes to the booth, and then talks, leaves and comes back so many times."""
    person = Person()
    for key in "DDDDSSS" + "EEEWS" * rounds + "DDE":
        person.key(key, frames=3)
    with tempfile.TemporaryDirectory() as folder:
        began = time.monotonic()
        result = person.record(Path(folder), TINY_GAMES, PLAYTEST_SCENE="recorded/crossing")
        took = time.monotonic() - began
    if "The test passes." not in result.output:
        sys.exit(result.output)
    print(f"{person.frame / 3600:.1f} game minutes: {took:.1f} s")
    return took


if __name__ == "__main__":
    seconds_to_record(1)  # The first launch imports the game.
    short, long, longer = (seconds_to_record(ROUNDS * it) for it in (1, 10, 100))
    print(f"Ten times the play takes {long / short:.1f} times as long, then {longer / long:.1f}.")
