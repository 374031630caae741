"""The errors that users see."""

from collections.abc import Iterator
from contextlib import contextmanager


class SetupError(Exception):
    """Something must be fixed before a game can be played.

    The message names the cause and the cure, and is shown with no traceback.
    """


class PlaythroughFailed(AssertionError):
    """A playthrough did not reach its goal. The message is the diagnosis."""


@contextmanager
def explained(what: str, cure: str) -> Iterator[None]:
    """Turn an OSError in the block into a SetupError. `what` is such as "Cannot read the game"."""
    try:
        yield
    except OSError as error:
        reason = error.strerror if str(error.filename) in what else error
        raise SetupError(f"{what}: {reason}. {cure}") from None
