"""Adds files to Allure's results folder: categories, the environment and placeholder results."""

import json
import platform
import re
import uuid
from collections.abc import Iterable, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pytest_playtest.core.failure import Category
from pytest_playtest.core.git import ask_git
from pytest_playtest.core.text import one_line
from pytest_playtest.core.user_files import edit_file, with_lines, write_missing, write_whole
from pytest_playtest.run.folders import launch_of


def write_unfinished(folder: Path, identity: Mapping[str, Any], run_folder: str) -> Path:
    """Write a placeholder result, which stays only if the test's process dies."""
    message = (
        "interrupted: the playthrough never finished, because its pytest process or worker died. "
        f"The events so far are in {run_folder}"
    )
    name = str(uuid.uuid4())
    result = {
        **identity,
        "uuid": name,
        "stop": identity["start"],
        "status": "broken",
        "statusDetails": {"message": message},
    }
    file = folder / f"{name}-result.json"
    write_whole(file, json.dumps(result))
    return file


def write_environment(folder: Path, runs: Iterable[Path]) -> None:
    """Fill Allure's environment panel. The user's own lines in its file are kept."""
    launches = list(filter(None, map(launch_of, runs)))
    if not launches:
        return
    games = {Path(launch.folder) for launch in launches}
    panel = {
        "Game": {launch.game for launch in launches},
        "Godot": {launch.godot for launch in launches},
        "Commit": {ask_git(game, "rev-parse", "HEAD") for game in games} - {""},
        "Display": {launch.display for launch in launches},
        "System": {f"{platform.system()} {platform.machine()}"},
        "pytest-playtest": {version("pytest-playtest")},
    }
    texts = {name: one_line(", ".join(sorted(values))) for name, values in panel.items()}
    lines = [f"{name}={text}".replace("\\", "\\\\") for name, text in texts.items() if text]
    ours = re.compile(rf"(?m)^[ \t]*({'|'.join(panel)})[ \t]*=.*\n?")
    edit_file(folder / "environment.properties", lambda old: with_lines(ours.sub("", old), *lines))


def write_categories(folder: Path) -> None:
    """Group failures by the start of their message, unless the user has categories of their own.

    Allure 2 finds categories.json by itself. Allure 3 needs `--config FOLDER/allurerc.json`.
    """
    statuses = ["failed", "broken"]
    patterns = {str(name): f"^{re.sub(r'[^a-z ]', '.', name)}:" for name in Category}
    allure_2 = [
        {"name": name, "matchedStatuses": statuses, "messageRegex": f"{pattern}.*"}
        for name, pattern in patterns.items()
    ]
    allure_3 = [
        {"name": name, "matchers": {"statuses": statuses, "message": pattern}}
        for name, pattern in patterns.items()
    ]
    settings = {"name": "Playthroughs", "categories": {"rules": allure_3}}
    contents = {"categories.json": allure_2, "allurerc.json": settings}
    write_missing({folder / name: json.dumps(it, indent=2) for name, it in contents.items()})
