"""Drives `git bisect run` in a clone of its own, so that the user's repository is only read."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.git import ask_git
from pytest_playtest.core.text import one_line
from pytest_playtest.engine.cache import Say, game_cache, leased
from pytest_playtest.workflows.bisecting import probe
from pytest_playtest.workflows.bisecting.probe import GOOD, PROBE_VARIABLE, Probe


def bisect(good: str, bad: str, test: Sequence[str], say: Say) -> str:
    """Returns the first bad commit's hash and subject. `test` is pytest's arguments."""
    say("Playing the test as the game is today…")
    today = Probe(folder=Path.cwd(), arguments=tuple(test)).play()
    games = {str(settings["game"]) for settings in today.settings}
    if len(games) != 1:
        problem = "plays more than one game" if games else "plays no game"
        raise SetupError(f"{' '.join(test)} {problem}. Name one test.\n{today.output[-2000:]}")
    game = Path(games.pop())
    top = Path(ask_git(game, "rev-parse", "--show-toplevel") or game).resolve()
    oldest, newest = _commits(top, good, bad)
    # The clone keeps its place in the cache, so each commit imports only what it has changed.
    with leased(game_cache(game) / "bisect") as clone:
        arguments = (*test, f"--playtest-game={clone / game.relative_to(top)}")
        for name in ("adapter", "walkthrough"):
            if len(own := {settings.get(name) for settings in today.settings}) == 1:
                arguments += (f"--playtest-{name}={own.pop() or 'none'}",)
        try:
            _clone(top, clone)
            return _search(
                clone, Probe(folder=Path.cwd(), arguments=arguments), oldest, newest, say
            )
        finally:
            shutil.rmtree(clone, ignore_errors=True)


def _commits(top: Path, *names: str) -> list[str]:
    if not ask_git(top, "rev-parse", "--git-dir"):
        raise SetupError(f"{top} is in no Git repository, or Git is not installed.")
    found = [
        ask_git(top, "rev-parse", "--verify", "--end-of-options", f"{it}^{{commit}}")
        for it in names
    ]
    for name, commit in zip(names, found, strict=True):
        if not commit:
            raise SetupError(
                f"{top} has no commit {name}. A shallow clone needs `git fetch --unshallow`."
            )
    if found[0] == found[1] or ask_git(top, "merge-base", *found) != found[0]:
        raise SetupError(f"--good {names[0]} must be an earlier commit than --bad {names[1]}.")
    return found


def _clone(top: Path, clone: Path) -> None:
    shutil.rmtree(clone, ignore_errors=True)
    _git(top, "clone", "--quiet", "--shared", "--no-checkout", str(top), str(clone))


def _search(clone: Path, test: Probe, good: str, bad: str, say: Say) -> str:
    _git(clone, "checkout", "--quiet", "--force", "--detach", bad)
    failures = test.play().failures
    if not failures:
        raise SetupError(
            f"The test does not fail at {bad[:10]}. Name a --bad commit where it does."
        )
    say(f"  {bad[:7]} is bad: {next(iter(failures.values()))}")
    test = test.model_copy(update={"signatures": tuple(failures)})
    _git(clone, "checkout", "--quiet", "--force", "--detach", good)
    status, why = test.judge(test.play())
    if status != GOOD:
        raise SetupError(
            f"The test does not pass at {good[:10]} ({why}). Name another --good commit."
        )
    say(f"  {good[:7]} is good")
    _git(clone, "bisect", "start", bad, good)
    ended = subprocess.run(
        ["git", "bisect", "run", sys.executable, "-P", "-m", probe.__name__],
        cwd=clone,
        env=os.environ | {PROBE_VARIABLE: test.model_dump_json()},
        stdout=subprocess.DEVNULL,
        check=False,
    )
    left = ask_git(
        clone, "log", "--format=%H %s", "refs/bisect/bad", "--not", "--glob=refs/bisect/good-*"
    )
    suspects = [one_line(line, 120) for line in left.splitlines()]
    if len(suspects) != 1:
        why = "could not be played, or fail in another way" if ended.returncode == 2 else "are left"
        raise PlaythroughFailed(
            "\n".join([f"The first bad commit is one of these, which {why}:", *suspects[:20]])
        )
    return suspects[0]


def _git(folder: Path, *arguments: str) -> None:
    ended = subprocess.run(["git", "-C", folder, *arguments], capture_output=True, check=False)
    if ended.returncode:
        told = one_line(ended.stderr.decode(errors="replace"))
        raise SetupError(f"`git {arguments[0]}` failed in {folder}: {told}")
