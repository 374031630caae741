"""The summary of a finished run."""

from pytest_playtest.core.failure import ScriptError
from pytest_playtest.core.frozen import Frozen


class Summary(Frozen):
    """The content of resumo.json, and what `bot.reach` returns."""

    stop: str
    mode: str
    decisions: int
    estimated_usd: float
    budget_usd: float
    gameplay_seconds: float
    implemented_story_completed: bool
    format: int
    seed: int
    frames: int
    wall_seconds: float
    api_calls: int
    stages: tuple[str, ...]
    script_errors: tuple[ScriptError, ...]
    diagnosis: str | None
    run_id: str = ""
    game_seconds: float = 0
    """The game time from launch to verdict, including any search. Every report gives this time."""
    passed: bool = False
    category: str | None = None
    assisted: bool = False
    """Whether a model or a person helped the bot."""
    findings: tuple[str, ...] = ()
    recoveries: tuple[str, ...] = ()
    """Where following the goals made no progress, and trying other actions did."""
    healed: tuple[str, ...] = ()
    """The steps of a walkthrough that were skipped, repaired, or found under another name."""
    differences: tuple[str, ...] = ()
    """The steps of a walkthrough that left a variable with another value than was recorded."""
    engine_errors: tuple[str, ...] = ()
    areas: tuple[str, ...] = ()
    distance: float = 0
    """The distance walked, in the game's units."""
    digest: str = ""
    """A hash of the game's last state. Runs that repeat each other share it."""
    signature: str | None = None
    """A hash of the failure. Runs that fail for one cause share it."""
