"""Follows the walkthroughs that recorded.py has made, in games with one harmless edit each.

    python benchmarks/corpus/edited.py CHECKOUTS [--game NAME]... [--output DIR]

editor.gd makes most edits as the game's nodes appear. Lines of dialogue are added in a copy of the
game. An edit that finds nothing to change is not counted, nor one that breaks the judge itself.
"""

import argparse
import json
import re
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from games import HERE, ROOT
from recorded import GAMES, play

from pytest_playtest.walkthroughs import files
from pytest_playtest.walkthroughs.steps import WALKING

# How far a thing is moved, in the game's own units. In demo_rpg that is one cell.
STRIDES = {
    "valley": 0.8,
    "demo_rpg": 64,
    "sunset_valley": 8,
    "demo_platformer3d": 0.4,
    "shopping": 12,
    "fallen_leaves": 0,
    "roboblast": 0.4,
}
VALLEY = replace(
    GAMES["demo_rpg"], name="valley", goal="farm", adapter=ROOT / "playthroughs" / "adapter.gd"
)
_SPOKEN = {
    ".dialogue": r"(?m)^(\t*)[A-Z][\w ]*: [^\[{=\n]+$",
    ".dtl": r"(?m)^(\t*)\w+(?: \(\w+\))?: [^\[{\\\n]+$",
}
_MOST_RENAMED = 3


def edits_of(name: str, walkthrough: Path) -> Iterator[dict]:
    """Each kind, as far as the walkthrough has anything for it."""
    steps = files.load(walkthrough).steps
    named = (it.target.name for it in steps if it.verb in WALKING and it.target)
    things, stride = list(dict.fromkeys(filter(None, named))), STRIDES[name]
    yield from ({"kind": kind} for kind in ("reordered", "slower", "wordier"))
    yield from ({"kind": "seed", "option": f"--playtest-seed={it}"} for it in (77, 78))
    if name == "valley":
        yield from (
            {"kind": "language", "option": f"--playtest-language={it}"} for it in ("pt", "zh")
        )
    ways = ([stride, 0], [0, -stride], [-stride, 0], [0, stride]) if things else ()
    yield from ({"kind": "moved", "things": things, "by": by} for by in ways)
    yield from ({"kind": "obstacle", "things": things, "by": by} for by in ways[2:])
    yield from ({"kind": "renamed", "things": [thing]} for thing in things[-_MOST_RENAMED:])


def wordier(checkout: Path, copy: Path) -> Path | None:
    """A copy in which each plain line of dialogue is followed by another, if there are any."""
    added = 0
    for suffix, spoken in _SPOKEN.items():
        for file in checkout.rglob(f"*{suffix}"):
            if not copy.exists():
                shutil.copytree(checkout, copy)
            text, count = re.subn(spoken, r"\g<0>\n\g<0> Indeed.", file.read_text("utf-8"))
            (copy / file.relative_to(checkout)).write_text(text, "utf-8")
            added += count
    return copy if added else None


def passes(name: str, checkout: Path, story: Path, folder: Path, edit: dict) -> bool | None:
    """None if the edit changed nothing."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    played = wordier(checkout, folder / "game") if edit["kind"] == "wordier" else checkout
    if played is None:
        return None
    options = [f"--playtest-walkthrough={story}", f"--playtest-adapter={HERE / 'editor.gd'}"]
    options += filter(None, [edit.get("option")])
    passed = play(
        *(GAMES.get(name, VALLEY), played, folder, "test_with_a_walkthrough", "run", *options),
        CORPUS_EDIT=json.dumps({"things": []} | edit),
    )
    if "fault   adapter error" in (folder / "run.txt").read_text("utf-8"):
        return None
    print(folder.name, name, "passed" if passed else "FAILED", file=sys.stderr)
    is_outside = edit["kind"] in ("wordier", "seed", "language")
    return passed if is_outside or "edited" in (folder / "run.jsonl").read_text("utf-8") else None


def main() -> None:
    """Print how many edits of each kind the walkthroughs outlive."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checkouts", type=Path)
    parser.add_argument("--game", action="append", choices=STRIDES, metavar="NAME")
    parser.add_argument("--output", type=Path, default=ROOT / "playtest-runs" / "corpus")
    given = parser.parse_args()
    jobs = []
    for name in given.game or STRIDES:
        home = given.output.resolve() / name
        checkout, story = given.checkouts.resolve() / name, home / "recorded" / "story.walkthrough"
        if name == "valley":
            checkout, story = ROOT / "examples/valley", ROOT / "playthroughs/farm.walkthrough"
        for number, edit in enumerate(edits_of(name, story)):
            jobs.append((name, checkout, story, home / "edited" / f"{number}_{edit['kind']}", edit))
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda job: passes(*job), jobs))
    counts = Counter((job[-1]["kind"], passed) for job, passed in zip(jobs, results, strict=True))
    for kind in dict.fromkeys(kind for kind, _ in counts):
        print(f"{kind}: {counts[kind, True]} of {counts[kind, True] + counts[kind, False]}")
    print(f"all: {results.count(True)} of {results.count(True) + results.count(False)}")


if __name__ == "__main__":
    main()
