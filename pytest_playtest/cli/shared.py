"""What the commands have in common: their options, their output, and the frame around a run."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.shell import command_line
from pytest_playtest.core.text import one_line, terminal_safe
from pytest_playtest.run.options import OPTIONS, OUTPUT, checked, make_settings, overlaid

if TYPE_CHECKING:
    from pytest_playtest.core.settings import Settings
    from pytest_playtest.report import RunRecord
    from pytest_playtest.run.playthrough import Playthrough

F = TypeVar("F", bound=Callable[..., Any])

ENGINE = ("godot", "install")
PLAYING = (
    *("adapter", *ENGINE, "output", "display", "film", "pace", "seed", "hang_seconds", "language"),
    *("style", "choices", "allow_errors", "search", "fail_fast", "strict", "stand_ins", "env"),
    *("network", "export", "device", "fps", "saves"),
)
ASKING = ("mode", "assist", "budget", "price", "learned", "promote")

path_argument = click.Path(path_type=Path, readable=False)
game_argument = click.argument("game", required=False, type=path_argument)
run_argument = click.argument("run", type=path_argument)


def say(text: str, *, err: bool = False) -> None:
    """Print text that may be a game's, on any terminal."""
    encoding = (sys.stderr if err else sys.stdout).encoding or "utf-8"
    click.echo(terminal_safe(text).encode(encoding, "backslashreplace").decode(encoding), err=err)


def say_rows(rows: Iterable[tuple[str, str]], width: int = 7) -> None:
    """Print each label beside its text, unless that is empty."""
    for label, text in rows:
        if text:
            say(f"  {label:<{width}} " + f"\n  {'':{width}} ".join(text.splitlines()))


def listed(names: Iterable[str], most: int = 12) -> str:
    """The first so many names, and how many more there are."""
    every = list(names)
    more = f" and {len(every) - most} more" if len(every) > most else ""
    return ", ".join(one_line(name, 120) for name in every[:most]) + more


def with_options(*names: str) -> Callable[[F], F]:
    """Give a command these options. `--seed` may be written `--playtest-seed` too, as in pytest."""
    return _all_of(*map(_click_option, names))


def duration_option(seconds: int, verb: str, *other_flags: str) -> Callable[[F], F]:
    """The `duration` option, for a command that has a default of its own."""
    flags = "--duration", *other_flags, "--playtest-duration"
    meaning = f"how many game seconds to {verb} for (default: {seconds})"
    return click.option(*flags, "duration", metavar="S", default=str(seconds), help=meaning)


def naming_options(usual: str) -> Callable[[F], F]:
    """The options that `destination` reads."""
    name = f"of the walkthrough and its test (default: {usual})"
    into = "their folder (default: playthroughs)"
    return _all_of(
        click.option("--name", metavar="NAME", help=name),
        click.option("--into", type=path_argument, metavar="DIR", help=into),
        click.option("--force", is_flag=True, help="replace the files that have that name"),
    )


def checked_options(typed: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a command's parameters that are pytest's options too, and were given."""
    return {
        name: checked(name, value, f"--{OPTIONS[name].dashed}", Path.cwd())
        for name, value in typed.items()
        if name in OPTIONS and value not in (None, ())
    }


def open_run(path: Path) -> tuple[Path, RunRecord]:
    """The folder and record of a run, which is named by its folder or by its log."""
    from pytest_playtest.report import read_run

    return (path.parent if path.is_file() else path).resolve(), read_run(path)


def settings_for(game: Path | None, typed: Mapping[str, Any]) -> Settings:
    """The settings that pytest would use for this game, with the options typed on top."""
    from pytest_playtest.cli.pytest_config import tests_of
    from pytest_playtest.engine.project.project import nested_project_note

    here, chosen = Path.cwd(), checked_options({**typed, "game": game})
    root, configured = tests_of(chosen.get("game"), here)
    configured.pop("total_budget", None)
    # A game that is only pointed at is left as it was found.
    output = (root if here.is_relative_to(root) else here) / OUTPUT
    settings = make_settings(root, overlaid({"output": output, **configured}, chosen))
    if "game" not in chosen | configured and (note := nested_project_note(settings.game, here)):
        say(note, err=True)
    return settings


def settings_like(
    folder: Path, run: RunRecord, game: Path | str | None, typed: Mapping[str, Any]
) -> Settings:
    """Those that pytest would use for an earlier run's game, with that run's seed and env."""
    from pytest_playtest.run.replay.locate import settings_of

    chosen = {"game": checked("game", game, "GAME", Path.cwd())} if game else {}
    played = settings_of(folder, run, chosen)
    allowed = run.started.settings.get("allow_errors") or ()
    own = {"seed": played.seed, "env": played.env, "allow_errors": allowed}
    own |= {"stand_ins": played.stand_ins, "hang_seconds": played.hang_seconds}
    own |= {"export": played.export, "fps": played.fps}
    given = {name: value for name, value in typed.items() if value not in (None, ())}
    settings = settings_for(played.game, own | given)
    return settings.model_copy(update={"walkthrough": None, "old_dice": played.old_dice})


@contextmanager
def playing(settings: Settings, name: str) -> Iterator[Playthrough]:
    """A run whose folder is written however it ends. Raises PlaythroughFailed if it failed."""
    from pytest_playtest.assist.access import check_keys
    from pytest_playtest.run.dashboard import send_summary
    from pytest_playtest.run.playthrough import Playthrough
    from pytest_playtest.run.progress_line import ProgressLine, describe
    from pytest_playtest.run.replay.trouble import picture_the_trouble

    check_keys(settings)
    progress = ProgressLine()

    def pulse(elapsed: float, stage: str) -> None:
        wall = run.wall_seconds
        if progress.is_due(wall):
            progress.show(describe(name, stage, elapsed, wall))

    say_once = cache(progress.say)  # Each new launch of the game would say the same again.
    run = Playthrough(settings, name, say=say_once, again=_command_to_repeat())
    run.on_pulse = pulse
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
            is_filmed = is_unwatched and picture_the_trouble(run.folder, run.record, settings)
            if launched and launched.why_no_pictures and not is_filmed:
                say(f"No screenshots: {launched.why_no_pictures}")
            say(f"Run folder: {run.folder}")
        if warning := send_summary(summary, settings.root):
            say(warning, err=True)
    if settings.promote:
        from pytest_playtest.workflows.recording.leftovers import keep_what_was_asked_for

        kept = keep_what_was_asked_for(run.folder, summary, settings, name, settings.root, say)
        for text in kept:
            say(text)
    if not summary.passed:
        raise PlaythroughFailed(summary.diagnosis or summary.stop)


def _command_to_repeat() -> str:
    """Empty for a command with no --display, since a diagnosis adds that option to this."""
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


def _all_of(*decorators: Callable[[F], F]) -> Callable[[F], F]:
    return lambda function: reduce(lambda it, decorate: decorate(it), decorators[::-1], function)


class _Option(click.Option):
    """An option whose help shows only its short name."""

    def get_help_record(self, ctx: click.Context) -> tuple[str, str]:
        flags = " / ".join(self.opts[:1] + self.secondary_opts[:1])
        return f"{flags} {self.metavar or ''}".strip(), self.help or ""


def _click_option(name: str) -> Callable[[F], F]:
    option = OPTIONS[name]
    switch = option.kind == "bool"
    flags = [
        f"{prefix}{option.dashed}" + (f"/{prefix}no-{option.dashed}" if switch else "")
        for prefix in ("--", "--playtest-")
    ]
    return click.option(
        *flags,
        name,
        cls=_Option,
        default=None,
        multiple=option.kind == "lines",
        metavar=option.metavar or None,
        help=option.help,
    )
