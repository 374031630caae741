"""Measures every speed figure, side by side, and prints a Markdown table.

python benchmarks/speed.py [--demo-rpg DIR] [--runs 3] [--only NAME ...]
"""

import argparse
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import peer
import routes
import stories
from runs import ROOT, play, play_tiny

from pytest_playtest.engine.install.finder import find_engine
from pytest_playtest.engine.project.private_copy import playable_copy
from pytest_playtest.engine.project.project import Project
from pytest_playtest.engine.recording import recordings_in
from pytest_playtest.run.replay.replayer import ReplayOptions, run_replay

Rows = Iterator[tuple[str, str]]

_FOUR_FARMS = """
import pytest

@pytest.mark.parametrize("number", range(4))
def test_farm(bot, number):
    bot.reach("farm")
"""


def _quietly(_text: str) -> None:
    pass


def _timed(work: Callable[..., object], *arguments: object, **options: object) -> float:
    began = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - began


def _pairs(runs: int, measure: Callable[[], tuple[float, float]]) -> tuple[float, str]:
    """Returns the median ratio of two times that are taken in turn, and their medians as text."""
    pairs = [measure() for _ in range(runs)]
    first, second = map(statistics.median, zip(*pairs, strict=True))
    return statistics.median(a / b for a, b in pairs), f"({first:.2f} s against {second:.2f} s)"


def farm(output: Path, given: argparse.Namespace) -> Rows:
    """The example to the farm, by its walkthrough and by the bot, each against its blind replay."""
    play(output, "title")  # Warms the caches.

    def play_and_replay(**options: object) -> tuple[float, float]:
        run = play(output, "farm", **options)
        blind = ReplayOptions(blind=True)
        recording = recordings_in(run.folder)[0]
        return run.took, _timed(run_replay, recording, run.settings, blind, output, _quietly)

    recorded = {"adapter": None, "walkthrough": ROOT / "playthroughs/farm.walkthrough"}
    for name, options in (("The recorded farm", recorded), ("The bot's farm", {})):
        ratio, times = _pairs(given.runs, partial(play_and_replay, **options))
        yield f"{name}, against a blind replay", f"{1 / ratio:.0%} of the speed {times}"


def screenshots(output: Path, given: argparse.Namespace) -> Rows:
    """The bot's farm on a virtual screen, against headless."""
    play(output, "follow_guide", display="virtual")  # Warms the cache of shaders.
    ratio, times = _pairs(
        given.runs,
        lambda: (play(output, "farm", display="virtual").took, play(output, "farm").took),
    )
    yield "The farm with its screenshots", f"{ratio:.2f} times as long {times}"


def verdict(output: Path, _given: argparse.Namespace) -> Rows:
    """From the first stuck point on, in a broken copy of the example, against a green farm."""
    green = play(output, "farm").took
    red = play(output, "ending_stay", env={"VALLEY_FAULT": "locked_chest"}, film=False)
    took = red.took - red.stuck_in
    yield "From a stuck point to the verdict", f"{took / green:.2f} green runs ({took:.1f} s)"


def shortest_test(output: Path, given: argparse.Namespace) -> Rows:
    """A whole pytest run that only starts a new game, against an empty one and the bare engine."""
    game = ROOT / "tests/games/dev"
    (output / "test_empty.py").write_text("def test_nothing(): pass\n")
    (output / "test_new.py").write_text('def test_new_game(bot): bot.reach("tent")\n')
    options = [f"--playtest-game={game}", f"--playtest-adapter={game / 'playthroughs/adapter.gd'}"]

    def timed(*words: str) -> float:
        command = [sys.executable, "-m", "pytest", *words]
        return _timed(subprocess.run, command, cwd=output, check=True, capture_output=True)

    def in_turn() -> tuple[float, float]:
        ours = timed("test_new.py", "--playtest-display=headless", *options)
        return ours, timed("test_empty.py") + _bare_start(game, output)

    in_turn()  # Warms the caches.
    ratio, times = _pairs(given.runs * 3, in_turn)
    yield "A test that only starts a new game", f"{ratio:.2f} times as long {times}"


def _bare_start(game: Path, output: Path) -> float:
    """Returns the time until the game has run one frame, with no hooks."""
    engine = find_engine(None, install=True, say=_quietly)
    env = os.environ | {"XDG_DATA_HOME": str(output)}
    script = ["-s", Path(__file__).with_name("first_frame.gd").resolve()]
    with playable_copy(Project.open(game), engine, overrides={}, say=_quietly) as copy:
        command = [engine.path, "--headless", "--no-header", "--path", copy.folder, *script]
        began = time.perf_counter()
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE) as bare:
            bare.stdout.readline()
            return time.perf_counter() - began


def against_peer(_output: Path, given: argparse.Namespace) -> Rows:
    """The role-playing demo, if a checkout of it is given."""
    if given.demo_rpg:
        ours, theirs = peer.compare(given.demo_rpg, runs=given.runs * 2 + 1)
        for name in ("playing", "whole"):
            one, other = getattr(ours, name), getattr(theirs, name)
            figures = f"{other / one:.1f} times as fast ({one:.2f} s against {other:.2f} s)"
            yield f"demo_rpg against {theirs.tool}: {name}", figures


def route(_output: Path, _given: argparse.Namespace) -> Rows:
    """Walks across ten random maps."""
    ratios = routes.route_ratios()
    mean, worst = statistics.mean(ratios) - 1, max(ratios) - 1
    yield "The route against the shortest", f"{mean:.1%} longer; the worst {worst:.1%}"


def workers(output: Path, _given: argparse.Namespace) -> Rows:
    """Four runs to the farm under pytest."""
    (output / "test_farms.py").write_text(_FOUR_FARMS, encoding="utf-8")
    command = [sys.executable, "-m", "pytest", "test_farms.py", "--playtest-display=headless"]
    command += [f"--playtest-game={ROOT / 'examples/valley'}"]
    command += [f"--playtest-adapter={ROOT / 'playthroughs/adapter.gd'}"]
    one, two = (
        _timed(subprocess.run, [*command, *more], cwd=output, check=True, capture_output=True)
        for more in ([], ["-n", "2"])
    )
    yield "Two workers against one", f"{one / two:.2f} times ({two:.1f} s against {one:.1f} s)"


def scale(output: Path, _given: argparse.Namespace) -> Rows:
    """Ten times the story, the nodes and the map."""
    ratios = stories.scaling(output)
    yield "Ten times the story", ", ".join(f"{name} x{it:.1f}" for name, it in ratios.items())
    few, many = (play_tiny(output, "scale/crowd", {"NODES": n}) for n in ("5000", "50000"))
    logs = [(run.folder / "eventos.jsonl").stat().st_size for run in (few, many)]
    growth = f"wall time x{many.took / few.took:.1f}, log x{logs[1] / logs[0]:.1f}"
    yield "Ten times the nodes, to 50,000", growth if many.summary.passed else "FAILED"
    growth = ", ".join(f"to {task} x{it:.1f}" for task, it in routes.cost_growth().items())
    yield "Ten times the map's area", growth
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    yield "Python's peak memory", f"{peak:.0f} MB"


MEASURES = {
    it.__name__: it
    for it in (farm, screenshots, verdict, shortest_test, against_peer, route, workers, scale)
}


def main() -> None:
    """Print each row as soon as it is known."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--demo-rpg", type=Path, help="a checkout of Godot's role-playing demo")
    parser.add_argument("--runs", type=int, default=3, help="how many runs a median is taken of")
    parser.add_argument("--only", nargs="+", choices=MEASURES, default=list(MEASURES))
    given = parser.parse_args()
    # An installed package is compiled once, and a checkout must not be timed compiling.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print("| Measure | Figure |\n|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name in given.only:
            for label, figure in MEASURES[name](Path(folder), given):
                print(f"| {label} | {figure} |", flush=True)


if __name__ == "__main__":
    main()
