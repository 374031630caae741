"""Turns an error of the operating system into one that names a cause and a cure."""

from collections.abc import Iterator
from contextlib import contextmanager

from pytest_playtest.core.errors import SetupError


@contextmanager
def explained(what: str, cure: str) -> Iterator[None]:
    """Raise a SetupError for an OSError in the block. `what` is such as "Cannot read the game"."""
    try:
        yield
    except OSError as error:
        reason = error.strerror if str(error.filename) in what else error
        raise SetupError(f"{what}: {reason}. {cure}") from None
