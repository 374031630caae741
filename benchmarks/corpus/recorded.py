"""Makes a walkthrough of each game from raw input alone, plays it, and times it.

    python benchmarks/corpus/recorded.py CHECKOUTS [--game NAME]... [--output DIR]

The input is that of the plain adapter's run, which `python benchmarks/corpus` has left in the same
output folder, or else that of a script in inputs/. No adapter has a part in recording or following:
a silent judge says whether the goal was really reached.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from games import HERE, ROOT, Game, checked_out, read_games

GAMES = read_games() | read_games("scripted.toml")
_RECORDING_SECONDS = int(os.environ.get("CORPUS_RECORDING_SECONDS", "900"))
_FOLLOWING_SECONDS = 300


def run(folder: Path, said: str, *words: object, seconds: int, **variables: str) -> bool:
    """Whether a module of ours, run in this folder, ends well and in time."""
    with (folder / said).open("wb") as file:
        command = ["timeout", str(seconds), sys.executable, "-m", *map(str, words)]
        ended = subprocess.run(
            command, cwd=folder, env=os.environ | variables, stdout=file, stderr=file, check=False
        )
    return ended.returncode == 0


def play(
    game: Game, checkout: Path, folder: Path, test: str, name: str, *options: str, **variables: str
) -> bool:
    """Whether a test passes, with the judge seeing the goal too."""
    judged = folder / f"{name}.jsonl"
    shutil.rmtree(folder / name, ignore_errors=True)
    shutil.copy(HERE / "playthrough.py", folder / "test_corpus.py")
    (folder / "pytest.ini").write_text("[pytest]\n")
    given = {"game": checkout, "adapter": HERE / "judge.gd", "output": name, "display": "headless"}
    given |= {"allow-errors": game.known_error} if game.known_error else {}
    passed = run(
        *(folder, f"{name}.txt", "pytest", "-q", "--playtest-no-film", f"test_corpus.py::{test}"),
        *(f"--playtest-{option}={value}" for option, value in given.items()),
        *options,
        seconds=_FOLLOWING_SECONDS,
        CORPUS_GOAL=game.goal,
        CORPUS_PLAIN_ADAPTER=game.adapter.as_posix(),
        CORPUS_STAGES_FILE=judged.as_posix(),
        CORPUS_INPUT=(HERE / "inputs" / f"{game.name}.txt").as_posix(),
        **variables,
    )
    seen = map(json.loads, judged.read_bytes().splitlines()) if judged.exists() else ()
    return passed and {"seen": game.goal} in seen


def has_input(name: str, output: Path) -> bool:
    """Whether there is a script or a run to record this game from."""
    runs = (output / name / "plain" / "runs").glob("*/resumo.json")
    return (HERE / "inputs" / f"{name}.txt").exists() or any(runs)


def measure(game: Game, checkouts: Path, output: Path, *, is_timed: bool) -> dict:
    """Record one game, and play the result."""
    folder, checkout = output / game.name / "recorded", checkouts / game.name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    runs = output / game.name / "plain" / "runs"
    if (HERE / "inputs" / f"{game.name}.txt").exists():
        runs = folder / "scripted"
        play(
            game,
            checkout,
            folder,
            "test_by_script",
            runs.name,
            f"--playtest-adapter={game.adapter}",
        )
    source = next(runs.glob("*/resumo.json")).parent
    began = time.monotonic()
    words = ("record", checkout, "--from", source, "--into", ".", "--adapter", "none")
    run(folder, "record.txt", "pytest_playtest.cli", *words, seconds=_RECORDING_SECONDS)
    row = {"game": game.name, "seconds": round(time.monotonic() - began)}
    file = folder / "story.walkthrough"
    lines = file.read_text("utf-8").split("\n\n", 1)[1].splitlines() if file.exists() else []
    steps = [line for line in lines if line and not line.startswith("milestone")]
    row |= {"steps": len(steps), "clips": sum(line.startswith("clip") for line in steps)}
    story = "--playtest-walkthrough=story"
    row["reaches"] = play(game, checkout, folder, "test_with_a_walkthrough", "judged", story)
    summaries = [json.loads(it.read_bytes()) for it in folder.glob("judged/*/resumo.json")]
    row["healed"] = sum(len(it["healed"]) for it in summaries)
    row["speed"] = _speed(checkout, folder) if is_timed and row["reaches"] else None
    (folder / "row.json").write_text(json.dumps(row))
    print(row, file=sys.stderr)
    return row


def _speed(checkout: Path, folder: Path) -> float:
    """The time of `playtest replay` with no adapter, as a share of that of the written test."""
    options = [
        f"--playtest-game={checkout}",
        "--playtest-display=headless",
        "--playtest-output=timed",
    ]
    began = time.monotonic()
    run(folder, "timed.txt", "pytest", "-q", "test_story.py", *options, seconds=_FOLLOWING_SECONDS)
    between = time.monotonic()
    replay = ("replay", next(folder.glob("timed/*/resumo.json")).parent, "--display=headless")
    run(folder, "replay.txt", "pytest_playtest.cli", *replay, seconds=_FOLLOWING_SECONDS)
    return round((time.monotonic() - between) / (between - began), 2)


def main() -> None:
    """Print a row for each game that has been measured so far."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checkouts", type=Path)
    parser.add_argument("--game", action="append", choices=GAMES, metavar="NAME")
    parser.add_argument("--output", type=Path, default=ROOT / "playtest-runs" / "corpus")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--speed", action="store_true", help="also time each test and its replay")
    given = parser.parse_args()
    checkouts, output = given.checkouts.resolve(), given.output.resolve()
    names = checked_out(checkouts, given.game, GAMES)
    if unplayed := [name for name in names if not has_input(name, output)]:
        sys.exit(f"{output} has no run of {', '.join(unplayed)}. Run benchmarks/corpus first.")
    with ThreadPoolExecutor(given.jobs) as pool:
        list(
            pool.map(
                lambda name: measure(GAMES[name], checkouts, output, is_timed=given.speed), names
            )
        )
    print("| Game | Steps | Of them clips | Reaches the goal | Healed | Speed | Recording |")
    print("|---|---|---|---|---|---|---|")
    for file in (output / name / "recorded" / "row.json" for name in GAMES):
        if row := file.exists() and json.loads(file.read_text()):
            speed = f"{row['speed']:.0%}" if row["speed"] else ""
            outcome = (
                "yes" if row["reaches"] else "no",
                row["healed"],
                speed,
                f"{row['seconds']} s",
            )
            cells = (f"`{row['game']}`", row["steps"], row["clips"], *outcome)
            print(f"| {' | '.join(map(str, cells))} |")


if __name__ == "__main__":
    main()
