"""Plays today's test on one commit."""

import os
import subprocess
import sys
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from pytest_playtest.core.git import without_repository
from pytest_playtest.core.text import one_line
from pytest_playtest.report import read_run
from pytest_playtest.run.folders import runs_in, scratch_folder

Verdict = Literal["good", "bad", "skip"]
"""What `git bisect` is told of a commit."""


class Played(NamedTuple):
    """How one pytest run went."""

    status: int
    output: str
    settings: Sequence[dict[str, object]]
    """Of each of its playthroughs."""
    failures: dict[str, str]
    """A line for each signature."""

    def verdict(self, signatures: Collection[str]) -> tuple[Verdict, str]:
        """The verdict and its reason. Only a failure with one of these signatures is bad."""
        if self.status == 0:
            return "good", "good"
        if self.failures.keys() & signatures:
            return "bad", "bad"
        return "skip", f"skipped: {next(iter(self.failures.values()), 'it cannot be played')}"


def play(arguments: Sequence[str]) -> Played:
    """Run pytest with these arguments, leaving nothing in the user's folders."""
    with scratch_folder() as output:
        command = [sys.executable, "-m", "pytest", "-q", "-o", f"cache_dir={output / 'cache'}"]
        command += ["--playtest-display=headless", *arguments]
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
            env=without_repository(os.environ) | {"PYTHONDONTWRITEBYTECODE": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
        runs = [read_run(folder) for folder, _ in runs_in(output)]
    failures = {}
    for diagnosis in filter(None, (run.ended.diagnosis for run in runs if run.ended)):
        lines = dict(diagnosis.lines)
        cause = lines.get("cause") or lines.get("now", "")
        failures[diagnosis.signature] = one_line(f"{diagnosis.kind}: {cause}", 160)
    settings = [run.started.settings for run in runs]
    return Played(ended.returncode, ended.stdout.decode(errors="replace"), settings, failures)
