"""Runs pytest in a subprocess, for commands that must check a test as its user would run it."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT

from pytest_playtest.core import events
from pytest_playtest.core.observation import Observation
from pytest_playtest.core.settings import Settings
from pytest_playtest.report.reader import read_events
from pytest_playtest.run.folders import scratch_folder

# Whatever the project's settings say, this run asks no model and changes no file.
_ONLY_PLAYING = ("mode=robot", "assist=,", "no-promote", "no-heal", "no-keep", "no-film")
_OUTPUT_CHARACTERS = 2000


def run_pytest(arguments: Sequence[str], env: Mapping[str, str]) -> tuple[int, str]:
    """Run pytest quietly, and return its exit status and everything that it printed."""
    command = [sys.executable, "-B", "-m", "pytest", "-q", *arguments]
    done = subprocess.run(command, env=env, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT, check=False)
    return done.returncode, done.stdout.decode(errors="replace")


def run_test(test: Path, settings: Settings, *more: str) -> tuple[str, Observation | None]:
    """Run a test file, and return why it failed, or else "" and its last observation.

    A skipped test counts as failed. `more` are further options, without the `--playtest-` prefix.
    """
    with scratch_folder() as output:
        options = (*_ONLY_PLAYING, *more, f"output={output}", f"display={settings.display}")
        arguments = [str(test), "-pno:cacheprovider", *(f"--playtest-{it}" for it in options)]
        env = os.environ | ({"GODOT": str(settings.godot)} if settings.godot else {})
        status, printed = run_pytest(arguments, env)
        log = [it for run in output.glob("*/resumo.json") for it in read_events(run.parent)]
    for diagnosis in (it.diagnosis for it in log if isinstance(it, events.Ended) and it.diagnosis):
        lines = tuple(it for it in diagnosis.lines if it[0] not in ("see", "replay", "again"))
        return diagnosis.but(lines=lines).text, None
    seen = next((it.observation for it in reversed(log) if isinstance(it, events.Observed)), None)
    if status == 0 and seen:
        return "", seen
    return printed[-_OUTPUT_CHARACTERS:] or "pytest failed.", None
