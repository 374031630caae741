"""Climbs the ladder at a stuck point, and comes down again at the first progress."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from pytest_playtest.assist import learned
from pytest_playtest.assist.access import SERVICES, access_to
from pytest_playtest.assist.adviser import Adviser
from pytest_playtest.assist.briefing import Briefing
from pytest_playtest.assist.budget import Budget
from pytest_playtest.assist.gpt import Gpt
from pytest_playtest.assist.jev import Jev
from pytest_playtest.core.background import PULSE_SECONDS
from pytest_playtest.core.events import Escalated, Event, Handled, Progressed, Restored, Wanted
from pytest_playtest.core.log import EventLog
from pytest_playtest.core.settings import Helper, Settings
from pytest_playtest.core.steps import Decision, Situation

# All of these count from one progress to the next.
MAX_CALLS: dict[Helper, int] = {"jev": 12, "gpt": 8}
MAX_CALLS_STANDALONE = 60
MAX_ERRORS_IN_A_ROW = 2

BUSY_PAUSE_SECONDS = 1.0
_NO_MONEY = "the budget has too little left for a call"
_ADVISERS: dict[Helper, type[Jev | Gpt]] = {"jev": Jev, "gpt": Gpt}


@dataclass
class _Turn:
    """One level's part in one stuck point."""

    adviser: Adviser
    signals: tuple[str, ...]
    calls: int = 0
    errors: int = 0
    usd: float = 0
    reason: str = ""
    ahead: deque[str] = field(default_factory=deque)
    taken: list[str] = field(default_factory=list)


class Ladder:
    """The bot's help, for one run."""

    def __init__(self, settings: Settings, log: EventLog, waiting: Callable[[], None]) -> None:
        self._settings = settings
        self._log = log
        self._waiting = waiting
        self._standalone = settings.mode == "jev"
        accesses = [access_to(level, settings) for level in settings.helpers]
        keys, budget = [access.key for access in accesses], Budget(settings)
        self._advisers = [_ADVISERS[each.level](each, keys, budget, log) for each in accesses]
        self._lessons: dict[learned.Lesson, bool] = {}
        """The plans that helped, and whether the progress was firm."""
        self._lost: dict[Helper, str] = {}
        """The levels that are no use for the rest of the run, and why."""
        self._tried: dict[Helper, str] = {}
        """The levels that are done with this stuck point, and why."""
        self._turn: _Turn | None = None
        self._trail: learned.Trail | None = None
        self._news = ""
        log.listen(self._notice)

    @property
    def has_help(self) -> bool:
        """Whether there is any model to ask."""
        return bool(self._advisers)

    @property
    def is_in_a_turn(self) -> bool:
        """Whether a model is at work on this stuck point."""
        return self._turn is not None

    @property
    def out_of_money(self) -> bool:
        """Whether a level went unasked at this stuck point for want of money."""
        return _NO_MONEY in self._tried.values()

    @property
    def status(self) -> str:
        """How each level fared at this stuck point, for the diagnosis."""
        if not self._advisers:
            return "Jev and GPT are off"
        return "; ".join(
            f"{service.title}: {self._tried[level]}"
            if level in self._tried
            else f"{service.title} is {'on' if level in self._settings.helpers else 'off'}"
            for level, service in SERVICES.items()
        )

    def ask(self, situation: Situation) -> Decision | None:
        """What to do while the rules are stuck, or None when there is nothing more to try."""
        if not self._advisers or not situation.offered:
            return None
        self._trail = trail = self._trail or learned.Trail(situation)
        if trail.forget_failure(situation) and self._turn:
            self._turn.ahead.clear()
        briefing = Briefing.of(situation)
        for adviser in self._advisers:
            if adviser.level in self._tried:
                continue
            self._turn = self._turn or _Turn(adviser, situation.signals)
            advised = self._consult(self._turn, briefing)
            if isinstance(advised, Decision):
                trail.add(situation.observation, advised)
                return advised
            self._tried[adviser.level] = advised
            self._end_turn(advised, helped=False)
        self._trail = None
        return None

    def progressed(self, *, firm: bool = True) -> None:
        """There is a new best: keep what led to it, and hand back to the rules.

        One that is not `firm`, such as a new line, may turn out to have led nowhere.
        """
        trail, news, self._news = self._trail, self._news, ""
        helped = bool(self._turn and self._turn.taken)
        self._start_over("progress" if helped else "no longer needed", helped)
        if helped and trail and not self._standalone and (lesson := trail.lesson(news)):
            self._keep(lesson, firm)

    def close(self) -> None:
        """Log what was under way, and promote the run's plans if that was asked for."""
        self._end_turn("the run ended first", helped=False)
        for adviser in self._advisers:
            adviser.close()
        lessons, self._lessons = list(self._lessons), {}
        if self._settings.promote and self._settings.learned and lessons:
            learned.promote(self._settings.learned, lessons)

    def _keep(self, lesson: learned.Lesson, firm: bool) -> None:
        """Starting over in the same way shows that an earlier, lesser gain led nowhere."""
        self._lessons = {
            earlier: was_firm
            for earlier, was_firm in self._lessons.items()
            if was_firm or earlier.opening != lesson.opening
        } | {lesson: firm}
        learned.save(self._log.folder / learned.PLANS_FILE, list(self._lessons))

    def _consult(self, turn: _Turn, briefing: Briefing) -> Decision | str:
        """The level's next step, or why it has none."""
        adviser, top = turn.adviser, self._advisers[-1]
        has_a_level_above = top is not adviser and top.level not in self._tried
        is_playing = self._standalone and adviser.level == "jev"
        max_calls = MAX_CALLS_STANDALONE if is_playing else MAX_CALLS[adviser.level]
        while not (turn.ahead and turn.ahead[0] in briefing.actions):
            turn.ahead.clear()
            if turn.calls >= max_calls:
                return f"no progress in {turn.calls} calls"
            advice = adviser.ask(briefing, self._waiting)
            if advice is None:
                return _NO_MONEY
            turn.calls += 1
            turn.usd += advice.usd
            turn.errors = turn.errors + 1 if advice.error else 0
            if advice.error and advice.is_final:
                self._lost[adviser.level] = advice.error
            if advice.error and (advice.is_final or turn.errors >= MAX_ERRORS_IN_A_ROW):
                return advice.error
            if advice.unsure and has_a_level_above and not is_playing:
                return "unsure"
            if advice.busy:
                self._pause()
            turn.ahead.extend(advice.steps)
            turn.reason = advice.reason
        action = briefing.actions[turn.ahead.popleft()]
        turn.taken.append(action.id)
        return Decision(action=action, rationale=turn.reason, level=adviser.level)

    def _pause(self) -> None:
        for _ in range(round(BUSY_PAUSE_SECONDS / PULSE_SECONDS)):
            self._waiting()
            time.sleep(PULSE_SECONDS)

    def _notice(self, event: Event) -> None:
        if isinstance(event, Progressed):
            self._news = self._news or event.what
        elif isinstance(event, Handled | Wanted | Restored):
            # No level gets the credit for what a person, or the next `reach`, goes on to do.
            result = "a person took over" if isinstance(event, Handled) else "no longer needed"
            self._start_over(result, helped=False)

    def _start_over(self, result: str, helped: bool) -> None:
        self._end_turn(result, helped)
        self._tried = dict(self._lost)
        self._trail = None

    def _end_turn(self, result: str, helped: bool) -> None:
        if self._turn is None:
            return
        turn, level, self._turn = self._turn, self._turn.adviser.level, None
        # In the standalone mode, Jev's ordinary play is no escalation.
        if self._standalone and level == "jev" and level not in self._tried:
            return
        self._log.write(
            Escalated(
                level=level,
                signals=turn.signals,
                plan=tuple(turn.taken),
                usd=round(turn.usd, 9),
                result=result,
                helped=helped,
            )
        )
