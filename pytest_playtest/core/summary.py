"""What a run comes to."""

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
    """From the launch to the verdict, with the plays of a search. Every report gives this time."""
    passed: bool = False
    category: str | None = None
    assisted: bool = False
    """Whether a model or a person had a hand in it."""
    findings: tuple[str, ...] = ()
    recoveries: tuple[str, ...] = ()
    """Where the goals alone did not lead on, and trying other things did."""
    healed: tuple[str, ...] = ()
    """The steps of a walkthrough that were skipped, repaired, or found under another name."""
    differences: tuple[str, ...] = ()
    """The steps of a walkthrough that left a variable otherwise than in the recording."""
    engine_errors: tuple[str, ...] = ()
    areas: tuple[str, ...] = ()
    distance: float = 0
    """The ground walked, in the game's units."""
    digest: str = ""
    """Of the game's last state. Runs that repeat each other share it."""
    signature: str | None = None
    """Of the failure. Runs that fail for one cause share it."""
