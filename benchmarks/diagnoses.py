"""Times the diagnosis of each planted fault, headless.

python benchmarks/diagnoses.py
"""

import re
import sys
import tempfile
from pathlib import Path

from runs import TINY_GAMES, play_tiny

STYLES = {"order": "wanderer", "mashing": "masher"}


def main() -> int:
    """Print a line for each fault, and then the slowest time."""
    times, missed = [], 0
    with tempfile.TemporaryDirectory() as folder:
        play_tiny(Path(folder), "faults/null_call", {})  # Imports the games.
        for script in sorted((TINY_GAMES / "faults").glob("*.gd")):
            style = STYLES.get(script.stem, "direct")
            run = play_tiny(Path(folder), f"faults/{script.stem}", {"BROKEN": "1"}, style=style)
            fault = re.search(r"fault +(.*)", run.summary.diagnosis or "")
            print(f"{script.stem:<22} {run.took:5.1f} s  {fault[1] if fault else 'NOT FOUND'}")
            times.append(run.took)
            missed += fault is None
    print(f"{len(times) - missed} of {len(times)} found; the slowest took {max(times):.1f} s")
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
