"""Searches generated talks on the real engine, and holds the finds against the truth.

python benchmarks/covering.py [--talks 50]
python benchmarks/covering.py --states 20 --states 200
"""

import argparse
import sys
import tempfile
import time
from itertools import count
from pathlib import Path

from runs import TINY_GAMES

from pytest_playtest.core.coverage import Coverage
from pytest_playtest.core.settings import Settings
from pytest_playtest.run.playthrough import Playthrough

sys.path.append(str(TINY_GAMES / "branching"))

from branches import make_up, truth_of, write_talk


def search(output: Path, questions: dict) -> Coverage:
    """With no adapter."""
    env = write_talk(output / "talk.json", questions) | {"PLAYTEST_SCENE": "branching/talk"}
    settings = Settings(root=output, output=output, game=TINY_GAMES, display="headless", env=env)
    run = Playthrough(settings, "cover", say=lambda _text: None)
    try:
        return run.new_bot(run.launch(run.new_profile())).cover()
    finally:
        run.finish()


def is_right(name: str, output: Path, questions: dict) -> bool:
    """Prints a line for the talk."""
    began, truth = time.monotonic(), truth_of(questions)
    found = search(output, questions)
    dead_ends = {path.name for path in found.dead_ends}
    replays = all(path.walkthrough for path in (*found.paths, *found.dead_ends))
    right = ({*found.endings}, dead_ends) == (truth.endings, truth.dead_ends)
    print(
        f"{name}: {found.states} of {truth.states} states, {len(found.endings)} endings, "
        f"{len(dead_ends)} dead ends, {found.game_seconds:.0f} game s, "
        f"{time.monotonic() - began:.1f} s{', WRONG' * (not right)}"
        f"{', INCOMPLETE' * (not found.complete)}{', DOES NOT REPLAY' * (not replays)}",
        flush=True,
    )
    return right and found.complete and replays


def of_size(states: int) -> dict:
    """The first generated talk with at least so many, and at most a tenth more."""
    talks = (make_up(seed, length=max(states // 6, 5), flags=3) for seed in count())
    return next(it for it in talks if states <= truth_of(it).states <= states * 1.1)


def main() -> int:
    """Run the benchmark that the command line asks for."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--talks", type=int, default=50)
    parser.add_argument("--first", type=int, default=1, help="the first talk's seed")
    parser.add_argument("--states", type=int, action="append", help="time one talk of this size")
    parser.add_argument("--output", type=Path, help="keep the run folders here")
    given = parser.parse_args()
    seeds = range(given.first, given.first + given.talks)
    talks = {f"{n} states": of_size(n) for n in given.states or ()}
    talks = talks or {f"talk {seed}": make_up(seed) for seed in seeds}
    with tempfile.TemporaryDirectory() as scratch:
        (output := (given.output or Path(scratch)).resolve()).mkdir(parents=True, exist_ok=True)
        right = sum(is_right(name, output, questions) for name, questions in talks.items())
    print(f"{right} of {len(talks)} are exact, complete and replay")
    return int(right < len(talks))


if __name__ == "__main__":
    sys.exit(main())
