"""The rules that do what the test or the adapter explicitly asks for."""

from pytest_playtest.agent.actions import step_of, typing, waiting
from pytest_playtest.agent.beliefs.buttons import find_reply, language_of
from pytest_playtest.agent.chooser import Proposals, propose
from pytest_playtest.agent.memory.memory import Memory
from pytest_playtest.agent.rules.screens import times_chosen
from pytest_playtest.core.decisions import Action, Purpose, choosing
from pytest_playtest.core.observation import Mode, Observation
from pytest_playtest.core.skills import Arguments

_MOST_ROUTINE_WAITS = 3


def follow_routine(seen: Observation, memory: Memory) -> Proposals:
    """Continues a routine that has begun, giving its next screen a moment to open."""
    routine = memory.pending.routine
    if routine and (action := step_of(seen, routine)):
        yield propose(action, "it is the routine's next step", Purpose.ASKED)
    elif routine and memory.tries(seen, pause := waiting(0.5)) < _MOST_ROUTINE_WAITS:
        yield propose(pause, "the routine's next step is not on screen yet", Purpose.ASKED)


def start_new_game(seen: Observation, memory: Memory) -> Proposals:
    """Begins the adapter's `new_game` routine, or its `continue` routine if there is a save."""
    can_load = "continue" in seen.routines or memory.loading.is_a_title(seen)
    name = "continue" if memory.loading.is_due and can_load else "new_game"
    steps = seen.routines.get(name)
    if not steps or memory.areas.visited or not seen.options:
        return
    if (action := step_of(seen, steps)) and not memory.stats.at(seen, action).ever:
        yield propose(action, f"the adapter's {name} routine begins here", Purpose.ASKED)


def take_wanted_option(seen: Observation, memory: Memory) -> Proposals:
    """Chooses what the test, its save, the object just used or a goal asks for, in that order."""
    replies, due = memory.pending.replies, memory.choices.due(seen)
    wanted = [(choice, "the test chooses it", Purpose.ASKED) for choice in memory.style.choices]
    if button := memory.loading.button(seen):
        wanted.append((button.id, "it leads to the saved game", Purpose.ASKED))
    wanted += [(reply, "it is what the thing was used for", Purpose.ASKED) for reply in replies[:1]]
    for goal in seen.goals:
        if goal.kind == "choose":
            wanted.append((goal.text, "the game asks for it", Purpose.GOAL))
        elif seen.mode is Mode.DIALOGUE and not replies:
            wanted += [(it, "the goal names this reply", Purpose.ASKED) for it in goal.via[::-1]]
        elif seen.mode is not Mode.WORLD and replies == goal.via:
            # The dialogue may have resumed part of the way through the goal's replies.
            wanted += [(it, "the goal names this reply", Purpose.ASKED) for it in goal.via[1:]]
    for text, why, purpose in wanted:
        option = find_reply(seen, text)
        if option is None or option.disabled or option.kind == "field":
            continue
        # A choice that the test asks for has no limit of tries while it works.
        is_due = option == due and not memory.choices.failed_presses(seen, option)
        if is_due or memory.may_try(seen, choosing(option)):
            via = next((it.via for it in seen.goals if (it.kind, it.text) == ("choose", text)), ())
            yield propose(choosing(option).given(Arguments(via=via)), why, purpose)


def type_wanted_text(seen: Observation, memory: Memory) -> Proposals:
    """Types a goal's text into a field, or a pending reply that matches no button."""
    texts = [goal.text for goal in seen.goals if goal.kind == "type"]
    texts += [reply for reply in memory.pending.replies[:1] if not find_reply(seen, reply)]
    fields = [it for it in seen.options if it.kind == "field" and not it.disabled]
    for text in texts[:1]:
        for field in sorted(fields, key=lambda it: not it.focused)[:1]:
            action = typing(field, "" if field.value == text else text, submit=field.value == text)
            if memory.may_try(seen, action, limit=1):
                yield propose(action, "the game asks for it", Purpose.GOAL)


def press_wanted_key(seen: Observation, memory: Memory) -> Proposals:
    """Presses the input action that a goal names."""
    has_others = any(goal.targets for goal in seen.goals) and not memory.is_held(seen)
    # On a title screen the goal's key starts a new game, which would abandon the save.
    for goal in () if memory.loading.is_a_title(seen) else seen.goals:
        action = Action(skill="press", target=goal.text)
        # The key may be a toggle that a second press undoes, so other goals get a turn first.
        is_others_turn = has_others and any(it.action == action for it in memory.since_the_world())
        if goal.kind == "press" and memory.may_try(seen, action) and not is_others_turn:
            yield propose(action, "the game asks for it", Purpose.GOAL)


def pick_language(seen: Observation, memory: Memory) -> Proposals:
    """Chooses the test's language where it is offered, opening a list of languages if need be."""
    code = memory.style.language
    for option in seen.options if code and seen.mode is Mode.MENU else ():
        named = language_of(option)
        wanted = named not in (None, code) if option.kind == "setting" else named == code
        if wanted and not option.disabled and not times_chosen(seen, memory, option):
            yield propose(choosing(option), f'the test\'s language is "{code}"', Purpose.ASKED)
