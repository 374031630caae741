"""The conftest.py of a recorded test. It loads the judge, and leaves the test as it was written."""

import os

import pytest


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """A marker's adapter="none" would overrule the command line, and the first marker wins."""
    for item in items:
        item.add_marker(pytest.mark.playtest(adapter=os.environ["HISTORY_JUDGE"]), append=False)
