"""Runs a test file that a command has written, as only pytest knows all that such a file does."""

import os
import subprocess
import sys
from pathlib import Path

from pytest_playtest.core import events
from pytest_playtest.core.observation import Observation
from pytest_playtest.core.settings import Settings
from pytest_playtest.report.reader import read_events
from pytest_playtest.run.folders import scratch_folder

# Whatever the project's settings say, this run asks no model and changes no file.
_ONLY_PLAYING = ("mode=robot", "assist=,", "no-promote", "no-heal", "no-keep", "no-film")
_TOLD_CHARACTERS = 2000


def run_test(test: Path, settings: Settings, *more: str) -> tuple[str, Observation | None]:
    """Why it failed, or else "" and the last observation of its play. A skip is no pass.

    `more` are further options, without their prefix.
    """
    with scratch_folder() as output:
        options = (*_ONLY_PLAYING, *more, f"output={output}", f"display={settings.display}")
        command = [sys.executable, "-B", "-m", "pytest", str(test), "-q", "-pno:cacheprovider"]
        done = subprocess.run(
            [*command, *(f"--playtest-{it}" for it in options)],
            env=os.environ | ({"GODOT": str(settings.godot)} if settings.godot else {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
        log = [it for run in output.glob("*/resumo.json") for it in read_events(run.parent)]
    for ended in (it for it in log if isinstance(it, events.Ended) and it.diagnosis):
        assert ended.diagnosis is not None
        lines = tuple(it for it in ended.diagnosis.lines if it[0] not in ("see", "replay", "again"))
        return ended.diagnosis.but(lines=lines).text, None
    seen = next((it.observation for it in reversed(log) if isinstance(it, events.Observed)), None)
    if done.returncode == 0 and seen:
        return "", seen
    return done.stdout.decode(errors="replace")[-_TOLD_CHARACTERS:] or "pytest failed.", None
