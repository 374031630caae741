"""The pytest fixtures that a test asks for. A conftest.py can override any public one."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import pytest

from pytest_playtest.core.errors import SetupError
from pytest_playtest.plugin.options import options_of_test
from pytest_playtest.plugin.runner import RUNNER

if TYPE_CHECKING:
    from pytest_playtest import Bot, Game, Profile
    from pytest_playtest.agent.chooser import Rule
    from pytest_playtest.run.playthrough import Playthrough


@pytest.fixture
def playtest_options() -> Mapping[str, Any]:
    """Options for the tests of one folder, such as {"game": path}. Override it in a conftest."""
    return {}


@pytest.fixture
def playtest_variant(request: pytest.FixtureRequest) -> Mapping[str, Any]:
    """This test's style, seed, device and frame rate, if its marker lists several."""
    return getattr(request, "param", {})


@pytest.fixture
def _playthrough(
    request: pytest.FixtureRequest,
    playtest_options: Mapping[str, Any],
    playtest_variant: Mapping[str, Any],
) -> Iterator[Playthrough]:
    chosen = options_of_test(request.node, playtest_options, playtest_variant)
    test = request.config.stash[RUNNER].begin(request.node, chosen)
    yield test.run
    test.finish(None)  # This only matters if the test never ran, as with --setup-only.


@pytest.fixture
def profile(_playthrough: Playthrough) -> Profile:
    """A fresh folder for the game's saves and settings, inside the run folder."""
    return _playthrough.new_profile()


@pytest.fixture
def game(request: pytest.FixtureRequest, _playthrough: Playthrough, profile: Profile) -> Game:
    """The running game, with steps such as `choose("Play")` and `use("Door")`."""
    from pytest_playtest.engine.profile import Profile

    if not isinstance(profile, Profile):
        raise SetupError(
            f"The `profile` fixture gave a {type(profile).__name__}. An override must return the "
            "profile that it was given, or pytest_playtest.Profile(folder)."
        )
    _playthrough.rules = _own_rules(request)
    return _playthrough.launch(profile)


@pytest.fixture
def bot(_playthrough: Playthrough, game: Game) -> Bot:
    """The bot that plays the game, with `reach(stage)`, `until(predicate)` and `explore()`."""
    return _playthrough.new_bot(game, _playthrough.rules)


def _own_rules(request: pytest.FixtureRequest) -> list[Rule]:
    answers = request.node.ihook.pytest_playtest_rules()
    if not all(isinstance(rules, list | tuple) and all(map(callable, rules)) for rules in answers):
        raise SetupError(
            "pytest_playtest_rules must return a list of functions, each of which takes "
            "(observation, memory) and returns a Decision or None."
        )
    return [rule for rules in answers for rule in rules]
