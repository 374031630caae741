"""Plays generated stories on the real engine: whole ones must end, and cut ones must name the cut.

python benchmarks/stories.py [--stories 50] [--chapters 3]
python benchmarks/stories.py --scaling
"""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from runs import TINY_GAMES, play_tiny

from pytest_playtest.core.summary import Summary

sys.path.append(str(TINY_GAMES / "stories"))

from generator import write_story

GAME_SECONDS_PER_CHAPTER = 1200


class Played(NamedTuple):
    """One story's run."""

    summary: Summary
    log_bytes: int
    link: str | None
    """The item that was cut."""

    @property
    def is_right(self) -> bool:
        """Whether a whole story was finished, or a cut one was blamed on its cut."""
        if self.link is None:
            return self.summary.implemented_story_completed
        return f'gives "{self.link}"' in (self.summary.diagnosis or "")


def play_story(output: Path, seed: int, *, chapters: int = 3, cut: bool = False) -> Played:
    """Generate a story and play it headless, with the run folder under `output`."""
    name = f"story-{seed}-{chapters}{'-cut' * cut}"
    output.mkdir(parents=True, exist_ok=True)
    story = output / f"{name}.json"
    link = write_story(story, seed, chapters=chapters, cut=cut)
    run = play_tiny(
        output,
        "stories/game",
        {"STORY": str(story)},
        adapter=TINY_GAMES / "stories" / "adapter.gd",
        duration=chapters * GAME_SECONDS_PER_CHAPTER,
    )
    return Played(run.summary, (run.folder / "eventos.jsonl").stat().st_size, link)


def scaling(output: Path, *, chapters: int = 3, seeds: int = 2) -> dict[str, float]:
    """What stories ten times as long cost, as multiples of what the short ones cost."""
    # As many chapters on each side, since one chapter can take twice the work of another.
    short = [play_story(output, seed, chapters=chapters) for seed in range(1, seeds * 10 + 1)]
    long = [play_story(output, seed, chapters=chapters * 10) for seed in range(1, seeds + 1)]
    for played in (*short, *long):
        if not played.is_right:
            raise RuntimeError(played.summary.diagnosis)
    measures = {
        "decisions": lambda played: played.summary.decisions,
        "game time": lambda played: played.summary.gameplay_seconds,
        "wall time": lambda played: played.summary.wall_seconds,
        "log": lambda played: played.log_bytes,
    }
    return {name: fmean(map(of, long)) / fmean(map(of, short)) for name, of in measures.items()}


def play_all(output: Path, seeds: range, chapters: int) -> bool:
    """Play each story whole and cut, and print how that went."""
    all_right = True
    for cut, verb in ((False, "finished"), (True, "failed and named the cut link")):
        runs = []
        for seed in seeds:
            runs.append(played := play_story(output, seed, chapters=chapters, cut=cut))
            if not played.is_right:
                print(f"story {seed}, cut link {played.link}: {played.summary.diagnosis}")
        right = sum(played.is_right for played in runs)
        slowest = max(played.summary.wall_seconds for played in runs)
        print(f"{right} of {len(runs)} {verb}; the slowest took {slowest:.1f} s")
        all_right &= right == len(runs)
    return all_right


def main() -> int:
    """Run the benchmark that the command line asks for."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--stories", type=int, default=50)
    parser.add_argument("--first", type=int, default=1, help="the first story's seed")
    parser.add_argument("--chapters", type=int, default=3)
    parser.add_argument("--scaling", action="store_true", help="compare with ten times the length")
    parser.add_argument("--output", type=Path, help="keep the run folders here")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        output = (given.output or Path(scratch)).resolve()
        if given.scaling:
            for name, ratio in scaling(output, chapters=given.chapters).items():
                print(f"{name}: {ratio:.1f}x")
            return 0
        seeds = range(given.first, given.first + given.stories)
        return 0 if play_all(output, seeds, given.chapters) else 1


if __name__ == "__main__":
    sys.exit(main())
