"""Names what is wrong with a story that cannot be played on, from the evidence of the run."""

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
    screens.going_round,
    screens.covered_thing,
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
    things.no_answer,
)


def diagnose(case: Case) -> Finding:
    """The first explanation that the evidence bears out."""
    for explain in _EXPLANATIONS:
        if finding := explain(case):
            return finding
    cause = "the bot found no way on, which does not prove that there is none"
    return Finding("no way found", cause, doubts.about_the_way_on(case))
