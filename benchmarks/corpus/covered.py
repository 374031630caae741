"""Searches each complete story with no adapter, while a silent judge looks for its ending.

python benchmarks/corpus/covered.py CHECKOUTS [--game NAME]... [--wall-seconds 600]
"""

import argparse
import json
import shutil
from pathlib import Path

from games import HERE, ROOT
from recorded import GAMES, run

STORIES = (
    *("shopping", "rat_park", "cobblecove", "fallen_leaves", "wanna_job", "habitat_echo"),
    *("corpo", "last_light", "honest_work"),
)
_SECONDS_TO_CONFIRM = 300


def measure(name: str, checkouts: Path, output: Path, seconds: int) -> str:
    """A row of the table."""
    game, folder = GAMES[name], output / name / "covered"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    words = ["cover", checkouts / name, "--adapter", HERE / "judge.gd", "--display", "headless"]
    words += ["--output", "runs", "--wall-seconds", seconds]
    words += ["--allow-errors", game.known_error] * bool(game.known_error)
    run(
        *(folder, "cover.txt", "pytest_playtest.cli", *words),
        seconds=seconds + _SECONDS_TO_CONFIRM,
        CORPUS_PLAIN_ADAPTER=game.adapter.as_posix(),
        CORPUS_STAGES_FILE=(folder / "stages{pid}.jsonl").as_posix(),
    )
    lines = (line for it in folder.glob("stages*.jsonl") for line in it.read_bytes().splitlines())
    reached = "yes" if {"seen": game.goal} in map(json.loads, lines) else "no"
    file = next(folder.glob("runs/*/coverage.json"), None)
    found = json.loads(file.read_bytes()) if file else {}
    counts = (len(found.get(it, ())) for it in ("endings", "dead_ends", "errors"))
    return f"| `{name}` | {reached} | {found.get('states', 0)} | {' | '.join(map(str, counts))} |"


def main() -> None:
    """Print each row as soon as it is known."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checkouts", type=Path)
    parser.add_argument("--game", action="append", choices=GAMES, metavar="NAME")
    parser.add_argument("--output", type=Path, default=ROOT / "playtest-runs" / "corpus")
    parser.add_argument("--wall-seconds", type=int, default=600)
    given = parser.parse_args()
    print(
        "| Game | Reaches its ending | States | Endings | Dead ends | Errors |\n" + "|---" * 6 + "|"
    )
    for name in given.game or STORIES:
        places = given.checkouts.resolve(), given.output.resolve()
        print(measure(name, *places, given.wall_seconds), flush=True)


if __name__ == "__main__":
    main()
