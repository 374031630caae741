"""The immutable base class of the values that are stored or sent to the game."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    """A value that cannot be changed. Keys that a later release adds are ignored."""

    model_config = ConfigDict(frozen=True, defer_build=True, allow_inf_nan=False)

    def but(self, **changes: Any) -> Self:
        """Return a copy with other values in these fields."""
        return self.model_copy(update=changes)
