"""Replays finished runs several times, and prints the first value that ever differs.

    python benchmarks/repeat_runs.py RUN... [--times 3]

Each replay is blind and headless. It is held against the run, fractions included, and against the
first replay in the state of every node at the end.
"""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from pytest_playtest.engine.recording import recordings_in
from pytest_playtest.report import read_run
from pytest_playtest.run.folders import scratch_folder
from pytest_playtest.run.replay.differences import LAST_STAGE, differences
from pytest_playtest.run.replay.recorded_settings import settings_of
from pytest_playtest.run.replay.replayer import ReplayOptions, run_replay


def first_difference(folder: Path, times: int) -> str:
    """In a sentence, or "" if the run repeats exactly."""
    settings = settings_of(folder, read_run(folder), {"display": "headless", "adapter": None})
    run, staging = recordings_in(folder)[-1], ReplayOptions(blind=True, thorough=True)
    with scratch_folder() as scratch:
        replay = partial(run_replay, run, settings, staging, scratch, lambda _: None)
        replays = [replay().recording for _ in range(times)]
        pairs = [(run, it) for it in replays] + [(replays[0], it) for it in replays[1:]]
        found = (it for pair in pairs for it in differences(*pair, stages=False))
        return next((it.describe() for it in found if it.name != LAST_STAGE), "")


def main() -> int:
    """Returns 1 if a run does not repeat."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("runs", nargs="+", type=Path)
    parser.add_argument("--times", type=int, default=3)
    parser.add_argument("--jobs", type=int, default=2)
    given = parser.parse_args()
    runs, same = [run.resolve() for run in given.runs], 0
    with ThreadPoolExecutor(given.jobs) as pool:
        results = pool.map(partial(first_difference, times=given.times), runs)
        for run, difference in zip(runs, results, strict=True):
            same += not difference
            print(f"{read_run(run).launched.game}: {difference or 'the same'}", flush=True)
    print(f"{same} of {len(runs)} repeat exactly")
    return int(same < len(runs))


if __name__ == "__main__":
    sys.exit(main())
