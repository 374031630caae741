"""What is wrong on the screen: a button, a choice of the test's, a dialogue, a pause or a wait."""

import difflib
from itertools import takewhile

from pytest_playtest.agent.beliefs.buttons import find
from pytest_playtest.agent.memory.memory import TRIES, Memory
from pytest_playtest.core.observation import Mode, Observation, Sense
from pytest_playtest.core.skills import WORLD_SKILLS
from pytest_playtest.core.steps import Attempt, Purpose, Result
from pytest_playtest.core.text import clock, counted
from pytest_playtest.diagnosis import doubts
from pytest_playtest.diagnosis.case import (
    Case,
    Doubt,
    Finding,
    last_interaction,
    on_screen,
    quote,
    timed,
)

_MAY_BE_NO_SAVE = Doubt(
    "the files in the profile may be no save that this game knows",
    "put a save there; or, to start a new game beside them, name that button in `choices`",
)
_MAY_BE_IDLE = Doubt(
    "the button may have nothing to do here, as when it is selected already",
    "take it out of `choices`, or add the button that leads on",
)
_UNUSABLE = "interface cannot be used"
_REPEATS = 3
_ROUNDS = 20
_A_MOMENT = 5
_NO_WAY_ON = (Sense.HARMFUL, Sense.ASIDE, Sense.CLOSE)


def unmet_choice(now: Observation, memory: Memory) -> Finding | None:
    """What was asked for cannot be had, and the bot must take nothing in its place."""
    loading = memory.loading
    has_no_way = loading.is_a_title(now) and not (loading.presses or loading.button(now))
    if loading.is_due and (has_no_way or len(loading.presses) >= TRIES):
        doubt = None if loading.is_asked and loading.presses else _MAY_BE_NO_SAVE
        return Finding("save does not load", why_not_loaded(now, memory), doubt)
    due = memory.choices.due(now)
    presses = memory.choices.failed_presses(now, due) if due else []
    if due is None or len(presses) < TRIES:
        return None
    outcome = presses[-1].outcome
    cause = f"the test chooses {quote(due.label)} ({due.id}), which was pressed "
    cause += f"{counted(len(presses), 'time')}: {outcome.detail or outcome.result}"
    is_shown = outcome.found.unwired or outcome.found.taken_by
    is_a_reply = now.mode is Mode.DIALOGUE and outcome.result is Result.NO_EFFECT
    return Finding(_UNUSABLE, cause, None if is_shown or is_a_reply else _MAY_BE_IDLE)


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


def covered_thing(case: Case) -> Finding | None:
    """A thing that a goal names lies under something that takes the click."""
    wanted = {target.id: target for goal in case.now.goals for target in goal.targets}
    for attempt in case.attempts:
        if attempt.action.target in wanted and attempt.outcome.result is Result.COVERED:
            cause = f"{attempt.action.label} cannot be clicked: {attempt.outcome.detail}"
            doubt = doubts.UNKNOWN_SCREEN if case.now.options else None
            if not wanted[attempt.action.target].clickable:
                doubt = Doubt("no part of it was seen to take clicks", "name that part in the goal")
            return Finding(_UNUSABLE, cause, doubt)
    return None


def endless_animation(case: Case) -> Finding | None:
    """A script waits for the end of an animation that loops."""
    if not case.evidence.loops or (case.evidence.moves and case.hindrance):
        return None
    loops = ", ".join(case.evidence.loops)
    cause = f"a script awaits the end of the looping animation {loops}\n{on_screen(case)}"
    is_all = not (case.now.usable or (case.evidence.moves and not case.now.goals))
    return Finding("endless wait", cause, None if is_all else doubts.about_the_way_on(case))


def unusable_interface(case: Case) -> Finding | None:
    """The button that leads on is covered, disabled or dead."""
    now = case.now
    focus = f"the focus is on {case.evidence.focus or 'nothing'}"
    asked = [goal.text for goal in now.goals if goal.kind == "choose"]
    asked += case.memory.agenda.replies[:1]
    wanted = [option for text in asked if (option := find(now.options, text))]
    if now.mode is Mode.WORLD and not wanted:
        return None
    attempts = {a.action.target: a for a in case.attempts}
    for option in wanted or now.options:
        others = [it for it in now.usable if it is not option and it.sense not in _NO_WAY_ON]
        doubt = doubts.UNKNOWN_SCREEN if others or option.hud or case.evidence.hotspots else None
        name = f'the button "{option.label}" ({option.id})'
        attempt = attempts.get(option.id)
        if attempt and attempt.outcome.result is Result.COVERED:
            cause = f"{name} cannot be pressed: {attempt.outcome.detail}; {focus}"
            is_all_covered = all(
                it.id in attempts and attempts[it.id].outcome.found.taken_by for it in others
            )
            is_shown = attempt.outcome.found.taken_by and (wanted or is_all_covered)
            doubt = None if is_shown else doubts.UNKNOWN_SCREEN
        elif option.disabled:
            cause = f"{name} is disabled; {focus}"
            doubt = doubt if wanted or option.sense is Sense.START else doubts.UNKNOWN_SCREEN
        elif wanted and attempt and attempt.outcome.result is Result.NO_EFFECT:
            cause = f"{name} took the click, and nothing changed; {focus}"
            doubt = None if attempt.outcome.found.unwired else doubt
        else:
            continue
        return Finding(_UNUSABLE, cause, doubt)
    if now.mode is Mode.MENU and (asked or not now.paused):
        shown = ", ".join(f'"{option.label}"' for option in now.options[:8])
        lacking = f'"{asked[0]}" is not on screen, and ' if asked and not wanted else ""
        cause = f"{lacking}nothing on {now.interface or 'this screen'} ({shown}) leads on; {focus}"
        return Finding("no way found", cause, doubts.UNKNOWN_SCREEN)
    return None


def absent_button(case: Case) -> Finding | None:
    """A goal names a button that is not on screen."""
    goals = [goal for goal in case.now.goals if goal.kind == "choose"]
    if case.hindrance or not goals or any(find(case.now.options, it.text) for it in goals):
        return None
    names = [name for option in case.now.options for name in (option.id, option.label)]
    cause = f"{quote(goals[0].text)} is not on screen"
    if alike := difflib.get_close_matches(goals[0].text, names, n=1):
        cause += f"; {quote(alike[0])} is"
    doubt = Doubt(
        "the goal names a button that never came up", "correct it, or add the step that opens it"
    )
    return Finding("no way found", cause, doubt)


def circling_choice(case: Case) -> Finding | None:
    """The reply that a goal names only brings the same question back."""
    tally = case.memory.tally
    for key, attempt in tally.last.items():
        is_asked = attempt.action.skill == "choose" and attempt.decision.purpose is Purpose.GOAL
        if is_asked and attempt.effect.mode and (times := tally[key].lately) > _ROUNDS:
            cause = f"{quote(attempt.action.label)} was chosen {times} times, as the goal asks, "
            cause += "and came up again each time"
            doubt = Doubt("the game may want another choice there", "correct that goal")
            return Finding("no way found", f"{cause}\n{on_screen(case)}", doubt)
    return None


def endless_dialogue(case: Case) -> Finding | None:
    """A line never goes, or the same lines come round again."""
    if case.now.mode is not Mode.DIALOGUE:
        return None
    looks = (attempt.before for attempt in reversed(case.memory.recent))
    talk = list(takewhile(lambda seen: seen.mode is Mode.DIALOGUE, looks))
    lines = [seen.text for seen in talk]
    distinct = list(dict.fromkeys(reversed(lines)))
    since = clock(case.memory.progress.progress_at)
    acts = [it for it in list(case.memory.recent)[-_REPEATS * 4 :] if not it.outcome.result.failed]
    pages = any(it.action.skill in ("advance", "choose") for it in acts)
    if len(distinct) > 1 and lines.count(lines[0]) >= _REPEATS and pages:
        quoted = ", ".join(map(quote, distinct[-4:]))
        cause = f"these lines have been repeating since {since}: {quoted}"
        has_replies = any(seen.usable for seen in talk)
        return Finding("endless wait", cause, doubts.WRONG_REPLIES if has_replies else None)
    cause = f"{quote(case.now.text)} has been on screen since {since}, and no key moves it on"
    return Finding("endless wait", f"{cause}\n{last_interaction(case)}", doubts.UNKNOWN_SCREEN)


def left_paused(case: Case) -> Finding | None:
    """The tree stays paused."""
    if not case.now.paused:
        return None
    cause = "the tree is paused, and nothing on screen unpauses it"
    if pauser := case.memory.history.paused_by:
        cause += f"\nit was paused by {timed(pauser)}"
    if closer := case.memory.history.closed_paused or case.memory.encounters.reply:
        cause += f"{', and' if pauser else '; it'} stayed paused after {timed(closer)}"
    if case.memory.encounters.reply:
        cause += f"\n{last_interaction(case)}"
    by_a_guess = pauser is not None and pauser.action.skill in ("press", "advance")
    is_shown = closer and not (case.now.usable or by_a_guess)
    return Finding("left paused", cause, None if is_shown else doubts.UNKNOWN_SCREEN)


def control_not_returned(case: Case) -> Finding | None:
    """No direction moves the player."""
    if not case.memory.immobile if case.evidence.moves is None else case.evidence.moves:
        return None
    # The last try at something else may have just opened a line of dialogue.
    walks = [a for a in case.memory.recent if a.action.skill in WORLD_SKILLS]
    if case.hindrance and walks and not case.memory.immobile and _has_just_moved(case, walks[-1]):
        return None
    cause = f"no direction moves the player\n{last_interaction(case)}"
    if case.evidence.time_scale == 0:
        cause += "\nEngine.time_scale is 0"
    doubt = next(doubts.about_a_hold(case), None)
    return Finding("control not returned", f"{cause}\n{on_screen(case)}", doubt)


def endless_wait(case: Case) -> Finding | None:
    """The game stays busy."""
    if case.now.mode is not Mode.BUSY:
        return None
    clicked = [a for a in case.attempts if a.action.skill == "use"]
    if clicked and case.now.position is None:
        cause = f"{counted(len(clicked), 'thing')} took clicks, and the story did not move"
        return Finding("no way found", f"{cause}\n{on_screen(case)}", doubts.about_the_way_on(case))
    cause = f"the game has been busy since {clock(case.memory.progress.progress_at)}"
    doubt = None if case.evidence.is_deaf and not case.evidence.texts else doubts.UNKNOWN_SCREEN
    return Finding("endless wait", f"{cause}\n{on_screen(case)}", doubt)


def _has_just_moved(case: Case, walk: Attempt) -> bool:
    moved = walk.before.position != case.now.position
    return moved and case.now.elapsed - walk.ended < _A_MOMENT
