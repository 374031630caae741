"""Plays promoted plans again, for nothing."""

from collections import deque
from collections.abc import Callable, Sequence

from pytest_playtest.assist.learned import Lesson, Step
from pytest_playtest.core.events import Noted
from pytest_playtest.core.log import EventLog
from pytest_playtest.core.observation import Mode, Observation
from pytest_playtest.core.steps import Decision, Situation

RULE = "promoted plan"


def has_a_choice(seen: Observation) -> bool:
    """Whether there is more to do here than to page on or to wait."""
    return seen.mode in (Mode.WORLD, Mode.MENU) or len(seen.options) > 1


class Recall:
    """A plan is played once as soon as its situation comes up, and again if the rules stick there.

    The first try may come too early, so only the second can show that it no longer works.
    """

    def __init__(self, lessons: Sequence[Lesson], log: EventLog) -> None:
        self.dropped: list[Lesson] = []
        self._usable = list(lessons)
        self._log = log
        self._unplayed = list(lessons)
        self._steps: deque[Step] = deque()
        self._on_trial: Lesson | None = None
        self._joined: set[Lesson] = set()
        self._latest: Lesson | None = None
        self._broken_off: set[Lesson] = set()
        self._proven: set[Lesson] = set()

    @property
    def has_plans(self) -> bool:
        """Whether any plan is still in use."""
        return bool(self._usable)

    def before_rules(self, describe: Callable[[], Situation], seen: Observation) -> Decision | None:
        """The next step of the plan under way, or the first of one made for this situation."""
        if self._steps:
            return self._next(describe())
        due = [plan for plan in self._unplayed if _is_here(plan, seen) and plan.steps[0].fits(seen)]
        if not due:
            return None
        situation = describe()
        for lesson in due:
            if lesson.wanted == situation.wanted and _decision(lesson.steps[0], situation):
                return self._play(lesson, 0, situation)
        return None

    def when_stuck(self, situation: Situation) -> Decision | None:
        """A step of any plan for this place, whatever the test that it came from wanted."""
        if decision := self._next(situation):
            return decision
        if not has_a_choice(situation.observation):
            return None
        if self._on_trial:
            self._drop(self._on_trial)
        for lesson in [plan for plan in self._usable if _is_here(plan, situation.observation)]:
            starts = [n for n, step in enumerate(lesson.steps) if _decision(step, situation)]
            if starts and starts[0] == 0:
                self._on_trial = lesson
                return self._play(lesson, 0, situation)
            if starts and lesson not in self._joined:
                # The rules stuck halfway through its conversation, which has to be finished.
                self._joined.add(lesson)
                return self._play(lesson, starts[0], situation)
            if lesson in self._broken_off:
                self._drop(lesson)
        return None

    def saw(self, progress: str) -> None:
        """A plan that has done its job is not to blame for a later stuck point nearby."""
        if self._latest and self._latest.led_to == progress:
            self._proven.add(self._latest)

    def progressed(self) -> None:
        """A plan plays on through progress, since in a fresh run all its lines are new."""
        self._on_trial = None
        self._joined.clear()

    def interrupt(self) -> None:
        """Give up the plan under way, without holding that against it."""
        self._steps.clear()
        self.progressed()

    def _play(self, lesson: Lesson, start: int, situation: Situation) -> Decision | None:
        self._unplayed = [other for other in self._unplayed if other != lesson]
        self._latest = lesson
        self._steps = deque(lesson.steps[start:])
        return self._next(situation)

    def _next(self, situation: Situation) -> Decision | None:
        if self._steps and (decision := _decision(self._steps[0], situation)):
            self._steps.popleft()
            return decision
        if self._steps and self._latest and has_a_choice(situation.observation):
            self._broken_off.add(self._latest)
            self._steps.clear()
        return None

    def _drop(self, lesson: Lesson) -> None:
        self._usable = [other for other in self._usable if other != lesson]
        self._on_trial = None
        if lesson in self._proven:
            return
        self.dropped.append(lesson)
        steps = ", ".join(step.do for step in lesson.steps)
        text = f'The promoted plan for stage "{lesson.stage}" no longer works: {steps}'
        self._log.write(Noted(topic="finding", text=text))


def _is_here(lesson: Lesson, seen: Observation) -> bool:
    return (lesson.stage, lesson.area) == (seen.stage, seen.area)


def _decision(step: Step, situation: Situation) -> Decision | None:
    action = next((action for action in situation.offered if action.id == step.do), None)
    if action is None or not step.fits(situation.observation):
        return None
    return Decision(action=action, rationale="this got an earlier run moving here", rule=RULE)
