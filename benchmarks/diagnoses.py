"""Times the diagnosis of each planted fault, headless, and replays each failure.

python benchmarks/diagnoses.py
"""

import re
import sys
import tempfile
from pathlib import Path

from runs import TINY_GAMES, Run, play_tiny

from pytest_playtest.report import read_run
from pytest_playtest.run.replay.rerun import rerun

STYLES = {"order": "wanderer", "mashing": "masher"}


def replay_of(run: Run) -> str:
    """What differs when the run's input is fed to a fresh game, or nothing."""
    result = rerun(run.folder, read_run(run.folder), run.settings, say=lambda _text: None)
    return result.difference.describe() if result.difference else ""


def main() -> int:
    """Print a line for each fault, and then the totals and the slowest time."""
    times, found, repeated = [], 0, 0
    with tempfile.TemporaryDirectory() as folder:
        play_tiny(Path(folder), "faults/null_call", {})  # Imports the games.
        for script in sorted((TINY_GAMES / "faults").glob("*.gd")):
            style = STYLES.get(script.stem, "direct")
            run = play_tiny(Path(folder), f"faults/{script.stem}", {"BROKEN": "1"}, style=style)
            fault = re.search(r"(?:fault|maybe) +(.*)", run.summary.diagnosis or "")
            told = f"{run.summary.category}: {fault[1]}" if fault else "NOT FOUND"
            print(f"{script.stem:<22} {run.took:5.1f} s  {told}")
            if difference := replay_of(run):
                print(f"  REPLAY DIFFERS: {difference}")
            times.append(run.took)
            found += fault is not None
            repeated += not difference
    print(f"{found} of {len(times)} found; the slowest took {max(times):.1f} s")
    print(f"{repeated} of {len(times)} replay to the same failure")
    return int(min(found, repeated) < len(times))


if __name__ == "__main__":
    sys.exit(main())
