"""Follows one recorded play of each game over that game's real commits.

    python benchmarks/history CHECKOUTS [--game NAME]... [--commit C]... [--hidden]

CHECKOUTS/NAME/COMMIT/ holds each commit that games/NAME/game.toml lists. The plays are model-played
and the commits model-labelled, from their diffs. A judge that answers the product nothing says
whether the goal was really reached. Only `playtest` and pytest are run, so PYTHONPATH chooses the
release to measure. Results add up in the output folder, so one game can be run again by itself.
"""

import argparse
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Lock

import table
from games import ROOT, Game, read_games
from trials import Bench, Result

GAMES = read_games()


def main() -> None:
    """Measure the games asked for, and print all results that the output folder has."""
    given = _arguments()
    bench = Bench(given.checkouts.resolve(), given.output.resolve(), given.wall_seconds)
    wanted = _wanted(bench, given.game, given.commit)
    file = bench.output / "results.json"
    results = table.load(file) if file.exists() else {}
    saving = Lock()

    def measure(name: str) -> None:
        earlier = results.get(name) if given.no_record else None
        for result in _measure(bench, GAMES[name], wanted[name], earlier, hidden=given.hidden):
            with saving:
                results[name] = result
                table.save(results, file)

    with ThreadPoolExecutor(given.jobs) as pool:
        list(pool.map(measure, wanted))
    print(table.markdown([(GAMES[name], results[name]) for name in GAMES if name in results]))


def _measure(
    bench: Bench, game: Game, commits: list[str], earlier: Result | None, *, hidden: bool
) -> Iterator[Result]:
    """The game's result as it grows. A new recording voids the trials of the one before."""
    result = earlier or Result(bench.record(game))
    print(f"{game.name}: {table.describe_recording(result.recording)}", file=sys.stderr)
    yield result
    for commit in commits:
        trial = bench.test(game, commit)
        print(f"{game.name}, {commit}: {trial.verdict}, at {trial.stage!r}", file=sys.stderr)
        yield (result := result._replace(trials=result.trials | {commit: trial}))
    if hidden:
        yield result._replace(hidden=bench.test(game, game.commit, hidden=True))


def _wanted(bench: Bench, names: list[str] | None, only: list[str] | None) -> dict[str, list[str]]:
    """The commits to test, by game. Exits if one is unknown or has no folder."""
    names = names or [name for name in GAMES if (bench.checkouts / name).is_dir()]
    if not names:
        sys.exit(f"{bench.checkouts} has no folder for any of {', '.join(GAMES)}.")
    wanted = {
        name: commits
        for name in names
        if (commits := [it for it in GAMES[name].all_commits if not only or it in only])
    }
    if unknown := set(only or ()).difference(*wanted.values()):
        sys.exit(f"No game.toml of {', '.join(names)} lists {', '.join(sorted(unknown))}.")
    needed = {f"{name}/{it}" for name in wanted for it in (GAMES[name].commit, *wanted[name])}
    if missing := sorted(it for it in needed if not (bench.checkouts / it).is_dir()):
        sys.exit(f"{bench.checkouts} lacks {', '.join(missing)}. See games/NAME/game.toml.")
    return wanted


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="history", description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("checkouts", type=Path)
    add("--game", action="append", choices=GAMES, metavar="NAME", help="only this game")
    add("--commit", action="append", metavar="C", help="only this commit")
    add("--hidden", action="store_true", help="also run each test with the ending kept hidden")
    add("--no-record", action="store_true", help="keep the tests that the output folder has")
    add("--output", type=Path, default=ROOT / "playtest-runs" / "history")
    add("--jobs", type=int, default=2, help="how many games play at once")
    add("--wall-seconds", type=float, default=300, help="the limit of a recording, and of a test")
    return parser.parse_args()


if __name__ == "__main__":
    main()
