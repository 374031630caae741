"""`playtest cover`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pytest_playtest.cli import shared
from pytest_playtest.core.errors import PlaythroughFailed

if TYPE_CHECKING:
    from pytest_playtest.core.coverage import Coverage

_SECONDS = click.FloatRange(min=0, min_open=True)
_MOST_TOLD = 20


@click.command("cover")
@click.argument("game", required=False, type=shared.path_argument)
@click.option(
    *("--game-seconds", "--duration", "--playtest-duration", "game_seconds"),
    type=_SECONDS,
    metavar="S",
    help="the limit, in game time of all plays together (default: 36000)",
)
@click.option("--wall-seconds", type=_SECONDS, metavar="S", help="a limit by the clock too")
@click.option("--ending", "endings", multiple=True, metavar="STAGE", help="it is an ending")
@click.option("--dead-end", "dead_ends", multiple=True, metavar="STAGE", help="it is a dead end")
@click.option("--game-over", "game_overs", multiple=True, metavar="STAGE", help="it is neither")
@shared.with_options(
    *("adapter", "walkthrough", *shared.ENGINE, "output", "display", "seed", "hang_seconds"),
    *("language", "choices", "allow_errors", "strict", "stand_ins", "env"),
)
def command(game: Path | None, **typed: Any) -> None:
    """Try every branch of GAME's story, and find its endings and dead ends.

    Exit status 1 means that a branch has a script error or a dead end.
    """
    own = ("game_seconds", "wall_seconds", "endings", "dead_ends", "game_overs")
    asked = {name: value for name in own if (value := typed.pop(name))}
    with shared.playing(shared.settings_for(game, typed), "playtest cover") as run:
        bot = run.new_bot(run.launch(run.new_profile()))
        try:
            found = bot.cover(**asked)
        finally:
            if run.record.coverage:
                run.say(_told(run.record.coverage, run.folder))
        if found.dead_ends:
            raise PlaythroughFailed(run.verdict.fail(_failure(found)).text)


def _told(found: Coverage, folder: Path) -> str:
    from pytest_playtest.core.text import one_line
    from pytest_playtest.report.sections import coverage_sentence

    lines = [coverage_sentence(found)]
    lines += ["  With no ending found, it says little about the story."] * (not found.endings)
    sorts = {"ending": found.paths, "dead end": found.dead_ends, "error": found.errors}
    for label, paths in sorts.items():
        for path in paths[:_MOST_TOLD]:
            steps = str(folder / path.walkthrough) if path.walkthrough else ""
            lines.append(f"  {label:<9} {one_line(path.name)}")
            more = (path.detail, one_line(" > ".join(path.choices), 2000), steps)
            lines += [f"{'':12}{text}" for text in more if text]
    return "\n".join(lines)


def _failure(found: Coverage) -> Any:
    from pytest_playtest.core.failure import Category, Failure, Stop

    first = found.dead_ends[0]
    lines = (
        ("cause", f'"{first.name}" makes a dead end. {first.detail}'),
        ("choices", " > ".join(first.choices)),
    )
    return Failure.of(Stop.BLOCKED, Category.STORY, "dead end", *lines, subject=first.name)
