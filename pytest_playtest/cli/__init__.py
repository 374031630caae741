"""The `playtest` command. Each subcommand is the function of that name in one of these modules."""

from importlib import import_module
from typing import Any

import click

from pytest_playtest.cli.shared import say
from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.long_paths import allow_long_paths
from pytest_playtest.run.interrupts import sigterm_as_interrupt

_MODULES = {
    "install": "setting_up", "demo": "setting_up", "init": "init", "check": "check",
    "explore": "searching", "record": "keeping", "cover": "searching", "dev": "dev",
    "log": "reading", "report": "reading", "replay": "causes", "shrink": "causes",
    "bisect": "causes", "compare": "reading", "prune": "prune", "promote": "keeping",
    "saves": "keeping", "session": "session", "mcp": "session",
}  # fmt: skip


class _Commands(click.Group):
    """Loads only the command that is asked for, and turns our errors into exit statuses."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = _MODULES.get(cmd_name)
        return getattr(import_module(f"{__name__}.{module}"), cmd_name) if module else None

    def invoke(self, ctx: click.Context) -> Any:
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
