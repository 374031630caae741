"""Loads promoted plans: short walkthroughs, by a person or a model, for where the bot is stuck."""

from dataclasses import dataclass
from pathlib import Path

from pytest_playtest.assist import learned
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.observation import Mode
from pytest_playtest.core.settings import Settings
from pytest_playtest.model.steps import Step, StuckPoint, Target, Verb, Walkthrough
from pytest_playtest.walkthroughs import files


@dataclass(frozen=True, eq=False)
class Plan:
    """A promoted plan: a short walkthrough, its file, and the stuck point that it is for."""

    file: Path
    walkthrough: Walkthrough
    stuck_at: StuckPoint
    lesson: learned.LearnedPlan | None = None
    """The plan's entry in the file of learned plans, if a model made it."""

    @property
    def name(self) -> str:
        """The plan's name in messages."""
        which = f'for stage "{self.stuck_at.stage}"' if self.lesson else f"in {self.file.name}"
        return f"promoted plan {which}"


def folder_of_plans(plans: Path) -> Path:
    """Returns the folder of people's plans, which is named after the file of learned plans."""
    return plans.with_name(plans.stem if plans.suffix else f"{plans.name}.d")


def plan_files(settings: Settings) -> list[Path]:
    """Returns the walkthroughs in the folder of plans."""
    folder = folder_of_plans(settings.learned) if settings.learned else None
    return sorted(folder.glob(f"*{files.SUFFIX}")) if folder else []


def load_plans(settings: Settings) -> list[Plan]:
    """Returns all plans that a run with these settings may follow."""
    plans = [_of_a_file(file) for file in plan_files(settings)]
    if settings.learned and settings.mode != "jev":
        plans += [_of_a_lesson(it, settings.learned) for it in learned.load(settings.learned)]
    return plans


def _of_a_file(file: Path) -> Plan:
    walkthrough = files.load(file)
    if walkthrough.stuck_at is None:
        raise SetupError(f'{file} needs a line such as "stuck at STAGE in SCENE". Add one.')
    return Plan(file, walkthrough, walkthrough.stuck_at)


def _of_a_lesson(lesson: learned.LearnedPlan, file: Path) -> Plan:
    point = StuckPoint(stage=lesson.stage, place=lesson.area, is_an_area=True, wanted=lesson.wanted)
    walkthrough = Walkthrough(steps=tuple(map(_as_a_step, lesson.steps)), stuck_at=point)
    return Plan(file, walkthrough, point, lesson)


def _as_a_step(step: learned.PlanStep) -> Step:
    prompt = step.at if step.mode in (Mode.DIALOGUE, Mode.MENU) else None
    skill, _, label = step.do.partition(":")
    if skill == "choose" and label and prompt is not None:
        return Step(verb=Verb.CHOOSE, target=Target(name=label), screen=step.mode, prompt=prompt)
    return Step(verb=Verb.DO, text=step.do, screen=step.mode, prompt=prompt)
