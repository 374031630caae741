"""What the TEST window is told, and what it asks for."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field, ValidationError

from pytest_playtest.assist.access import SERVICES, access_to
from pytest_playtest.core import environment
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.failure import Stop
from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.settings import MAX_BUDGET_USD, Settings
from pytest_playtest.core.steps import Level
from pytest_playtest.core.text import counted, one_line
from pytest_playtest.dev.history import Progress, last_tests
from pytest_playtest.engine.project.project import Project

_ENDINGS: dict[str, str] = {
    Stop.USER_STOP: "was ended by hand",
    Stop.STORY_COMPLETED: "completed the story",
    Stop.DURATION: "ran for its duration",
    Stop.BUDGET: "used up its budget",
    Stop.BLOCKED: "got stuck",
    Stop.SCRIPT_ERROR: "met a script error",
    Stop.HANG: "hung",
    Stop.CRASH: "crashed",
    Stop.GAME_QUIT: "ended when the game quit",
}


class Request(Frozen):
    """The window's Start, Continue or Record."""

    resume: bool = False
    record: bool = False
    levels: tuple[Level, ...] = Field(min_length=1)
    budget: float = Field(ge=0, le=MAX_BUDGET_USD)
    duration: float | None = Field(gt=0)
    language: str
    pace: Literal["fast", "real"]

    @classmethod
    def read(cls, file: Path) -> "Request":
        """From the file that the window wrote."""
        try:
            return cls.model_validate_json(file.read_bytes())
        except (OSError, ValidationError):
            raise SetupError(f"The TEST window's request {file} is damaged. Start again.") from None

    @classmethod
    def usual(cls, settings: Settings) -> "Request":
        """What the options and pytest's settings say. A person watches at real speed."""
        given = settings.model_fields_set
        rules: tuple[Level, ...] = ("deterministic",) if settings.mode == "robot" else ()
        return cls(
            levels=(*rules, *settings.helpers),
            budget=settings.budget,
            duration=settings.duration if "duration" in given else None,
            language=settings.language,
            pace=settings.pace if "pace" in given else "real",
        )

    def applied_to(self, settings: Settings) -> Settings:
        """The settings of the test."""
        changes = self.model_dump(include={"budget", "language", "pace"}) | {
            "mode": "robot" if "deterministic" in self.levels else "jev",
            "assist": tuple(level for level in SERVICES if level in self.levels),
            "duration": self.duration or Settings.model_fields["duration"].default,
            "display": "window",
            "start_at": "",
            "blind_replay": False,
        }
        return settings.model_copy(update=changes)


def make_offer(settings: Settings, chosen: Request, notice: str = "") -> dict[str, Any]:
    """All that the window shows. It says why a level cannot be had, and never holds a key."""
    lacks = {}
    for level, service in SERVICES.items():
        try:
            access_to(level, settings)
        except SetupError as error:
            unset = not environment.read(service.key_variable, settings.root)
            no_key = f"No key: set {service.key_variable} in the environment or in .env."
            lacks[level] = no_key if unset else str(error)
    return chosen.model_dump(mode="json") | {
        "game": one_line(Project.open(settings.game).name),
        "lacks": lacks,
        "most_budget": MAX_BUDGET_USD,
        "last": _last_test(settings),
        "notice": notice,
    }


def _last_test(settings: Settings) -> dict[str, Any]:
    last, saved = last_tests(settings)
    if last is None:
        title, detail = "No test yet", "After one, Continue goes on from where it stopped."
        return {"title": title, "detail": detail, "percent": -1, "can_continue": False}
    detail = f"The last test {_ENDINGS.get(last.stop, 'could not run')}"
    if last.percent != 100 and (saved is None or saved.progress != last):
        detail += ", and left no save"
    if saved and saved.progress != last:
        detail += f". Continue goes on from {_place(saved.progress)}"
    figures = [] if last.percent is None else [f"{last.percent}%"]
    figures += [f"Chapter {last.chapter}" if last.chapter.isdigit() else last.chapter]
    figures += [last.stage, counted(last.actions, "action")]
    return {
        "title": one_line("  \u00b7  ".join(filter(None, figures))),
        "detail": one_line(f"{detail}."),
        "percent": -1 if last.percent is None else last.percent,
        "can_continue": saved is not None,
    }


def _place(progress: Progress) -> str:
    return f'"{progress.stage}"' if progress.percent is None else f"{progress.percent}%"
