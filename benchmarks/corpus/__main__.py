"""Plays other people's games, and prints how far the bot gets in each.

    python benchmarks/corpus CHECKOUTS [--game NAME]... [--column none|plain] [--against FILE]

CHECKOUTS holds a folder for each game of games.toml. Results add up in the output folder, so one
game or one column can be played again by itself.
"""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import table
from cells import COLUMNS, Bench
from games import ROOT, checked_out, read_games

GAMES = read_games()


def main() -> int:
    """Returns 1 if a cell is worse than in the results that it is held against."""
    given = _arguments()
    bench = Bench(
        given.checkouts.resolve(),
        given.output.resolve(),
        given.python.absolute(),
        given.wall_seconds,
        given.speed,
        tuple(given.option),
    )
    names = checked_out(bench.checkouts, given.game, GAMES)
    file = bench.output / "results.json"
    results = table.load(file) if file.exists() else {}
    wanted = [(name, column) for name in names for column in given.column or COLUMNS]
    with ThreadPoolExecutor(given.jobs) as pool:
        played = pool.map(lambda job: bench.play(GAMES[job[0]], job[1]), wanted)
        for (name, column), cell in zip(wanted, played, strict=True):
            results.setdefault(name, {})[column] = cell
            table.save(results, file)
            print(f"{name}, {column}: {cell.furthest}, {cell.verdict}", file=sys.stderr)
    shown = {name: results[name] for name in names}
    print(table.markdown(shown, GAMES))
    lost = table.losses(table.load(given.against), shown) if given.against else []
    print(*(f"Worse: {loss}" for loss in lost), sep="\n")
    return int(bool(lost))


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="corpus", description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("checkouts", type=Path)
    add("--game", action="append", choices=GAMES, metavar="NAME", help="only this game")
    add("--column", action="append", choices=COLUMNS, help="only this way of playing")
    add("--against", type=Path, metavar="FILE", help="fail on any loss since this results.json")
    add("--option", action="append", default=[], metavar="NAME=VALUE", help="such as fps=144")
    add("--speed", action="store_true", help="also time a replay of each run with an adapter")
    add("--output", type=Path, default=ROOT / "playtest-runs" / "corpus")
    add("--python", type=Path, default=sys.executable, help="that of the installation to measure")
    add("--jobs", type=int, default=2, help="how many games play at once")
    add("--wall-seconds", type=float, default=240, help="after which a run counts as too slow")
    return parser.parse_args()


if __name__ == "__main__":
    sys.exit(main())
