"""The pytest plugin: the only code that knows pytest, xdist or Allure.

Each process that runs tests has a `Runner`, which sends plain messages to the one `Host` in the
process that has the terminal. Both do nothing until a test asks for a playthrough.
"""

from functools import partial

import pytest

from pytest_playtest.plugin import hookspecs
from pytest_playtest.plugin.host import Host
from pytest_playtest.plugin.options import MARKER_HELP, add_options, parametrize_variants
from pytest_playtest.plugin.runner import RUNNER, Runner
from pytest_playtest.plugin.workers import Briefing

pytest_plugins = ["pytest_playtest.plugin.fixtures"]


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
        channel, fields = from_host
        runner = Runner(config, Briefing(*fields), channel.send)
        channel.setcallback(lambda _stop: runner.interrupt())
    else:
        host = Host(config)
        config.pluginmanager.register(host, "playtest-host")
        runner = Runner(config, Briefing(host.total_budget), partial(host.receive, ""))
    config.stash[RUNNER] = runner
    config.pluginmanager.register(runner, "playtest-runner")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """Make a test for each style and seed that its marker lists."""
    parametrize_variants(metafunc)
