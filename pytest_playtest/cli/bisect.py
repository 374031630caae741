"""`playtest bisect`."""

import click

from pytest_playtest.cli import shared


@click.command("bisect", context_settings={"ignore_unknown_options": True})
@click.option("--good", required=True, metavar="REV", help="a commit at which the test passes")
@click.option("--bad", default="HEAD", metavar="REV", help="one at which it fails (default: HEAD)")
@click.argument("test", nargs=-1, required=True, type=click.UNPROCESSED)
def command(good: str, bad: str, test: tuple[str, ...]) -> None:
    """Find the commit that broke TEST, which is whatever pytest takes.

    Each commit's game is played with today's test and adapter, in a clone. Your checkout is only
    read. The last line has the first bad commit's hash.
    """
    from pytest_playtest.workflows.bisecting.bisection import bisect

    shared.say(f"The first bad commit is {bisect(good, bad, test, shared.say)}")
