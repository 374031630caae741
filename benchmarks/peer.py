"""Times one flow in Godot's role-playing demo with this plugin and with godot-cli-control.

python benchmarks/peer.py DEMO_RPG [--runs 5] [--venv DIR]

The flow: walk 11 tiles, talk through three lines, win the fight, close the last line. The peer
edits the project, so it gets a copy of the game, and a virtualenv into which pip installs it.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from functools import partial
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

OURS = Path(__file__).resolve().parent.parent / "examples" / "third_party" / "demo_rpg"
PEER = "godot-cli-control==0.5.0"
TIME_SCALES = (20, 10, 5, 3, 1)
"""The peer is timed at each of these, and the fastest at which every run passes is reported."""

_TIMEOUT_SECONDS = 300
_PEER_TEST = """
GRID = "/root/Game/Exploration/Grid"
BOX = "/root/Game/Exploration/DialogueCanvas/DialogueUI"
FIGHTER = "/root/Game/Combat/Combatants/Player"


def until(bridge, path, name, value):
    assert bridge.wait_property(path, name, value)["matched"], (path, name, value)


def accept(bridge):
    bridge.action_press("ui_accept")
    bridge.action_release("ui_accept")
    bridge.wait_frames(1)


def test_talks_and_wins_the_fight(bridge):
    for y in (352, 416, 480):
        bridge.action_press("move_down")
        bridge.wait_frames(1)
        bridge.action_release("move_down")
        until(bridge, GRID + "/Player", "position:y", y)
    bridge.action_press("move_right")
    until(bridge, BOX, "visible", True)
    bridge.action_release("move_right")
    for _ in range(3):
        accept(bridge)
    assert bridge.wait_for_node(FIGHTER)
    for _ in range(4):
        until(bridge, FIGHTER, "active", True)
        accept(bridge)
    assert bridge.wait_for_node(BOX)
    until(bridge, BOX, "visible", True)
    assert "you won" in bridge.get_property(BOX + "/Text", "text")
    accept(bridge)
    until(bridge, BOX, "visible", False)
"""


class Timing(NamedTuple):
    """Medians in wall seconds, over runs that all passed."""

    tool: str
    playing: float
    """The test's body, without the launch. Ours includes closing the game and writing reports."""
    whole: float
    """From the start of pytest's process to its end."""


def compare(game: Path, *, runs: int = 5, peer_venv: Path | None = None) -> tuple[Timing, Timing]:
    """Our timing and the peer's best. The engine is the one that GODOT or PATH names."""
    godot = os.environ.get("GODOT") or shutil.which("godot")
    if not godot:
        raise SystemExit("Set GODOT to the engine, so that both tools run the same one.")
    if not (game / "grid_movement").is_dir():
        raise SystemExit(f"{game} is not 2d/role_playing_game of godotengine/godot-demo-projects.")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        scripts = _install_peer((peer_venv or scratch / "venv").resolve())
        return _ours(game.resolve(), scratch, runs), _peers(game, scratch, runs, scripts, godot)


def _ours(game: Path, scratch: Path, runs: int) -> Timing:
    """Times a recorded test. Its input is that of one run of the bot, with the example adapter."""
    tests = shutil.copytree(OURS, scratch / "ours")
    (recorded := scratch / "recorded").mkdir()
    (recorded / "pytest.ini").write_text("[pytest]\n")
    command = [sys.executable, "-m", "pytest", f"--playtest-game={game}"]
    command += ["--playtest-display=headless"]
    run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL, timeout=_TIMEOUT_SECONDS)
    run([*command, "--playtest-output=runs"], cwd=tests)
    source = next(tests.glob("runs/*/resumo.json")).parent
    record = ["record", game, "--from", source, "--into", ".", "--adapter", "none"]
    run([sys.executable, "-m", "pytest_playtest.cli", *record], cwd=recorded)
    timing = _time("pytest-playtest", command, recorded, {}, runs)
    if timing is None:
        raise SystemExit("The recorded test failed.")
    return timing


def _peers(game: Path, scratch: Path, runs: int, scripts: Path, godot: str) -> Timing:
    copy = shutil.copytree(game, scratch / "game", ignore=shutil.ignore_patterns(".godot"))
    (copy / "test_flow.py").write_text(_PEER_TEST, encoding="utf-8")
    home = scratch / "home"
    env = {"GODOT_BIN": godot, "HOME": str(home), "XDG_DATA_HOME": str(home), "PYTHONPATH": ""}
    init = [scripts / "godot-cli-control", "init", "--no-skills"]
    subprocess.run(
        init,
        cwd=copy,
        env=os.environ | env,
        check=True,
        capture_output=True,
        timeout=_TIMEOUT_SECONDS,
    )
    timings = []
    for scale in TIME_SCALES:
        command = [str(scripts / "python"), "-m", "pytest", f"--godot-cli-time-scale={scale}"]
        if timing := _time(f"{PEER}, time scale {scale}", command, copy, env, runs):
            timings.append(timing)
            if timing is not min(timings, key=lambda it: it.playing):
                break
    if not timings:
        raise SystemExit(f"{PEER} passed at none of the time scales {TIME_SCALES}.")
    return min(timings, key=lambda it: it.playing)


def _install_peer(folder: Path) -> Path:
    scripts = folder / "bin"
    if not (scripts / "godot-cli-control").exists():
        venv.create(folder, with_pip=True)
        install = [scripts / "python", "-m", "pip", "install", "--quiet", PEER, "pytest"]
        subprocess.run(install, check=True, timeout=_TIMEOUT_SECONDS)
    return scripts


def _time(
    tool: str, command: list[str], folder: Path, env: dict[str, str], runs: int
) -> Timing | None:
    """None if any run fails. One more run comes first, to import the game and warm the caches."""
    report = folder.parent / "junit.xml"
    playing, whole = [], []
    for _ in range(runs + 1):
        began = time.perf_counter()
        ran = subprocess.run(
            [*command, "-q", f"--junitxml={report}", "-o", "junit_duration_report=call"],
            cwd=folder,
            env=os.environ | env,
            check=False,
            capture_output=True,
            timeout=_TIMEOUT_SECONDS,
        )
        whole.append(time.perf_counter() - began)
        if ran.returncode:
            return None
        cases = ElementTree.parse(report).iter("testcase")
        playing.append(sum(float(case.attrib["time"]) for case in cases))
    return Timing(tool, statistics.median(playing[1:]), statistics.median(whole[1:]))


def main() -> None:
    """Print the two timings as a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game", type=Path, help="a checkout of the demo")
    parser.add_argument("--runs", type=int, default=5, help="timed runs of each setting")
    parser.add_argument("--venv", type=Path, help="where to keep the peer between runs")
    arguments = parser.parse_args()
    if arguments.runs < 1:
        parser.error("--runs must be 1 or more")
    timings = compare(arguments.game, runs=arguments.runs, peer_venv=arguments.venv)
    print("| Tool | Playing | Whole pytest run |\n|---|---|---|")
    for timing in timings:
        print(f"| {timing.tool} | {timing.playing:.2f} s | {timing.whole:.2f} s |")


if __name__ == "__main__":
    main()
