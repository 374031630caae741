"""The base of every value that crosses a boundary."""

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    """A value that cannot be changed. Keys that a later release adds are ignored."""

    model_config = ConfigDict(frozen=True, defer_build=True, allow_inf_nan=False)
