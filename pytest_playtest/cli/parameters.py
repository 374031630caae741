"""The arguments and options that several commands take, and the `Settings` made from them."""

from collections.abc import Callable, Mapping
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from pytest_playtest.cli.terminal import say
from pytest_playtest.run.options import OPTIONS, OUTPUT, checked, make_settings, overlaid

if TYPE_CHECKING:
    from pytest_playtest.core.settings import Settings
    from pytest_playtest.report import RunRecord

F = TypeVar("F", bound=Callable[..., Any])

ENGINE = ("godot", "install")
PLAYING = (
    *("adapter", *ENGINE, "output", "display", "film", "pace", "seed", "hang_seconds", "language"),
    *("style", "choices", "allow_errors", "search", "fail_fast", "strict", "stand_ins", "env"),
    *("network", "export", "device", "fps", "saves"),
)
MODELS = ("mode", "assist", "budget", "price", "learned", "promote")

path_type = click.Path(path_type=Path, readable=False)
game_argument = click.argument("game", required=False, type=path_type)
run_argument = click.argument("run", type=path_type)
into_option = click.option(
    "--into", type=path_type, metavar="DIR", help="the folder to write to (default: playthroughs)"
)
force_option = click.option("--force", is_flag=True, help="replace existing files of the same name")


def with_options(*names: str) -> Callable[[F], F]:
    """Add these `OPTIONS` to a command. `--seed` may also be written `--playtest-seed`."""
    return _all_of(*map(_click_option, names))


def duration_option(seconds: int, verb: str, *other_flags: str) -> Callable[[F], F]:
    """Add the `duration` option to a command that has its own default for it."""
    flags = "--duration", *other_flags, "--playtest-duration"
    meaning = f"how many game seconds to {verb} for (default: {seconds})"
    return click.option(*flags, "duration", metavar="S", default=str(seconds), help=meaning)


def destination_options(default: str) -> Callable[[F], F]:
    """Add --name, --into and --force, which `destination` reads."""
    meaning = f"the name of the new walkthrough and its test (default: {default})"
    return _all_of(click.option("--name", metavar="NAME", help=meaning), into_option, force_option)


def checked_options(typed: Mapping[str, Any]) -> dict[str, Any]:
    """Validate and return those of a command's parameters that were given and are `OPTIONS`."""
    return {
        name: checked(name, value, f"--{OPTIONS[name].dashed}", Path.cwd())
        for name, value in typed.items()
        if name in OPTIONS and value not in (None, ())
    }


def open_run(path: Path) -> tuple[Path, "RunRecord"]:
    """Return the folder and record of a run, given the path of its folder or of its log."""
    from pytest_playtest.report import read_run

    return (path.parent if path.is_file() else path).resolve(), read_run(path)


def settings_for(game: Path | None, typed: Mapping[str, Any]) -> "Settings":
    """Return the settings that pytest would use for this game, overridden by typed options."""
    from pytest_playtest.cli.pytest_config import find_tests
    from pytest_playtest.engine.project.project import nested_project_note

    here, chosen = Path.cwd(), checked_options({**typed, "game": game})
    root, configured = find_tests(chosen.get("game"), here)
    configured.pop("total_budget", None)
    # No run folder is written into a game that is named from outside its own folder.
    output = (root if here.is_relative_to(root) else here) / OUTPUT
    settings = make_settings(root, overlaid({"output": output, **configured}, chosen))
    if "game" not in chosen | configured and (note := nested_project_note(settings.game, here)):
        say(note, err=True)
    return settings


def settings_like(
    folder: Path, run: "RunRecord", game: Path | str | None, typed: Mapping[str, Any]
) -> "Settings":
    """Return the settings for an earlier run's game, with that run's seed, environment and rate."""
    from pytest_playtest.run.replay.recorded_settings import settings_of

    chosen = {"game": checked("game", game, "GAME", Path.cwd())} if game else {}
    played = settings_of(folder, run, chosen)
    allowed = run.started.settings.get("allow_errors") or ()
    repeated = ("seed", "env", "stand_ins", "hang_seconds", "export", "fps")
    own = {name: getattr(played, name) for name in repeated} | {"allow_errors": allowed}
    given = {name: value for name, value in typed.items() if value not in (None, ())}
    return settings_for(played.game, own | given).but(walkthrough=None, old_dice=played.old_dice)


def _all_of(*decorators: Callable[[F], F]) -> Callable[[F], F]:
    return lambda function: reduce(lambda it, decorate: decorate(it), decorators[::-1], function)


class _Option(click.Option):
    """An option whose help leaves out its `--playtest-` spelling."""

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
