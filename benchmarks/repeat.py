"""Plays the example to the farm many times, under stress, and checks that each seed repeats.

python benchmarks/repeat.py [--runs 100] [--seeds 4] [--workers 4] [--load 2]

The runs are tests on pytest-xdist workers. Busy processes load the CPU meanwhile, and Python
sleeps for a random time before each decision and now and then in the middle of an action.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from pytest_playtest.core.assets import example_folder, playthroughs_folder

TESTS = """
import random, time
import pytest

@pytest.mark.parametrize("number", [
    pytest.param(n, marks=pytest.mark.playtest(seed=1 + n % {seeds})) for n in range({runs})
])
def test_repeats(bot, _playthrough, number):
    def dawdle(_event):
        if random.random() < 0.2:
            time.sleep(random.expovariate(1 / {delay}))

    _playthrough.log.listen(dawdle)
    bot.reach({stage!r})
"""
# It ends by itself when this process does.
BUSY = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: pass"


@contextmanager
def cpu_load(processes: int) -> Iterator[None]:
    """Keep this many cores busy."""
    with ExitStack() as stack:
        for _ in range(processes):
            stack.callback(stack.enter_context(subprocess.Popen([sys.executable, "-c", BUSY])).kill)
        yield


def play(folder: Path, given: argparse.Namespace) -> list[dict]:
    """Run the tests in a folder, and return their summaries."""
    (folder / "test_repeat.py").write_text(TESTS.format(**vars(given)))
    (folder / "pytest.ini").write_text("[pytest]\nplaytest_display = headless\n")
    command = [sys.executable, "-m", "pytest", "-q", f"-n{given.workers}"]
    command += [f"--playtest-game={example_folder()}"]
    command += [f"--playtest-adapter={playthroughs_folder() / 'adapter.gd'}"]
    with cpu_load(given.load):
        subprocess.run(command, cwd=folder, check=False)
    return [json.loads(file.read_bytes()) for file in folder.glob("playtest-runs/*/resumo.json")]


def main() -> int:
    """Print each seed's outcomes. The status is 0 if all runs passed and each seed has one."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--seeds", type=int, default=4)
    parser.add_argument("--workers", type=int, default=4)
    parser.add_argument("--load", type=int, default=2, help="how many busy processes")
    parser.add_argument("--delay", type=float, default=0.03, help="the mean delay, in seconds")
    parser.add_argument("--stage", default="farm")
    parser.add_argument("--output", type=Path, help="keep the run folders in a new folder here")
    given = parser.parse_args()
    if not 0 < 2 * given.seeds <= given.runs:
        parser.error("each seed needs at least two runs")
    with tempfile.TemporaryDirectory() as scratch:
        parent = (given.output or Path(scratch)).resolve()
        parent.mkdir(parents=True, exist_ok=True)
        runs = play(Path(tempfile.mkdtemp(prefix="repeat-", dir=parent)), given)
    outcomes = Counter((run["seed"], run["digest"], run["frames"]) for run in runs)
    for (seed, digest, frames), count in sorted(outcomes.items()):
        print(f"seed {seed}: {count} runs with digest {digest} and {frames} frames")
    passed = sum(run["passed"] for run in runs)
    print(f"{passed} of {given.runs} passed; {len(outcomes)} outcomes for {given.seeds} seeds")
    return 0 if (passed, len(outcomes)) == (given.runs, given.seeds) else 1


if __name__ == "__main__":
    sys.exit(main())
