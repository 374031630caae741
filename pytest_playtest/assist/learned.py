"""A model's plans that got a run moving, and the files that keep them."""

import json
from collections.abc import Collection, Sequence
from pathlib import Path

from filelock import FileLock
from pydantic import ConfigDict, Field, ValidationError

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.observation import Mode, Observation, has_a_choice, prompt_of
from pytest_playtest.core.steps import Action, Attempt, Decision, Situation
from pytest_playtest.core.user_files import edit_file, line_ending
from pytest_playtest.engine.cache import cache_folder, short_hash

FORMAT = 1
PLANS_FILE = "plans.json"
"""In a run's folder. It has the format of the promoted file."""
_LOCK_SECONDS = 30


class _Edited(Frozen):
    """A part of the file. People edit it, so a misspelt key is an error."""

    model_config = ConfigDict(extra="forbid")


class Step(_Edited):
    """An action's id, with the screen on which to take it."""

    mode: Mode = Mode.WORLD
    at: str = ""
    """The dialogue line or the menu's name."""
    do: str

    @classmethod
    def of(cls, seen: Observation, action: Action) -> "Step":
        """The step that takes this action on this screen."""
        return cls(mode=seen.mode, at=prompt_of(seen), do=action.id)


class Lesson(_Edited):
    """The steps that led from a stuck point to progress."""

    wanted: str
    stage: str
    area: str = ""
    steps: tuple[Step, ...] = Field(min_length=1)
    led_to: str = ""
    """The progress, as the log words it."""

    @property
    def opening(self) -> tuple[str, str, Step]:
        """Where and how it begins."""
        return self.stage, self.area, self.steps[0]


class _File(Frozen):
    model_config = ConfigDict(extra="allow")  # Such as a comment, which must outlast a promotion.

    format: int
    plans: tuple[Lesson, ...]


def _without_wrong_tries(steps: Sequence[Step]) -> tuple[Step, ...]:
    """Leave out each conversation that the last one went through again with other answers."""
    visits: list[list[Step]] = []
    for step in steps:
        if step.mode is Mode.WORLD or not visits:
            visits.append([])
        visits[-1].append(step)
    answers = {step.at: step.do for step in visits[-1] if step.mode is Mode.DIALOGUE}

    def was_wrong(visit: list[Step]) -> bool:
        asked = [step for step in visit if step.mode is not Mode.WORLD]
        is_same_talk = all(step.at in answers for step in asked)
        return is_same_talk and any(answers[step.at] != step.do for step in asked)

    kept = [visit for visit in visits[:-1] if not was_wrong(visit)]
    return tuple(step for visit in (*kept, visits[-1]) for step in visit)


def load(path: Path | None) -> tuple[Lesson, ...]:
    """The plans in a file. There are none if it is empty or does not exist."""
    return _read(path).plans if path else ()


def _read(path: Path) -> _File:
    try:
        data = path.read_bytes() if path.exists() else b""
        content = json.loads(data) if data.strip() else {"format": FORMAT, "plans": []}
        version = content.get("format") if isinstance(content, dict) else None
        if isinstance(version, int) and version > FORMAT:
            raise SetupError(
                f"{path} has plans in format {version}, and this release reads format "
                f"{FORMAT}. Upgrade pytest-playtest, or delete the file."
            )
        return _File.model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
        problem = f"{'.'.join(map(str, first['loc'])) or 'the top level'}: {first['msg']}"
    except (OSError, ValueError) as error:
        problem = str(error)
    raise SetupError(f"Cannot read the plans in {path} ({problem}). Mend the file, or delete it.")


def save(path: Path, lessons: Sequence[Lesson]) -> None:
    """Put these plans in a file, in place of those that it has."""
    content = _read(path).but(plans=tuple(dict.fromkeys(lessons)))
    text = content.model_dump_json(indent=2, exclude_defaults=True) + "\n"
    edit_file(path, lambda old: text.replace("\n", line_ending(old)))


def promote(path: Path, lessons: Sequence[Lesson], dropped: Collection[Lesson] = ()) -> None:
    """Add plans to the user's file and take out dropped ones, while other workers do the same."""
    # The lock is kept out of the user's repository.
    lock = cache_folder() / "plans" / f"{short_hash(str(path.resolve()))}.lock"
    try:
        lock.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(lock, timeout=_LOCK_SECONDS):
            before = load(path)
            plans = [*(old for old in before if old not in dropped), *lessons]
            if set(plans) != set(before):
                # Workers finish in any order, and the file should not show it.
                save(path, sorted(plans, key=lambda plan: (plan.stage, plan.area, plan.wanted)))
    except OSError as error:
        raise SetupError(f"Cannot lock {lock} ({error}). Check that it can be written.") from None


class Trail:
    """The choices that led up to now."""

    def __init__(self, situation: Situation) -> None:
        self._wanted = situation.wanted
        self._taken: list[tuple[Observation, Decision]] = []
        if situation.observation.mode is Mode.WORLD:
            return
        # The answers that the rules gave earlier in this conversation count towards its result.
        for attempt in reversed(situation.recent):
            if attempt.before.stage != situation.observation.stage:
                break
            if not (attempt.outcome.result.failed or _only_passed_the_time(attempt)):
                self._taken.insert(0, (attempt.before, attempt.decision))
            if attempt.before.mode is Mode.WORLD:
                break

    def add(self, seen: Observation, decision: Decision) -> None:
        """Note a decision that is about to be carried out."""
        self._taken.append((seen, decision))

    def forget_failure(self, situation: Situation) -> bool:
        """Take the latest decision off again if it came to nothing, and say whether it did."""
        if not self._taken:
            return False
        seen, decision = self._taken[-1]
        for attempt in reversed(situation.recent):
            if (attempt.before.frame, attempt.action) == (seen.frame, decision.action):
                if attempt.outcome.result.failed:
                    self._taken.pop()
                return attempt.outcome.result.failed
        return False

    def lesson(self, led_to: str) -> Lesson | None:
        """The trail as a plan, less the paging that the rules do anyway."""
        taken = [
            (seen, decision.action)
            for seen, decision in self._taken
            if has_a_choice(seen) or decision.action.skill not in ("advance", "wait", "choose")
        ]
        if not taken:
            return None
        steps = _without_wrong_tries([Step.of(seen, action) for seen, action in taken])
        start = taken[0][0]
        return Lesson(
            wanted=self._wanted, stage=start.stage, area=start.area, steps=steps, led_to=led_to
        )


def _only_passed_the_time(attempt: Attempt) -> bool:
    """At a question nothing but its replies is on offer, so no plan could do the same."""
    is_idle = attempt.action.skill in ("advance", "probe", "survey", "wait")
    return is_idle and attempt.before.mode is not Mode.WORLD
