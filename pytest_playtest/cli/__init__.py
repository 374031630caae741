"""The `playtest` command. Each subcommand is a function in one of the `*_commands` modules."""

from importlib import import_module
from typing import Any

import click

from pytest_playtest.cli.terminal import say
from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.imports import importing
from pytest_playtest.core.long_paths import allow_long_paths
from pytest_playtest.run.interrupts import sigterm_as_interrupt

_COMMANDS_BY_MODULE = {
    "setup_commands": "install demo init",
    "bot_commands": "check explore cover",
    "interactive_commands": "record dev",
    "session_commands": "session mcp",
    "run_commands": "log report compare replay shrink bisect promote saves prune",
}
_MODULES = {name: it for it, names in _COMMANDS_BY_MODULE.items() for name in names.split()}


class _Commands(click.Group):
    """A group that imports a command only when it is used, and turns errors into exit statuses."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    @importing()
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
    """Test a Godot 4 game by having a bot play it.

    To begin, go to the folder with project.godot and run `playtest explore`, which needs no set-up,
    or `playtest record`, which turns your own play into a test. `pytest playthroughs/` runs tests.

    GAME is a folder with project.godot, and can be left out inside it. RUN is the folder that an
    earlier run left in playtest-runs/. `playtest COMMAND --help` explains each command.

    The exit status is 0 on success, 1 if the game or test failed, and 2 for wrong usage or set-up.
    """
