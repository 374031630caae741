"""Everything that can be set for one playthrough, however it was started."""

import os
from pathlib import Path
from typing import Any, Literal, get_args

from pydantic import ConfigDict, Field, SecretStr

from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.secrets import without_secrets

Helper = Literal["jev", "gpt"]

MAX_BUDGET_USD = 0.50

_SWITCHES = ("", "0", "1", "true", "false", "yes", "no", "on", "off")


class Settings(Frozen):
    """The options of one run. Paths are absolute."""

    model_config = ConfigDict(extra="forbid")

    root: Path
    """The folder with the tests and the .env file."""
    game: Path
    output: Path
    adapter: Path | None = None
    godot: Path | None = None
    install: bool = True
    display: Literal["auto", "headless", "virtual", "window"] = "auto"
    film: bool = True
    """Whether a failed run is replayed for its pictures, and for a film of the failure."""
    pace: Literal["fast", "real"] = "fast"
    export: str = ""
    """The export preset whose pack is played."""
    device: Literal["any", "pad", "keyboard", "mouse"] = "any"
    fps: int = Field(default=60, ge=10, le=1000)
    """Frames that the engine makes in a game second."""
    saves: Path | None = None
    """A folder of a player's files, which are copied into user:// before the start."""
    update_pictures: bool = False
    """Whether `looks like` saves the screen as its reference picture instead of comparing."""
    skips_pictures: bool = False
    """Whether `looks like` is skipped, as in a headless side run."""
    seed: int = Field(default=1, ge=0, lt=2**31)
    duration: float = Field(default=3600, gt=0)
    hang_seconds: float = Field(default=30, gt=0)
    """Wall seconds without a finished frame after which the game counts as hung."""
    language: str = ""
    style: Literal["direct", "wanderer", "masher"] = "direct"
    choices: tuple[str, ...] = ()
    """Replies and buttons to take whenever one of them is offered."""
    allow_errors: tuple[str, ...] = ()
    """Regular expressions, searched for in "file:line: message"."""
    search: float = Field(default=600, ge=0)
    """Game seconds that a stuck `reach` may spend on going back and choosing otherwise."""
    fail_fast: bool = False
    strict: bool = False
    stand_ins: bool = True
    old_dice: bool = False
    """Whether random numbers are those that older recordings and walkthroughs were made with."""
    real_clock: bool = False
    """Whether the game reads the real clock, as it did in older recordings."""
    network: bool = False
    """Whether the game's HTTP requests may leave the machine."""
    blind_replay: bool = False
    start_at: str = ""
    """The stage whose checkpoint the run starts from."""
    allow_unsaved: tuple[str, ...] = ()
    """Regular expressions, searched for in the names of values that loading does not restore."""
    walkthrough: Path | None = None
    heal: bool = False
    """Whether healed steps are written back to their walkthrough."""
    keep: bool = False
    """Whether the route that a passing run found is kept as a walkthrough."""
    env: dict[str, str] = {}
    """More variables for the game's environment."""
    masks: list[tuple[SecretStr, str]] = Field(default_factory=list, exclude=True)
    """The secrets seen so far, each with the mask that is shown instead. Copies share this list."""

    mode: Literal["robot", "jev"] = "robot"
    assist: tuple[Helper, ...] = ()
    budget: float = Field(default=0.10, ge=0, le=MAX_BUDGET_USD)
    total_budget: float | None = Field(default=None, ge=0)
    ledger: Path | None = None
    """The file in which the runs that share `total_budget` count their spending."""
    price: tuple[float, float] | None = None
    """The GPT model's dollars per million input and output tokens, if it is not a known one."""
    learned: Path | None = None
    """The file of promoted plans."""
    promote: bool = False

    @property
    def helpers(self) -> list[Helper]:
        """The models that may be asked, the cheaper first."""
        return [it for it in get_args(Helper) if it in (*self.assist, self.mode)]

    def for_the_log(self) -> dict[str, Any]:
        """Return the settings as JSON data, without any variable in `env` that may be a secret."""
        safe = without_secrets(os.environ | self.env)
        # A switch such as HAS_KEY=1 is kept despite its name, because a replay needs it.
        env = {n: v for n, v in self.env.items() if n in safe or v.lower() in _SWITCHES}
        return self.model_dump(mode="json") | {"env": env}
