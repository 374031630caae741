"""The pytest plugin: the only code that knows pytest, xdist or Allure.

Each process that runs tests has a `Runner`, which sends plain messages to the one `Controller`, in
the process that has the terminal. Neither does anything until a test asks for a playthrough.
"""

from functools import partial

import pytest

from pytest_playtest.plugin import hookspecs
from pytest_playtest.plugin.controller import Controller
from pytest_playtest.plugin.options import MARKER_HELP, pytest_addoption, pytest_generate_tests
from pytest_playtest.plugin.runner import RUNNER, Runner, RunnerSettings

__all__ = ["pytest_addoption", "pytest_generate_tests"]
pytest_plugins = ["pytest_playtest.plugin.fixtures"]


def pytest_addhooks(pluginmanager: pytest.PytestPluginManager) -> None:
    """Declare the hooks that a game's conftest may implement."""
    pluginmanager.add_hookspecs(hookspecs)


@pytest.hookimpl(tryfirst=True)  # This must run before Allure cleans its folder.
def pytest_configure(config: pytest.Config) -> None:
    """Create the runner of this process, and the controller unless this is an xdist worker."""
    config.addinivalue_line("markers", MARKER_HELP)
    if from_controller := getattr(config, "workerinput", {}).get("playtest"):
        # The controller has cleaned already; a replacement worker would delete the results so far.
        config.option.clean_alluredir = False
        channel, fields = from_controller
        runner = Runner(config, RunnerSettings(*fields), channel.send)
        channel.setcallback(lambda _stop: runner.interrupt())
    else:
        controller = Controller(config)
        config.pluginmanager.register(controller, "playtest-controller")
        settings = RunnerSettings(controller.total_budget)
        runner = Runner(config, settings, partial(controller.receive, ""))
    config.stash[RUNNER] = runner
    config.pluginmanager.register(runner, "playtest-runner")
