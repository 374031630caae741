"""Follows the walkthroughs that recorded.py has made, in games with one edit each.

    python benchmarks/corpus/edited.py CHECKOUTS [--game NAME]... [--output DIR]

editor.gd makes most edits as the game's nodes appear. Lines of dialogue are added in a copy of the
game. An edit that finds nothing to change is not counted, nor one that breaks the judge itself.
All edits are harmless but "hidden". That hides all words from the last stage but one on, and the
whole screen once the judge sees the goal.
"""

import argparse
import json
import re
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from games import HERE, ROOT
from recorded import GAMES, play

from pytest_playtest.model.steps import WALKING, Verb
from pytest_playtest.walkthroughs import files

# How far a thing is moved, in pixels and in metres. In a game on a grid that is one cell.
STRIDES = {2: 10, 3: 0.4, "demo_rpg": 64, "open_rpg": 0}
_SPOKEN = {
    ".dialogue": r"(?m)^(\t*)[A-Z][\w ]*: [^\[{=\n]+$",
    ".dtl": r"(?m)^(\t*)\w+(?: \(\w+\))?: [^\[{\\\n]+$",
}


def edits_of(name: str, walkthrough: Path) -> Iterator[dict]:
    """Each kind, as far as the walkthrough has anything for it."""
    loaded = files.load(walkthrough)
    aimed = [it for it in loaded.steps if it.verb in (*WALKING, Verb.CLICK) and it.target]
    things = list(dict.fromkeys(it.target.name for it in aimed if it.target.name))
    paths = (part.path for it in loaded.steps if it.recorded for part in it.recorded.parts)
    axes = next((len(path[0]) - 1 for path in paths if path), 2)
    stride = STRIDES.get(name, STRIDES[axes])
    yield from ({"kind": kind} for kind in ("reordered", "slower", "wordier"))
    if loaded.constants.avatars:
        yield {"kind": "faster", "things": [it.name for it in loaded.constants.avatars[:1]]}
    if things and stride:
        yield {"kind": "moved", "things": things, "by": [stride, 0]}
    yield from ({"kind": "renamed", "things": [thing]} for thing in things[-1:])
    yield {"kind": "hidden", "from": ["", *loaded.milestones][-2]}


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
    passed = play(
        *(GAMES[name], played, folder, "test_with_a_walkthrough", "run", *options),
        CORPUS_EDIT=json.dumps({"things": []} | edit),
    )
    if "fault   adapter error" in (folder / "run.txt").read_text("utf-8"):
        return None
    if edit["kind"] != "wordier" and "edited" not in (folder / "run.jsonl").read_text("utf-8"):
        return None
    print(name, folder.name, "passed" if passed else "failed", file=sys.stderr)
    return passed


def main() -> None:
    """Print how many edits of each kind the walkthroughs outlive."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checkouts", type=Path)
    parser.add_argument("--game", action="append", choices=GAMES, metavar="NAME")
    parser.add_argument("--output", type=Path, default=ROOT / "playtest-runs" / "corpus")
    parser.add_argument("--kind", action="append", help="only this kind of edit")
    parser.add_argument("--jobs", type=int, default=2)
    given = parser.parse_args()
    jobs = []
    for name in given.game or GAMES:
        home = given.output.resolve() / name
        checkout, story = given.checkouts.resolve() / name, home / "recorded" / "story.walkthrough"
        jobs += [
            (name, checkout, story, home / "edited" / edit["kind"], edit)
            for edit in (edits_of(name, story) if story.exists() else ())
            if not given.kind or edit["kind"] in given.kind
        ]
    with ThreadPoolExecutor(given.jobs) as pool:
        results = list(pool.map(lambda job: passes(*job), jobs))
    counts = Counter((job[-1]["kind"], passed) for job, passed in zip(jobs, results, strict=True))
    for kind in dict.fromkeys(kind for kind, _ in counts):
        print(f"{kind}: {counts[kind, True]} of {counts[kind, True] + counts[kind, False]} pass")


if __name__ == "__main__":
    main()
