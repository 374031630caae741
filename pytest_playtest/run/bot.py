"""The bot, as a test sees it."""

import math
from collections.abc import Callable, Sequence

from pytest_playtest.core.coverage import Coverage
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.summary import Summary
from pytest_playtest.run.loop import Loop
from pytest_playtest.run.story_goals import Predicate, StoryGoals


class Bot:
    """Plays the game by input events. Each method goes on from where the last one stopped."""

    def __init__(
        self,
        loop: Loop,
        goals: StoryGoals,
        summarise: Callable[[], Summary],
        cover: Callable[..., Coverage],
    ) -> None:
        self._cover = cover
        self._loop = loop
        self._goals = goals
        self._summarise = summarise

    def reach(self, stage: str) -> Summary:
        """Play until the stage has been seen, or fail the test with a diagnosis."""
        __tracebackhide__ = True
        if not isinstance(stage, str) or not stage:
            raise SetupError(
                f"bot.reach takes the name of a stage, not {stage!r}. For a condition, use "
                "bot.until."
            )
        self._loop.play(self._goals.reach(stage))
        return self._summarise()

    def until(self, predicate: Predicate, name: str = "") -> Summary:
        """Play until the predicate holds. It is asked after each action."""
        __tracebackhide__ = True
        _require_function(predicate, "bot.until")
        own_name = getattr(predicate, "__name__", "<lambda>")
        name = name or own_name.replace("<lambda>", "the test's condition")
        self._loop.play(self._goals.until(predicate, name))
        return self._summarise()

    def always(self, name: str, predicate: Predicate) -> None:
        """From now on, fail the test if the predicate does not hold after an action."""
        _require_function(predicate, "bot.always")
        self._goals.invariants.append((name, predicate))

    def explore(self, game_seconds: float = 300, *, must_enter: bool = False) -> Summary:
        """Roam with no goal. A script error, a crash or other evidence against the game fails it.

        With `must_enter`, so does a bot that never gets past the first screens.
        """
        __tracebackhide__ = True
        _require_seconds(game_seconds, "bot.explore needs game_seconds")
        self._loop.play(self._goals.explore(game_seconds, must_enter=must_enter))
        return self._summarise()

    def cover(
        self,
        game_seconds: float = 36_000,
        *,
        wall_seconds: float | None = None,
        endings: Sequence[str] = (),
        dead_ends: Sequence[str] = (),
        game_overs: Sequence[str] = (),
    ) -> Coverage:
        """Try every branch from here on, in plays of its own. A script error on any fails the test.

        `endings`, `dead_ends` and `game_overs` declare stages to be of that kind.
        """
        __tracebackhide__ = True
        _require_seconds(game_seconds, "bot.cover needs game_seconds")
        if wall_seconds is not None:
            _require_seconds(wall_seconds, "bot.cover needs wall_seconds")
        stages = (
            (it,) if isinstance(it, str) else tuple(it) for it in (endings, dead_ends, game_overs)
        )
        return self._cover(game_seconds, wall_seconds, *stages)


def _require_seconds(seconds: object, need: str) -> None:
    if not isinstance(seconds, int | float) or not 0 < seconds < math.inf:
        raise SetupError(f"{need} above 0, not {seconds!r}.")


def _require_function(predicate: object, method: str) -> None:
    if not callable(predicate):
        raise SetupError(
            f"{method} takes a function of the observation, such as "
            f'`lambda seen: seen.stage == "end"`, not {predicate!r}.'
        )
