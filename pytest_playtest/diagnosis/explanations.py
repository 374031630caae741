"""Picks the diagnosis of a stuck bot, by trying each possible explanation in a fixed order."""

from collections.abc import Callable

from pytest_playtest.diagnosis import doubts, ends, screens, things, ways
from pytest_playtest.diagnosis.case import Case, Finding

_EXPLANATIONS: tuple[Callable[[Case], Finding | None], ...] = (
    lambda case: screens.unmet_choice(case.now, case.memory),
    ends.story_over,
    ways.fell_off,
    ways.bad_placement,
    ways.sent_straight_back,
    screens.repeating_lines,
    screens.going_in_circles,
    screens.covered_object,
    screens.endless_animation,
    screens.unusable_interface,
    screens.left_paused,
    screens.control_not_returned,
    ends.vanished,
    screens.absent_button,
    screens.endless_wait,
    ways.wrong_destination,
    things.unobtainable,
    ways.no_route,
    things.no_response,
)


def diagnose(case: Case) -> Finding:
    """Returns the first explanation that the evidence supports."""
    for explain in _EXPLANATIONS:
        if fault := explain(case):
            return fault
    cause = "the bot found no way to continue, which does not prove that there is none"
    return Finding("no way found", cause, doubts.most_likely(case))
