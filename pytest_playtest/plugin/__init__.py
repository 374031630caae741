"""The pytest plugin: the only code that knows pytest, xdist or Allure.

Each process that runs tests has a `Runner`, which sends plain messages to the one `Host` in the
process that has the terminal. Both do nothing until a test asks for a playthrough.
"""

import pytest

from pytest_playtest.plugin import hookspecs
from pytest_playtest.plugin.fixtures import (
    _playthrough,
    bot,
    game,
    playtest_options,
    playtest_variant,
    profile,
)
from pytest_playtest.plugin.host import Host
from pytest_playtest.plugin.options import MARKER_HELP, add_options, parametrize_variants
from pytest_playtest.plugin.runner import RUNNER, Runner
from pytest_playtest.plugin.workers import Briefing

__all__ = ["_playthrough", "bot", "game", "playtest_options", "playtest_variant", "profile"]


def pytest_addhooks(pluginmanager: pytest.PytestPluginManager) -> None:
    """Declare the hooks that a game's conftest may implement."""
    pluginmanager.add_hookspecs(hookspecs)


def pytest_addoption(parser: pytest.Parser) -> None:
    """Declare the options and their ini keys."""
    add_options(parser)


@pytest.hookimpl(tryfirst=True)  # Before Allure cleans its folder.
def pytest_configure(config: pytest.Config) -> None:
    """Check the options, and give this process its part."""
    config.addinivalue_line("markers", MARKER_HELP)
    if from_host := getattr(config, "workerinput", {}).get("playtest"):
        # The controller has cleaned already; a replacement worker would delete the results so far.
        config.option.clean_alluredir = False
        briefing = Briefing(**from_host)
    else:
        host = Host(config)
        config.pluginmanager.register(host, "playtest-host")
        briefing = host.own_briefing()
    config.stash[RUNNER] = Runner(config, briefing)
    config.pluginmanager.register(config.stash[RUNNER], "playtest-runner")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """Make a test for each style and seed that its marker lists."""
    parametrize_variants(metafunc)
