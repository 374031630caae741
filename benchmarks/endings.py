"""Plays the example to both endings on many seeds, as it is and scrambled.

python benchmarks/endings.py [--seeds 20] [--scrambled 3] [--style wanderer]
"""

import argparse
import sys
import tempfile
from pathlib import Path

from runs import play
from scrambling import ADAPTER, GAME, scrambled_copy

from pytest_playtest.core.summary import Summary

REPLIES = ("stay", "depart")


def play_ending(
    output: Path, reply: str, seed: int, *, scrambled: bool = False, style: str = "direct"
) -> Summary:
    """Play headless to the ending that a reply leads to, with the run folder under `output`."""
    game, adapter, stage = GAME, ADAPTER, f"ending_{reply}"
    if scrambled:
        folder = Path(tempfile.mkdtemp(prefix="scrambled-", dir=output))
        renamed = scrambled_copy(folder, seed)
        game, adapter = folder / "game", folder / "adapter.gd"
        stage, reply = renamed[stage], renamed[reply]
    options = {"game": game, "adapter": adapter, "seed": seed, "style": style}
    return play(output, stage, choices=(reply,), **options).summary


def main() -> int:
    """Print a line for each run, and then the count."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--scrambled", type=int, default=3, help="how many scrambled copies")
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--style", choices=["direct", "wanderer", "masher"], default="direct")
    parser.add_argument("--output", type=Path, help="keep the run folders here")
    given = parser.parse_args()
    cases = [
        (reply, given.first + step, scrambled)
        for scrambled, count in ((False, given.seeds), (True, given.scrambled))
        for step in range(count)
        for reply in REPLIES
    ]
    passed = 0
    with tempfile.TemporaryDirectory() as scratch:
        output = (given.output or Path(scratch)).resolve()
        output.mkdir(parents=True, exist_ok=True)
        for reply, seed, scrambled in cases:
            run = play_ending(output, reply, seed, scrambled=scrambled, style=given.style)
            passed += run.passed and run.implemented_story_completed
            times = f"{run.gameplay_seconds:.0f} game s in {run.wall_seconds:.0f} s"
            print(f"{reply}, seed {seed}{', scrambled' * scrambled}: {run.stop}, {times}")
            if run.diagnosis:
                print(run.diagnosis)
    print(f"{passed} of {len(cases)} reached their ending")
    return 0 if passed == len(cases) else 1


if __name__ == "__main__":
    sys.exit(main())
