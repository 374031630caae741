"""Plays today's test on one commit."""

import os
import subprocess
import sys
from enum import StrEnum
from pathlib import Path

from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.git import without_repository
from pytest_playtest.core.text import one_line
from pytest_playtest.report import RunRecord, read_run
from pytest_playtest.run.folders import runs_in, scratch_folder


class Verdict(StrEnum):
    """What `git bisect` is told of a commit."""

    GOOD = "good"
    BAD = "bad"
    SKIP = "skip"


class Played(Frozen):
    """How one pytest run went."""

    status: int
    output: str
    settings: tuple[dict[str, object], ...]
    """Of each of its playthroughs."""
    failures: dict[str, str]
    """A line for each signature."""


class Probe(Frozen):
    """The test, and what counts as its failure."""

    folder: Path
    """Where the user ran the command."""
    arguments: tuple[str, ...]
    signatures: tuple[str, ...] = ()

    def play(self) -> Played:
        """Run pytest, leaving nothing in the user's folders."""
        with scratch_folder() as output:
            command = [sys.executable, "-m", "pytest", "-q", "-o", f"cache_dir={output / 'cache'}"]
            command += ["--playtest-display=headless", *self.arguments]
            command += [
                f"--playtest-output={output}",
                # The project's own settings may send these into its folder.
                f"--playtest-summary={output / 'summary.md'}",
                f"--junitxml={output / 'junit.xml'}",
                *("-p", "allure_pytest", f"--alluredir={output / 'allure'}"),
                *(f"--playtest-no-{it}" for it in ("film", "heal", "keep", "promote")),
            ]
            ended = subprocess.run(
                command,
                cwd=self.folder,
                env=without_repository(os.environ) | {"PYTHONDONTWRITEBYTECODE": "1"},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                check=False,
            )
            runs = [read_run(folder) for folder, _ in runs_in(output)]
        return Played(
            status=ended.returncode,
            output=ended.stdout.decode(errors="replace"),
            settings=tuple(run.started.settings for run in runs),
            failures=dict(filter(None, map(_failure_of, runs))),
        )

    def judge(self, played: Played) -> tuple[Verdict, str]:
        """The verdict on a commit, and the reason."""
        if played.status == 0:
            return Verdict.GOOD, "good"
        if {*played.failures} & {*self.signatures}:
            return Verdict.BAD, "bad"
        why = next(iter(played.failures.values()), "it cannot be played")
        return Verdict.SKIP, f"skipped: {why}"


def _failure_of(run: RunRecord) -> tuple[str, str] | None:
    diagnosis = run.ended.diagnosis if run.ended else None
    if diagnosis is None:
        return None
    lines = dict(diagnosis.lines)
    return diagnosis.signature, one_line(
        f"{diagnosis.kind}: {lines.get('cause') or lines.get('now', '')}", 160
    )
