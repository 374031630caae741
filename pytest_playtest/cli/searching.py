"""`playtest explore` and `playtest cover`, which look for trouble with no test."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pytest_playtest.cli import shared
from pytest_playtest.core.errors import PlaythroughFailed
from pytest_playtest.core.failure import Category, Failure, Stop
from pytest_playtest.core.text import clock, counted, one_line, speed

if TYPE_CHECKING:
    from pytest_playtest.core.coverage import Coverage

_SECONDS = click.FloatRange(min=0, min_open=True)
_MOST_NAMED = 30
_MOST_TOLD = 20
_CURE = (
    "if the game has an ending that the bot does not know for one, name its stage or its words "
    "with --ending; if the way needs a move that the bot does not try, give it an adapter's goals "
    "or a walkthrough; if the limit ran out, raise it"
)


@click.command()
@shared.game_argument
@shared.duration_option(300, "explore", "--game-seconds")
@shared.with_options(*shared.PLAYING, *shared.ASKING)
def explore(game: Path | None, **typed: Any) -> None:
    """Roam through GAME, looking for script errors, crashes and hangs.

    It needs no adapter and no test. Running out of time is a pass.
    """
    with shared.playing(shared.settings_for(game, typed), "playtest explore") as run:
        run.new_bot(run.launch(run.new_profile())).explore(game_seconds=run.settings.duration)
    summary, elapsed = run.record.summary(), run.record.elapsed
    pace = speed(elapsed, summary.wall_seconds)
    shared.say(f"Explored for {clock(elapsed)} of game time ({pace}) and met no error.")
    rows = [
        ("stages", shared.listed(summary.stages, _MOST_NAMED) or "-"),
        ("areas", shared.listed(summary.areas, _MOST_NAMED) or "-"),
        ("walked", f"{summary.distance:,.0f} units, in {counted(summary.decisions, 'action')}"),
        *(("finding", finding) for finding in summary.findings),
    ]
    shared.say_rows(rows, 8)


@click.command()
@shared.game_argument
@click.option(
    *("--game-seconds", "--duration", "--playtest-duration", "game_seconds"),
    type=_SECONDS,
    metavar="S",
    help="the limit, in game time of all plays together (default: 36000)",
)
@click.option("--wall-seconds", type=_SECONDS, metavar="S", help="a limit by the clock too")
@click.option(
    "--ending", "endings", multiple=True, metavar="STAGE", help="it, or this phrase, ends it"
)
@click.option("--dead-end", "dead_ends", multiple=True, metavar="STAGE", help="it is a dead end")
@click.option("--game-over", "game_overs", multiple=True, metavar="STAGE", help="it is neither")
@shared.with_options(
    *("adapter", "walkthrough", *shared.ENGINE, "output", "display", "seed", "hang_seconds"),
    *("language", "choices", "allow_errors", "strict", "stand_ins", "env"),
)
def cover(game: Path | None, **typed: Any) -> None:
    """Try every branch of GAME's story, and find its endings and dead ends.

    Exit status 1 means that a branch has an error or a dead end, or that no ending was found.
    """
    own = ("game_seconds", "wall_seconds", "endings", "dead_ends", "game_overs")
    with shared.playing(shared.settings_for(game, typed), "playtest cover") as run:
        bot = run.new_bot(run.launch(run.new_profile()))
        try:
            found = bot.cover(**{name: typed[name] for name in own if typed[name]})
        finally:
            if run.record.coverage:
                run.say(_told(run.record.coverage, run.folder))
        if found.dead_ends or not found.endings:
            raise PlaythroughFailed(run.verdict.fail(_failure_of(found)).text)


def _failure_of(found: "Coverage") -> Failure:
    """A story with no ending is the game's fault only if nothing was left out of the search."""
    for first in found.dead_ends[:1]:
        cause = "cause", f'"{first.name}" makes a dead end. {first.detail}'
        lines = cause, ("choices", " > ".join(first.choices))
        return Failure.of(Stop.BLOCKED, Category.STORY, "dead end", *lines, subject=first.name)
    cause = "cause", found.why_incomplete or "every branch was played, and each is a game over"
    failure = Failure.of(Stop.BLOCKED, Category.STORY, "no ending", cause)
    if not found.complete:
        failure = failure.doubted("nothing shows that the game is at fault")
    return failure.adding(("cure", _CURE))


def _told(found: "Coverage", folder: Path) -> str:
    from pytest_playtest.report.sections import coverage_sentence

    lines = [coverage_sentence(found)]
    lines += [f"  left out  {one_line(label)}" for label in found.choices.left_out]
    sorts = {"ending": found.paths, "dead end": found.dead_ends, "error": found.errors}
    for label, paths in sorts.items():
        for path in paths[:_MOST_TOLD]:
            steps = str(folder / path.walkthrough) if path.walkthrough else ""
            lines.append(f"  {label:<9} {one_line(path.name)}")
            more = (path.detail, one_line(" > ".join(path.choices), 2000), steps)
            lines += [f"{'':12}{text}" for text in more if text]
    return "\n".join(lines)
