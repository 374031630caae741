"""What a command of `playtest session` costs, from its start to its exit.

python benchmarks/session_commands.py [GAME] [--display headless]
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 11
# None of these asks for more than one frame, so all their time is added to the play.
COMMANDS = (("look",), ("do", "wait 1 frame"))


def main() -> None:
    """Print the median and the worst time of each command."""
    parser = argparse.ArgumentParser(description=__doc__)
    example = Path(__file__).parents[1] / "examples/valley"
    parser.add_argument("game", nargs="?", type=Path, default=example)
    parser.add_argument("--display", default="auto")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:

        def timed(*words: str) -> float:
            began = time.perf_counter()
            command = [sys.executable, "-m", "pytest_playtest.cli", "session", *words]
            subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
            return time.perf_counter() - began

        try:
            opening = timed("open", str(asked.game.resolve()), "--display", asked.display)
            print(f"open: {opening:.2f} s")
            for words in COMMANDS:
                times = [timed(*words) for _ in range(ROUNDS)]
                print(f"{words[0]}: {statistics.median(times):.3f} s, at worst {max(times):.3f} s")
            print(f"undo, which starts the game anew: {timed('undo'):.2f} s")
        finally:
            timed("close")


if __name__ == "__main__":
    main()
