"""Plays one run for a benchmark, without pytest."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from pytest_playtest.core import events
from pytest_playtest.core.errors import PlaythroughFailed
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.summary import Summary
from pytest_playtest.run.playthrough import Playthrough

ROOT = Path(__file__).resolve().parent.parent
TINY_GAMES = ROOT / "tests" / "games"
EXAMPLE = {"game": ROOT / "examples/valley", "adapter": ROOT / "playthroughs/adapter.gd"}


class Run(NamedTuple):
    """A finished run, with times in wall seconds."""

    summary: Summary
    folder: Path
    settings: Settings
    took: float
    """From asking for the run until its reports were written."""
    stuck_in: float
    """Until the first stuck point, if there was one."""


def play(output: Path, stage: str, **options: Any) -> Run:
    """Play to a stage: headless, and in the example game, unless the options say otherwise."""
    settings = Settings(root=output, output=output, **EXAMPLE | {"display": "headless"} | options)
    began = time.perf_counter()
    run = Playthrough(settings, stage, say=lambda _text: None)
    stuck_at: list[float] = []

    def notice(event: events.Event) -> None:
        if isinstance(event, events.Stuck):
            stuck_at.append(time.perf_counter())

    run.log.listen(notice)
    try:
        bot = run.new_bot(run.launch(run.new_profile()))
        with suppress(PlaythroughFailed):
            bot.reach(stage)
    finally:
        summary = run.finish()
    ended = time.perf_counter()
    stuck_in = min(stuck_at, default=ended) - began
    return Run(summary, run.folder, settings, ended - began, stuck_in)


def play_tiny(output: Path, scene: str, env: dict[str, str], **options: Any) -> Run:
    """Play one of the tests' tiny games to its end."""
    tiny = {"game": TINY_GAMES, "adapter": TINY_GAMES / "kit/adapter.gd"}
    return play(output, "end", env={"PLAYTEST_SCENE": scene} | env, **tiny | options)
