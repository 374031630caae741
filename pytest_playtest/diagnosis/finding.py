"""What an explanation comes to."""

from typing import NamedTuple

from pytest_playtest.diagnosis.doubts import Doubt


class Finding(NamedTuple):
    """A kind of fault, and the facts that point to it. With no doubt, it is the game's."""

    kind: str
    cause: str
    doubt: Doubt | None
    is_plain: bool = False
    """Whether it can be seen in the game as it stands, with no need to wait or to try more."""
