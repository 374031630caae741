"""`playtest bisect`: runs `git bisect` in its own clone, so the user's repository is only read."""

import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.git import GitError, ask_git, run_git, without_repository
from pytest_playtest.core.text import Printer, one_line
from pytest_playtest.engine.cache import game_cache, leased, remove
from pytest_playtest.report import read_run
from pytest_playtest.run.folders import runs_in, scratch_folder
from pytest_playtest.workflows.bisecting.clone import Clone
from pytest_playtest.workflows.running_a_test import run_pytest

Verdict = Literal["good", "bad", "skip"]
"""The verdict on a commit, as `git bisect` takes it."""


class PytestResult(NamedTuple):
    """The result of one pytest run."""

    status: int
    output: str
    settings: Sequence[dict[str, object]]
    """The settings of each of its playthroughs."""
    failures: dict[str, str]
    """A line that describes each failure, by its signature."""

    def verdict(self, signatures: Collection[str]) -> tuple[Verdict, str]:
        """Return the verdict and its reason. Only a failure with one of these signatures is bad."""
        if self.status == 0:
            return "good", "good"
        if self.failures.keys() & signatures:
            return "bad", "bad"
        return "skip", f"skipped: {next(iter(self.failures.values()), 'it cannot be played')}"


def bisect(good: str, bad: str, test: Sequence[str], say: Printer) -> str:
    """Return the first bad commit's hash and subject. `test` is the arguments for pytest."""
    say("Playing the test as the game is today…")
    today = play(test)
    games = {str(settings["game"]) for settings in today.settings}
    if len(games) != 1:
        problem = "plays more than one game" if games else "plays no game"
        raise SetupError(f"{' '.join(test)} {problem}. Name one test.\n{today.output[-2000:]}")
    game = Path(games.pop())
    top = Path(run_git(game, "rev-parse", "--show-toplevel")).resolve()
    oldest, newest = _commits(top, good, bad)
    # The clone keeps its place in the cache, so each commit imports only what it has changed.
    with leased(game_cache(game) / "bisect") as folder:
        arguments = (*test, f"--playtest-game={folder / game.relative_to(top)}")
        for name in ("adapter", "walkthrough"):
            if len(own := {settings.get(name) for settings in today.settings}) == 1:
                arguments += (f"--playtest-{name}={own.pop() or 'none'}",)
        remove(folder)
        try:
            return _search(Clone.create(folder, top), arguments, oldest, newest, say)
        finally:
            with suppress(OSError):  # The next bisection starts by removing it.
                remove(folder)


def play(arguments: Sequence[str]) -> PytestResult:
    """Run pytest with these arguments, leaving nothing in the user's folders."""
    with scratch_folder() as output:
        command = ["-o", f"cache_dir={output / 'cache'}", "--playtest-display=headless", *arguments]
        command += [
            f"--playtest-output={output}",
            # The project's own settings may send these files into its folder.
            f"--playtest-summary={output / 'summary.md'}",
            f"--junitxml={output / 'junit.xml'}",
            *("-p", "allure_pytest", f"--alluredir={output / 'allure'}"),
            *(f"--playtest-no-{it}" for it in ("film", "heal", "keep", "promote")),
        ]
        env = without_repository(os.environ) | {"PYTHONDONTWRITEBYTECODE": "1"}
        status, printed = run_pytest(command, env)
        runs = [read_run(folder) for folder, _ in runs_in(output)]
    failures = {}
    for diagnosis in filter(None, (run.ended.diagnosis for run in runs if run.ended)):
        lines = dict(diagnosis.lines)
        cause = lines.get("cause") or lines.get("now", "")
        failures[diagnosis.signature] = one_line(f"{diagnosis.kind}: {cause}", 160)
    settings = [run.started.settings for run in runs]
    return PytestResult(status, printed, settings, failures)


def _commits(top: Path, *names: str) -> list[str]:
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


def _search(clone: Clone, test: Sequence[str], good: str, bad: str, say: Printer) -> str:
    clone.check_out(bad)
    failures = play(test).failures
    if not failures:
        raise SetupError(
            f"The test does not fail at {bad[:10]}. Name a --bad commit where it does."
        )
    say(f"  {bad[:7]} is bad: {next(iter(failures.values()))}")

    def judge(commit: str) -> tuple[Verdict, str]:
        try:
            clone.check_out(commit)
        except GitError as error:
            return "skip", f"skipped: {error}"
        return play(test).verdict(failures)

    verdict, why = judge(good)
    if verdict != "good":
        raise SetupError(
            f"The test does not pass at {good[:10]} ({why}). Name another --good commit."
        )
    say(f"  {good[:7]} is good")
    judged, step = {good, bad}, ["start", "--no-checkout", bad, good]
    while True:
        with suppress(GitError):  # `git bisect` fails when only skipped commits are left.
            clone.git("bisect", *step)
        commit = ask_git(clone.folder, "rev-parse", "--verify", "BISECT_HEAD")
        if not commit or commit in judged:
            return _first_bad(clone)
        verdict, why = judge(commit)
        say(f"  {one_line(_log(clone, '-1', '--format=%h %s', commit), 70)}: {why}")
        judged.add(commit)
        step = [verdict, commit]


def _first_bad(clone: Clone) -> str:
    left = _log(clone, "--format=%H %s", "refs/bisect/bad", "--not", "--glob=refs/bisect/good-*")
    commits = [one_line(line, 120) for line in left.splitlines()]
    if len(commits) != 1:
        heading = "Some commits were skipped, so the first bad commit is one of these:"
        raise PlaythroughFailed("\n".join([heading, *commits[:20]]))
    return commits[0]


def _log(clone: Clone, *arguments: str) -> str:
    return clone.git("log", "--no-show-signature", *arguments)
