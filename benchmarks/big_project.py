"""Measures the disk and the time that the cache costs a game of 2 GB in 20,000 files.

    python benchmarks/big_project.py

It needs 8 GB in the temporary folder, and deletes all of it at the end.
"""

import os
import random
import shutil
import statistics
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from PIL import Image

from pytest_playtest.engine.cache import remove
from pytest_playtest.engine.cache_limit import disk_use
from pytest_playtest.engine.install.finder import find_engine
from pytest_playtest.engine.install.releases import Engine
from pytest_playtest.engine.project.private_copy import playable_copy
from pytest_playtest.engine.project.project import Project
from pytest_playtest.engine.project.sources import current_sources, play_key

FILES, PICTURES, IGNORED, FILE_BYTES = 20_000, 1_000, 5_000, 100_000
WORKERS, REPEATS = 4, 5


def make_game(game: Path) -> None:
    """Pictures that are imported, art under a .gdignore, and data; none of it compresses."""
    noise, side = random.Random(1), int((FILE_BYTES / 3) ** 0.5)
    for number in range(FILES):
        kind = "pictures" if number < PICTURES else "art" if number < PICTURES + IGNORED else "data"
        file = game / kind / str(number // 100) / f"{number}.bin"
        file.parent.mkdir(parents=True, exist_ok=True)
        content = noise.randbytes(FILE_BYTES)
        if kind == "pictures":
            Image.frombytes("RGB", (side, side), content).save(file.with_suffix(".png"))
        else:
            file.write_bytes(content)
    (game / "art" / ".gdignore").touch()
    (game / "main.tscn").write_text('[gd_scene format=3]\n[node name="Main" type="Node"]\n')
    (game / "project.godot").write_text(
        'config_version=5\n[application]\nconfig/name="Big"\nrun/main_scene="res://main.tscn"\n'
    )
    time.sleep(2)  # A file that was just written is read again until it has settled.


def lease(game: Path, engine: Engine, copies: int = 1) -> float:
    """The seconds that it takes to get so many copies ready, and to give them back."""
    began = time.perf_counter()
    with ExitStack() as stack:
        for _ in range(copies):
            project = Project.open(game)
            stack.enter_context(playable_copy(project, engine, overrides={"a/b": "1"}, say=print))
    return time.perf_counter() - began


def measure(scratch: Path, engine: Engine) -> None:
    """Prints each figure."""
    game, cache = scratch / "game", scratch / "cache"
    os.environ["PLAYTEST_CACHE"] = str(cache)
    make_game(game)
    size = disk_use(game)
    print(f"game: {size / 1e9:.2f} GB")
    print(f"first start: {lease(game, engine):.1f} s")
    lease(game, engine, WORKERS)
    used = disk_use(cache)
    print(f"cache with {WORKERS} workers: {used / 1e9:.2f} GB, {used / size:.2f} times the game")
    warm = [lease(game, engine) for _ in range(REPEATS)]
    print(f"warm start: median {statistics.median(warm):.2f} s, worst {max(warm):.2f} s")
    began = time.perf_counter()
    play_key(current_sources(game, ".godot", print))
    print(f"start_at adds: {time.perf_counter() - began:.2f} s")
    seconds = lease(shutil.copytree(game, scratch / "second"), engine)
    print(f"second checkout: {seconds:.1f} s, {(disk_use(cache) - used) / 1e9:.2f} GB more")


if __name__ == "__main__":
    godot = find_engine(None, install=True, say=print)
    folder = Path(tempfile.mkdtemp(prefix="playtest-big-")).resolve()
    try:
        measure(folder, godot)
    finally:
        remove(folder)
