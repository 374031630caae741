"""What is wrong with a choice that the test asked for, or with loading its save."""

from pytest_playtest.agent.memory.memory import TRIES, Memory
from pytest_playtest.core.observation import Mode, Observation, Sense
from pytest_playtest.core.steps import Result
from pytest_playtest.core.text import counted
from pytest_playtest.diagnosis.case import quote
from pytest_playtest.diagnosis.doubts import Doubt
from pytest_playtest.diagnosis.finding import Finding

_MAY_BE_NO_SAVE = Doubt(
    "the files in the profile may be no save that this game knows",
    "put a save there; or, to start a new game beside them, name that button in `choices`",
)
_MAY_BE_IDLE = Doubt(
    "the button may have nothing to do here, as when it is selected already",
    "take it out of `choices`, or add the button that leads on",
)


def unmet_choice(now: Observation, memory: Memory) -> Finding | None:
    """What was asked for cannot be had, and the bot must take nothing in its place."""
    loading = memory.loading
    has_no_way = loading.is_a_title(now) and not (loading.presses or loading.button(now))
    if loading.is_due and (has_no_way or len(loading.presses) >= TRIES):
        doubt = None if loading.is_asked and loading.presses else _MAY_BE_NO_SAVE
        return Finding("save does not load", why_not_loaded(now, memory), doubt)
    due = memory.choices.due(now)
    presses = memory.choices.presses_in_vain(now, due) if due else []
    if due is None or len(presses) < TRIES:
        return None
    outcome = presses[-1].outcome
    cause = f"the test chooses {quote(due.label)} ({due.id}), which was pressed "
    cause += f"{counted(len(presses), 'time')}: {outcome.detail or outcome.result}"
    is_shown = outcome.found.unwired or outcome.found.taken_by
    is_a_reply = now.mode is Mode.DIALOGUE and outcome.result is Result.NO_EFFECT
    return Finding(
        "interface cannot be used", cause, None if is_shown or is_a_reply else _MAY_BE_IDLE
    )


def why_not_loaded(now: Observation, memory: Memory) -> str:
    """What became of Continue, for a run that has not got past the title screen."""
    if presses := memory.loading.presses:
        first = presses[0]
        what = first.outcome.detail if first.outcome.result.failed else "the game did not begin"
        said = "".join(f" ({quote(text)})" for text in first.effect.said[:1])
        times = sum(it.action.label == first.action.label for it in presses)
        return f"{quote(first.action.label)} was pressed {counted(times, 'time')}: {what}{said}"
    for option in now.options:
        if option.sense is Sense.RESUME and option.disabled:
            return f"{quote(option.label)} is disabled"
    return "the bot found no Continue or Load"
