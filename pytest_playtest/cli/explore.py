"""`playtest explore`."""

from pathlib import Path
from typing import Any

import click

from pytest_playtest.cli import shared
from pytest_playtest.run.options import checked

_SECONDS = 300
_MOST_NAMED = 30


@click.command("explore")
@click.argument("game", required=False, type=shared.path_argument)
@click.option(
    *("--duration", "--game-seconds", "--playtest-duration", "duration"),
    metavar="S",
    default=str(_SECONDS),
    help=f"how many game seconds to explore for (default: {_SECONDS})",
)
@shared.with_options(*shared.PLAYING, *shared.ASKING)
def command(game: Path | None, duration: str, **typed: Any) -> None:
    """Roam through GAME, looking for script errors, crashes and hangs.

    It needs no adapter and no test. Running out of time is a pass.
    """
    seconds = checked("duration", duration, "--duration", Path.cwd())
    settings = shared.settings_for(game, {**typed, "duration": seconds})
    with shared.playing(settings, "playtest explore") as run:
        bot = run.new_bot(run.launch(run.new_profile()), rules=[])
        bot.explore(game_seconds=seconds)
    _show_coverage(run.record)


def _show_coverage(record: Any) -> None:
    from pytest_playtest.core.text import clock, counted, one_line, speed

    summary = record.summary()
    pace = speed(record.elapsed, summary.wall_seconds)
    shared.say(f"Explored for {clock(record.elapsed)} of game time ({pace}) and met no error.")
    for label, names in (("stages", summary.stages), ("areas", summary.areas)):
        more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
        shared.say(f"  {label:<8} {', '.join(map(one_line, names[:_MOST_NAMED])) or '-'}{more}")
    shared.say(
        f"  walked   {summary.distance:,.0f} units, in {counted(summary.decisions, 'action')}"
    )
    for finding in summary.findings:
        shared.say(f"  finding  {finding}")
