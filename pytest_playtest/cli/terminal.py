"""What commands print: text, labelled rows, and the progress and outcome of a run."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

import click

from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.imports import importing
from pytest_playtest.core.shell import command_line
from pytest_playtest.core.text import one_line, terminal_safe

if TYPE_CHECKING:
    from pytest_playtest.core.settings import Settings
    from pytest_playtest.run.playthrough import Playthrough


def say(text: str, *, err: bool = False) -> None:
    """Print text, escaping control characters and whatever the terminal cannot encode."""
    encoding = (sys.stderr if err else sys.stdout).encoding or "utf-8"
    click.echo(terminal_safe(text).encode(encoding, "backslashreplace").decode(encoding), err=err)


def say_rows(rows: Iterable[tuple[str, str]], width: int = 7) -> None:
    """Print each label beside its text. A row with no text is left out."""
    for label, text in rows:
        if text:
            say(f"  {label:<{width}} " + f"\n  {'':{width}} ".join(text.splitlines()))


def listed(names: Iterable[str], most: int = 12) -> str:
    """Join the first `most` names with commas, and say how many more there are."""
    every = list(names)
    more = f" and {len(every) - most} more" if len(every) > most else ""
    return ", ".join(one_line(name, 120) for name in every[:most]) + more


@contextmanager
def playing(settings: "Settings", name: str) -> Iterator["Playthrough"]:
    """Yield a run that shows its progress and always writes its folder. Raises if it failed."""
    with importing():
        from pytest_playtest.assist.access import check_keys
        from pytest_playtest.run.dashboard import send_summary
        from pytest_playtest.run.playthrough import Playthrough
        from pytest_playtest.run.progress_line import ProgressLine, describe
        from pytest_playtest.run.replay.screenshots import add_failure_pictures

    check_keys(settings)
    progress = ProgressLine()

    def show_progress(elapsed: float, stage: str) -> None:
        if progress.is_due(wall := run.wall_seconds):
            progress.show(describe(name, stage, elapsed, wall))

    say_once = cache(progress.say)  # Each new launch of the game would say the same again.
    run = Playthrough(settings, name, say=say_once, again=_command_to_repeat())
    run.on_pulse = show_progress
    error = None
    try:
        yield run
    except BaseException as raised:
        error = raised
        raise
    finally:
        progress.clear()
        summary = run.finish(error)
        if not isinstance(error, SetupError):
            launched = run.record.launched
            is_unwatched = settings.display != "window" and isinstance(error, Exception | None)
            is_filmed = is_unwatched and add_failure_pictures(run.folder, run.record, settings)
            if launched and launched.why_no_pictures and not is_filmed:
                say(f"No screenshots: {launched.why_no_pictures}")
            say(f"Run folder: {run.folder}")
        if warning := send_summary(summary, settings.root):
            say(warning, err=True)
    if settings.promote:
        from pytest_playtest.workflows.recording.after_run import keep_what_was_asked_for

        kept = keep_what_was_asked_for(run.folder, summary, settings, name, settings.root, say)
        for text in kept:
            say(text)
    if not summary.passed:
        raise PlaythroughFailed(summary.diagnosis or summary.stop)


def _command_to_repeat() -> str:
    """Return the current command line, or "" if it cannot take the --display that is added."""
    context = click.get_current_context()
    if "display" not in context.params:
        return ""
    words = ["playtest", str(context.info_name)]
    for parameter in context.command.params:
        name = str(parameter.name)
        value = context.params.get(name)
        typed = context.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE
        if not typed or name in ("seed", "display", "env"):
            continue
        if isinstance(parameter, click.Argument):
            words.append(str(value))
        elif isinstance(value, bool):
            words.append((parameter.opts if value else parameter.secondary_opts)[0])
        else:
            values = value if isinstance(value, tuple) else [value]
            words += [f"{parameter.opts[0]}={each}" for each in values]
    return command_line(words)
