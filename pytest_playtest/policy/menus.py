"""The rules for menus and dialogue."""

from pytest_playtest.model import Action, Decision, Mode, Observation, Option
from pytest_playtest.policy.actions import (
    ADVANCE,
    CANCEL,
    PROBE,
    may_page,
    may_press_blindly,
    step_of,
    typing,
    waiting,
)
from pytest_playtest.policy.memory import Memory, choosing, key_of
from pytest_playtest.policy.words import Sense, find, is_in_character, language_of, sense_of

PLAYER_NAME = "Robin"

# A button is tried once for each of these before a worse one is tried at all.
_ON_THE_WAY_IN = {
    Sense.START: 0.0,
    Sense.CONFIRM: 0.2,
    Sense.ATTACK: 0.2,
    Sense.RESUME: 0.3,
    Sense.OTHER: 0.5,
    Sense.SAVE: 0.6,
    Sense.CLOSE: 1.7,
    Sense.ASIDE: 2.8,
}
_ROUTINE_PATIENCE = 3
_OPPONENTS_TURN = (0.5, 1, 2, 4, 8)


def follow_routine(observation: Observation, memory: Memory) -> Decision | None:
    """Go on with a routine that has begun, giving its next screen a moment to open."""
    if not memory.routine:
        return None
    if action := step_of(observation, memory.routine):
        return Decision(action=action, rationale="it is the routine's next step")
    pause = waiting(0.5)
    if memory.tries(observation, pause) < _ROUTINE_PATIENCE:
        return Decision(action=pause, rationale="the routine's next step is not on screen yet")
    return None


def start_new_game(observation: Observation, memory: Memory) -> Decision | None:
    """Begin the adapter's `new_game` routine, once, as soon as its first step is on screen."""
    steps = observation.routines.get("new_game")
    if not steps or memory.atlas.visited or not observation.options:
        return None
    action = step_of(observation, steps)
    if action is None or memory.times(key_of(observation, action)):
        return None
    return Decision(action=action, rationale="the adapter's new_game routine begins here")


def take_wanted_option(observation: Observation, memory: Memory) -> Decision | None:
    """Choose what the test, the thing just used or a goal asks for, in that order."""
    wishes = [(choice, "the test chooses it") for choice in memory.settings.choices]
    wishes += [(reply, "it is what the thing was used for") for reply in memory.replies[:1]]
    for goal in observation.goals:
        if goal.kind == "choose":
            wishes.append((goal.text, "the game asks for it"))
        elif observation.mode is Mode.DIALOGUE and not memory.replies:
            wishes += [(reply, "the goal names this reply") for reply in goal.via[-1:]]
    for wish, reason in wishes:
        option = find(observation.options, wish)
        if option and not option.disabled and option.kind != "field":
            action = choosing(option.id, option.label)
            if memory.may_try(observation, action):
                rule = "goal" if reason.startswith("the game") else ""
                return Decision(action=action, rationale=reason, rule=rule)
    return None


def press_wanted_key(observation: Observation, memory: Memory) -> Decision | None:
    """Press the action that a goal names."""
    for goal in observation.goals:
        action = Action(skill="press", target=goal.text)
        if goal.kind == "press" and memory.may_try(observation, action):
            return Decision(action=action, rationale="the game asks for it", rule="goal")
    return None


def pick_language(observation: Observation, memory: Memory) -> Decision | None:
    """Choose the test's language where it is offered, opening a list of languages if need be."""
    code = memory.settings.language.replace("-", "_").partition("_")[0].lower()
    if not code or observation.mode is not Mode.MENU:
        return None
    for option in observation.options:
        named = language_of(option)
        wanted = named not in (None, code) if option.kind == "setting" else named == code
        action = choosing(option.id, option.label)
        if wanted and not option.disabled and not memory.times(key_of(observation, action)):
            return Decision(action=action, rationale=f'the test\'s language is "{code}"')
    return None


def page_dialogue(observation: Observation, memory: Memory) -> Decision | None:
    """Answer with the reply tried least, or else page on."""
    if observation.mode is not Mode.DIALOGUE:
        return None
    fields = _fields(observation)
    if decision := _fill_in(observation, memory, fields):
        return decision
    replies = memory.in_style(_usable(observation, memory), observation.text)
    if replies:
        reply = min(replies, key=lambda option: _times(observation, memory, option))
        times = _times(observation, memory, reply)
        reason = "no reply was given less often" if times else "this reply is new"
        return Decision(action=choosing(reply.id, reply.label), rationale=reason)
    if decision := _submit(observation, memory, fields):
        return decision
    if memory.tries(observation, ADVANCE) >= 1 and _may_probe(observation, memory):
        return Decision(action=PROBE, rationale="the line stays, so it may need no answer")
    if not may_page(observation):
        safe = _usable(observation, memory, hud=True)
        return _choose(safe[0], "a key would press the focused button") if safe else None
    if memory.may_try(observation, ADVANCE, limit=1):
        return Decision(action=ADVANCE, rationale=f"{observation.speaker or 'someone'} is speaking")
    return None


def work_menu(observation: Observation, memory: Memory) -> Decision | None:
    """Get through a menu that no goal speaks of: into the game, or back to it."""
    if observation.mode is not Mode.MENU:
        return None
    if not memory.routine and _may_probe(observation, memory):
        return Decision(action=PROBE, rationale="these buttons may be there all the time")
    if decision := _take_turns(observation, memory):
        return decision
    fields = _fields(observation)
    if decision := _fill_in(observation, memory, fields):
        return decision
    options = _usable(observation, memory)
    options = [option for option in options if not _was_idle(observation, memory, option)]
    if observation.position is not None and (decision := _leave(observation, memory, options)):
        return decision
    if options:
        best = min(options, key=lambda option: _reluctance(observation, memory, option))
        if not fields or sense_of(best) not in (Sense.CLOSE, Sense.ASIDE):
            return _choose(best, "it is the likeliest way on")
    return _try_the_rest(observation, memory, fields, options)


def _try_the_rest(
    observation: Observation, memory: Memory, fields: list[Option], options: list[Option]
) -> Decision | None:
    if decision := _submit(observation, memory, fields):
        return decision
    if options:
        best = min(options, key=lambda option: _reluctance(observation, memory, option))
        return _choose(best, "nothing else on this menu is left to try")
    if not all(o.disabled or o.hud for o in observation.options):
        for key in (ADVANCE, CANCEL) if may_press_blindly(observation) else (CANCEL,):
            if memory.tries(observation, key) < 1:
                return Decision(action=key, rationale="no button leads on")
    return None


def _take_turns(observation: Observation, memory: Memory) -> Decision | None:
    """In a fight, keep attacking, and sit out the opponent's turn."""
    blow = next((o for o in observation.options if sense_of(o) is Sense.ATTACK and not o.hud), None)
    if blow is None:
        return None
    usable = _usable(observation, memory)
    if memory.roaming and any(not _times(observation, memory, option) for option in usable):
        return None
    if blow in usable:
        return _choose(blow, "a fight is won by attacking")
    if memory.waits < len(_OPPONENTS_TURN):
        pause = waiting(_OPPONENTS_TURN[memory.waits])
        return Decision(action=pause, rationale="it may be the opponent's turn", rule="patience")
    return None


def _fields(observation: Observation) -> list[Option]:
    return [o for o in observation.options if o.kind == "field" and not (o.disabled or o.hud)]


def _fill_in(observation: Observation, memory: Memory, fields: list[Option]) -> Decision | None:
    for field in fields:
        action = typing(field.id, field.label, PLAYER_NAME)
        if not field.value.strip() and memory.may_try(observation, action, limit=1):
            return Decision(action=action, rationale="the field is empty")
    return None


def _submit(observation: Observation, memory: Memory, fields: list[Option]) -> Decision | None:
    for field in fields:
        action = typing(field.id, field.label, "", submit=True)
        if memory.may_try(observation, action, limit=1):
            return Decision(action=action, rationale="the field is filled in")
    return None


def _leave(observation: Observation, memory: Memory, options: list[Option]) -> Decision | None:
    """Close a screen that is open over the world. An explorer first tries all that is on it."""
    senses = {option.id: sense_of(option) for option in options}
    if memory.roaming or not observation.goals:
        for option in options:
            new = not _times(observation, memory, option)
            if new and senses[option.id] not in (Sense.CLOSE, Sense.ASIDE, Sense.SAVE):
                return _choose(option, "it has not been tried")
    for sense in (Sense.CLOSE, Sense.RESUME, Sense.CONFIRM):
        for option in options:
            if senses[option.id] is sense:
                return _choose(option, "it leads back to the world")
    if options and memory.tries(observation, CANCEL) < 1:
        return Decision(action=CANCEL, rationale="nothing on this screen is wanted")
    paged = memory.last.get(key_of(observation, ADVANCE))
    untried = not (paged and paged.outcome.result.failed) and memory.tries(observation, ADVANCE) < 1
    unfocused = not any(option.focused for option in observation.options)
    if options and untried and unfocused and observation.goals and may_press_blindly(observation):
        return Decision(action=ADVANCE, rationale="the buttons may be a toolbar beside some text")
    return None


def _choose(option: Option, reason: str) -> Decision:
    return Decision(action=choosing(option.id, option.label), rationale=reason)


def _usable(observation: Observation, memory: Memory, *, hud: bool = False) -> list[Option]:
    return [
        option
        for option in observation.options
        if not (option.disabled or (option.hud and not hud) or option.kind == "field")
        and (sense_of(option) is not Sense.HARMFUL or _is_story_reply(observation, option))
        and memory.may_try(observation, choosing(option.id, option.label), limit=1)
    ]


def _is_story_reply(observation: Observation, option: Option) -> bool:
    return observation.mode is Mode.DIALOGUE and not option.avoid and is_in_character(option.text)


def _times(observation: Observation, memory: Memory, option: Option) -> int:
    return memory.times(key_of(observation, choosing(option.id, option.label)))


def _was_idle(observation: Observation, memory: Memory, option: Option) -> bool:
    """Whether it is a switch that has been flipped once already."""
    return option.kind == "setting" and _times(observation, memory, option) > 0


def _reluctance(observation: Observation, memory: Memory, option: Option) -> float:
    penalty = _ON_THE_WAY_IN[Sense.ASIDE if option.kind == "setting" else sense_of(option)]
    return _times(observation, memory, option) + penalty - 0.05 * option.focused


def _may_probe(observation: Observation, memory: Memory) -> bool:
    """Direction keys would type into a field, and a menu that held the player once will again."""
    if observation.position is None or observation.paused:
        return False
    if any(option.kind == "field" and option.focused for option in observation.options):
        return False
    key = key_of(observation, PROBE)
    last = memory.last.get(key)
    held_before = last is not None and last.outcome.result.failed and not memory.waits
    return not held_before and memory.may_try(observation, PROBE, limit=1)
