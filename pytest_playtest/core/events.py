"""The lines of eventos.jsonl. A run's summary and reports are computed from them alone."""

from typing import Any, Literal

from pytest_playtest.core.coverage import Coverage, ScriptLine
from pytest_playtest.core.decisions import Action, Level, Purpose
from pytest_playtest.core.failure import Diagnosis, ScriptError
from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.observation import Observation, Position
from pytest_playtest.core.skills import Guidance

FORMAT = 1

Topic = Literal[
    "warning", "finding", "stand_in", "inferred", "checkpoint", "replay", "recovery", "healed",
    "walkthrough", "network", "secret", "difference", "export",
]  # fmt: skip


class Event(Frozen):
    """One line of the log, which fills in `elapsed` (game seconds since launch) and `frame`."""

    kind: str
    elapsed: float = 0
    frame: int = 0


class Started(Event):
    """The run began. This is the log's first line."""

    kind: Literal["start"] = "start"
    format: int = FORMAT
    run_id: str
    name: str
    """The test's node id, or the command."""
    started: str
    """The time of the start, in ISO 8601 and UTC."""
    version: str
    seed: int
    mode: str
    budget_usd: float
    settings: dict[str, Any] = {}


class Launched(Event):
    """The game is running."""

    kind: Literal["launch"] = "launch"
    game: str
    folder: str
    fingerprint: str
    godot: str
    display: str
    why_no_pictures: str | None = None
    stages: tuple[str, ...] = ()
    endings: tuple[str, ...] = ()


class Wanted(Event):
    """The test asked for a stage, a condition, a period of exploring or one step."""

    kind: Literal["want"] = "want"
    wanted: str


class StepFacts(Frozen):
    """The state of the game after a step, and what the step changed. Unknown fields are empty."""

    seconds: float = 0
    area: str = ""
    position: Position = ()
    paused: bool = False
    said: tuple[str, ...] = ()
    """The words that came on screen during the step."""
    screen: tuple[str, ...] = ()
    """The words and buttons that were on screen at the step's end."""
    labels: tuple[str, ...] = ()
    """The labels and buttons that appeared, vanished or changed text, each as "scene:path"."""
    values: dict[str, Any] = {}
    """The variables that the step changed, as they were afterwards."""
    before: dict[str, Any] = {}


class StepBegan(Event):
    """A step of a walkthrough or a test began. The decisions until its end belong to it."""

    kind: Literal["step"] = "step"
    title: str
    place: str
    """The step's file and line."""
    recorded: StepFacts | None = None
    """The step's result when it was recorded."""


class StepEnded(Event):
    """The latest step ended."""

    kind: Literal["step_end"] = "step_end"
    passed: bool


class LastPassed(Event):
    """How the step that failed went in the last passing run of the same test."""

    kind: Literal["last_passed"] = "last_passed"
    run_id: str
    facts: StepFacts
    file: str = ""
    """A copy of that run's first screenshot from the step's end on."""
    steps_later: int = 0
    """How many more steps had been taken by the time of that screenshot."""


class Observed(Event):
    """The bot observed the game. `things` has only the objects that are new since the last time."""

    kind: Literal["observation"] = "observation"
    observation: Observation


class Decided(Event):
    """An action was chosen."""

    kind: Literal["decision"] = "decision"
    choice: str
    level: Level
    rationale: str
    rule: str = ""
    details: Action | None = None
    purpose: Purpose = Purpose.ASKED
    keys: tuple[str, ...] = ()
    """The keys that the skill may press, in order. The outcome's evidence has those it pressed."""
    alternatives: tuple[str, ...] = ()
    """The ids of the other actions that were open."""


class Guided(Event):
    """The beliefs about the game that the hooks are given have changed."""

    kind: Literal["guidance"] = "guidance"
    guidance: Guidance


class Restored(Event):
    """The game was started afresh and played to an earlier step. Time goes on from there."""

    kind: Literal["restore"] = "restore"
    steps: int
    state_key: str


class Acted(Event):
    """An action ended."""

    kind: Literal["outcome"] = "outcome"
    action: str
    result: str
    seconds: float = 0
    detail: str = ""
    changes: dict[str, tuple[Any, Any]] = {}
    said: tuple[str, ...] = ()
    evidence: dict[str, Any] = {}
    slowest_frame_wall_ms: float = 0


class Progressed(Event):
    """The run reached a stage, area, line or count that it had not reached before."""

    kind: Literal["progress"] = "progress"
    what: str


class StageEntered(Event):
    """The stage changed."""

    kind: Literal["stage"] = "stage"
    stage: str
    chapter: str = ""


class Walked(Event):
    """Samples of the route, two a game second, each (elapsed, x, y) as on a map or a 2D screen."""

    kind: Literal["route"] = "route"
    area: str
    points: tuple[tuple[float, float, float], ...]


class Pictured(Event):
    """A screenshot was saved in the run folder."""

    kind: Literal["screenshot"] = "screenshot"
    file: str
    why: str
    """One of "stage", "stuck", "end" and "step", or else the name that a check gives it."""
    moment: int | None = None
    """The frame that a step's picture shows. Only a replay fills in this and the fields below."""
    click: tuple[tuple[float, float], ...] = ()
    """Where the step's click went down and came up, as shares of the picture's size."""
    path: tuple[tuple[float, float], ...] = ()
    screen: tuple[str, ...] = ()
    said: tuple[str, ...] = ()
    """The words shown since the previous step's picture. `changes` covers the same period."""
    changes: dict[str, tuple[Any, Any]] = {}


class Stuck(Event):
    """The rules noticed a lack of progress. A map shows the first and last axis of `position`."""

    kind: Literal["stuck"] = "stuck"
    signal: str
    reason: str
    stage: str = ""
    area: str = ""
    position: Position | None = None


class Errored(Event):
    """A script error, logged once however often it repeats."""

    kind: Literal["script_error"] = "script_error"
    error: ScriptError
    allowed: bool = False


class Noted(Event):
    """A remark that does not fail the run. Its topic says what kind it is.

    `warning` comes from the engine, and `finding` is playtest's own about the game. `stand_in` was
    done in the engine's place, and `inferred` was worked out about the game. `recovery` is where
    following the goals made no progress. `healed` is a walkthrough step that was skipped, repaired
    or found its target under another name, and `difference` a variable that differs from the
    recording. `network` is a refused request, and `secret` names the variable that filled a secret
    field. `export` is a line of the game that gets another answer in an export than in the project.
    """

    kind: Literal["note"] = "note"
    topic: Topic
    text: str
    is_error: bool = False
    """For a warning: whether the engine called it an error, and no pattern allows it."""


class Called(Event):
    """One request to a model, failed or not."""

    kind: Literal["api_call"] = "api_call"
    level: Level
    model: str
    usd: float
    error: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None


class Escalated(Event):
    """An escalation level was tried where the bot was stuck, with this result."""

    kind: Literal["escalation"] = "escalation"
    level: Level
    signals: tuple[str, ...]
    plan: tuple[str, ...]
    usd: float
    result: str
    helped: bool


class Handled(Event):
    """A person had the controls from `since` until now."""

    kind: Literal["manual"] = "manual"
    since: float
    changes: dict[str, tuple[Any, Any]] = {}


class LineShown(Event):
    """A dialogue addon gave the game a line, or offered a reply."""

    kind: Literal["line_shown"] = "line_shown"
    id: str


class LinesListed(Event):
    """The lines of one dialogue script, as its addon parses it."""

    kind: Literal["lines_listed"] = "lines_listed"
    lines: tuple[ScriptLine, ...]


class Covered(Event):
    """A search of the story's branches has ended."""

    kind: Literal["cover"] = "cover"
    coverage: Coverage
    shown: tuple[str, ...] = ()
    """The id of each line of a dialogue script that was shown during the search."""


class Ended(Event):
    """The run ended. This is the log's last line."""

    kind: Literal["end"] = "end"
    stop: str
    passed: bool
    gameplay_seconds: float
    wall_seconds: float
    diagnosis: Diagnosis | None = None


KINDS: dict[str, type[Event]] = {
    kind.model_fields["kind"].default: kind for kind in Event.__subclasses__()
}
