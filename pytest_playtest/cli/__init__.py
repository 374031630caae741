"""The `playtest` command. Each subcommand is the `command` of the module with its name."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

import click

from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.long_paths import allow_long_paths
from pytest_playtest.run.interrupts import sigterm_as_interrupt

_COMMANDS = (
    "install", "demo", "init", "check", "explore", "record", "cover", "dev", "log", "report",
    "replay", "shrink", "bisect", "compare", "prune", "promote",
)  # fmt: skip


class _Commands(click.Group):
    """Loads only the command that is asked for, and turns our errors into exit statuses."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = f"{__name__}.{cmd_name}"
        if cmd_name not in _COMMANDS or not find_spec(module):
            return None
        command: click.Command = import_module(module).command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        from pytest_playtest.cli.shared import say

        allow_long_paths()
        try:
            with sigterm_as_interrupt():
                return super().invoke(ctx)
        except PlaythroughFailed as failure:
            say(str(failure))
            ctx.exit(1)
        except SetupError as error:
            say(f"Error: {error}", err=True)
            ctx.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pytest-playtest", message="%(package)s %(version)s")
def main() -> None:
    """Play Godot 4 games with a bot, and look at what it found.

    Exit status: 0 good, 1 the game or run failed, 2 wrong usage or set-up.
    """
