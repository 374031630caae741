"""The hooks that a game's conftest.py may implement."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from pytest_playtest import Decision, Memory, Observation


@pytest.hookspec
def pytest_playtest_rules() -> Sequence[Callable[[Observation, Memory], Decision | None]] | None:
    """Return the game's own rules, which are asked in order, before the built-in ones.

    A conftest's rules apply to the tests in and below its folder.
    """
