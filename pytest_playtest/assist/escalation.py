"""Asks each model in turn while the bot is stuck, and hands back to the rules at any progress."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from pytest_playtest.assist import learned
from pytest_playtest.assist.access import SERVICES, access_to
from pytest_playtest.assist.adviser import Adviser
from pytest_playtest.assist.budget import Budget
from pytest_playtest.assist.gpt import Gpt
from pytest_playtest.assist.jev import Jev
from pytest_playtest.assist.prompt import Prompt
from pytest_playtest.core.background import PULSE_SECONDS
from pytest_playtest.core.decisions import Decision, Situation
from pytest_playtest.core.events import Escalated, Event, Handled, Progressed, Restored, Wanted
from pytest_playtest.core.log import EventLog
from pytest_playtest.core.settings import Helper, Settings

# These limits apply to one stuck point. The counts start again at any progress.
MAX_CALLS: dict[Helper, int] = {"jev": 12, "gpt": 8}
MAX_CALLS_STANDALONE = 60
MAX_ERRORS_IN_A_ROW = 2

BUSY_PAUSE_SECONDS = 1.0
_NO_MONEY = "the budget has too little left for a call"
_ADVISERS: dict[Helper, type[Jev | Gpt]] = {"jev": Jev, "gpt": Gpt}


@dataclass
class _Turn:
    """The calls and actions of one model at one stuck point."""

    adviser: Adviser
    signals: tuple[str, ...]
    calls: int = 0
    errors: int = 0
    usd: float = 0
    reason: str = ""
    planned: deque[str] = field(default_factory=deque)
    taken: list[str] = field(default_factory=list)


class Escalation:
    """The models that one run may ask for help, cheapest first, and the plans that they found."""

    def __init__(self, settings: Settings, log: EventLog, waiting: Callable[[], None]) -> None:
        self._settings = settings
        self._log = log
        self._waiting = waiting
        self._standalone = settings.mode == "jev"
        accesses = [access_to(level, settings) for level in settings.helpers]
        keys, budget = [access.key for access in accesses], Budget(settings)
        self._advisers = [_ADVISERS[each.level](each, keys, budget, log) for each in accesses]
        self._plans: dict[learned.LearnedPlan, bool] = {}
        """The plans that helped, each with whether its progress was firm. See `progressed`."""
        self._unusable: dict[Helper, str] = {}
        """The levels that cannot be used for the rest of the run, each with the reason."""
        self._gave_up: dict[Helper, str] = {}
        """The levels that have given up at this stuck point, each with the reason."""
        self._turn: _Turn | None = None
        self._recorder: learned.PlanRecorder | None = None
        self._progress_text = ""
        log.listen(self._on_event)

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
        """Whether the budget kept a model from being asked at this stuck point."""
        return _NO_MONEY in self._gave_up.values()

    @property
    def status(self) -> str:
        """A phrase for the diagnosis that gives each model's result at this stuck point."""
        if not self._advisers:
            return "Jev and GPT are off"
        return "; ".join(
            f"{service.title}: {self._gave_up[level]}"
            if level in self._gave_up
            else f"{service.title} is {'on' if level in self._settings.helpers else 'off'}"
            for level, service in SERVICES.items()
        )

    def ask(self, situation: Situation) -> Decision | None:
        """Returns a model's next decision, or None when every model has given up."""
        if not self._advisers or not situation.offered:
            return None
        self._recorder = recorder = self._recorder or learned.PlanRecorder(situation)
        if recorder.forget_failure(situation) and self._turn:
            self._turn.planned.clear()
        prompt = Prompt.of(situation)
        for adviser in self._advisers:
            if adviser.level in self._gave_up:
                continue
            self._turn = self._turn or _Turn(adviser, situation.signals)
            advised = self._consult(self._turn, prompt)
            if isinstance(advised, Decision):
                recorder.add(situation.observation, advised)
                return advised
            self._gave_up[adviser.level] = advised
            self._end_turn(advised, helped=False)
        self._recorder = None
        return None

    def progressed(self, *, firm: bool = True) -> None:
        """Ends the stuck point after progress, and keeps the plan that led to it.

        Progress that is not `firm`, such as a new line of dialogue, may turn out to lead nowhere.
        """
        recorder, progress_text, self._progress_text = self._recorder, self._progress_text, ""
        helped = bool(self._turn and self._turn.taken)
        self._start_over("progress" if helped else "no longer needed", helped)
        if helped and recorder and not self._standalone and (plan := recorder.plan(progress_text)):
            self._keep(plan, firm)

    def close(self) -> None:
        """Logs any unfinished turn, and promotes the run's plans if the settings ask for that."""
        self._end_turn("the run ended first", helped=False)
        for adviser in self._advisers:
            adviser.close()
        plans, self._plans = list(self._plans), {}
        if self._settings.promote and self._settings.learned and plans:
            learned.promote(self._settings.learned, plans)

    def _keep(self, plan: learned.LearnedPlan, firm: bool) -> None:
        """Saves a plan. It replaces any that began the same way and made no firm progress."""
        self._plans = {
            earlier: was_firm
            for earlier, was_firm in self._plans.items()
            if was_firm or earlier.opening != plan.opening
        } | {plan: firm}
        learned.save(self._log.folder / learned.PLANS_FILE, list(self._plans))

    def _consult(self, turn: _Turn, prompt: Prompt) -> Decision | str:
        """Returns the model's next decision, or the reason why it has none."""
        adviser, top = turn.adviser, self._advisers[-1]
        has_a_level_above = top is not adviser and top.level not in self._gave_up
        is_playing = self._standalone and adviser.level == "jev"
        max_calls = MAX_CALLS_STANDALONE if is_playing else MAX_CALLS[adviser.level]
        while not (turn.planned and turn.planned[0] in prompt.actions):
            turn.planned.clear()
            if turn.calls >= max_calls:
                return f"no progress in {turn.calls} calls"
            advice = adviser.ask(prompt, self._waiting)
            if advice is None:
                return _NO_MONEY
            turn.calls += 1
            turn.usd += advice.usd
            turn.errors = turn.errors + 1 if advice.error else 0
            if advice.error and advice.is_final:
                self._unusable[adviser.level] = advice.error
            if advice.error and (advice.is_final or turn.errors >= MAX_ERRORS_IN_A_ROW):
                return advice.error
            if advice.unsure and has_a_level_above and not is_playing:
                return "unsure"
            if advice.busy:
                self._pause()
            turn.planned.extend(advice.steps)
            turn.reason = advice.reason
        action = prompt.actions[turn.planned.popleft()]
        turn.taken.append(action.id)
        return Decision(action=action, rationale=turn.reason, level=adviser.level)

    def _pause(self) -> None:
        for _ in range(round(BUSY_PAUSE_SECONDS / PULSE_SECONDS)):
            self._waiting()
            time.sleep(PULSE_SECONDS)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, Progressed):
            self._progress_text = self._progress_text or event.what
        elif isinstance(event, Handled | Wanted | Restored):
            # A model gets no credit for progress that a person, or the next `reach`, makes.
            result = "a person took over" if isinstance(event, Handled) else "no longer needed"
            self._start_over(result, helped=False)

    def _start_over(self, result: str, helped: bool) -> None:
        self._end_turn(result, helped)
        self._gave_up = dict(self._unusable)
        self._recorder = None

    def _end_turn(self, result: str, helped: bool) -> None:
        if self._turn is None:
            return
        turn, level, self._turn = self._turn, self._turn.adviser.level, None
        # In the standalone mode, Jev makes every decision, so that is not an escalation.
        if self._standalone and level == "jev" and level not in self._gave_up:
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
