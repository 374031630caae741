"""Makes `python -m pytest_playtest.cli` the same as `playtest`."""

from pytest_playtest.cli import main

main(prog_name="playtest")
