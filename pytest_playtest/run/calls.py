"""Records a test's calls to `bot` and `game`, so that they can be repeated in another run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypeVar, cast

from pytest_playtest.core.errors import PlaythroughFailed

F = TypeVar("F", bound=Callable[..., Any])


@dataclass
class Call:
    """One call of a method of the bot or the game."""

    owner: type
    method: Callable[..., Any]
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]
    has_failed: bool = False

    @property
    def has_a_closure(self) -> bool:
        """Whether it was given a function that uses the test's local variables."""
        given = (*self.arguments, *self.keywords.values())
        return any(getattr(it, "__closure__", None) for it in given)

    def repeat(self, players: Sequence[object]) -> None:
        """Make the same call on whichever of `players` is of the method's class."""
        player = next(it for it in players if isinstance(it, self.owner))
        self.method(player, *self.arguments, **self.keywords)


def repeatable(method: F) -> F:
    """Decorate a method so that each call is added to the `calls` of its object's run."""

    @wraps(method)
    def recording(self: Any, *arguments: Any, **keywords: Any) -> Any:
        __tracebackhide__ = True
        self._run.calls.append(call := Call(type(self), method, arguments, keywords))
        try:
            return method(self, *arguments, **keywords)
        except PlaythroughFailed:
            call.has_failed = True
            raise

    return cast(F, recording)
