"""Lists the moves that are possible at a choice point of a search."""

from pytest_playtest.agent.actions import drags_on, taking
from pytest_playtest.agent.beliefs.buttons import language_of
from pytest_playtest.agent.memory.memory import Memory
from pytest_playtest.core.decisions import Action, choosing
from pytest_playtest.core.lexicon import says
from pytest_playtest.core.observation import Mode, Observation, Option, Sense
from pytest_playtest.core.text import without_digits

_COMMAND_SENSES = (Sense.HARMFUL, Sense.ASIDE, Sense.SAVE)


def replies_on(seen: Observation) -> dict[str, Action]:
    """Return the replies and the story's own buttons, by ids that are the same in every run."""
    buttons = (it for it in seen.usable if _belongs_to_the_story(it, seen) and not it.draggable)
    has_pieces = any(it.draggable for it in seen.usable)
    return _by_id([*map(choosing, buttons), *drags_on(seen) * has_pieces])


def retries_on(seen: Observation) -> dict[str, Action]:
    """Return the buttons of a game over screen that continue the current game."""
    onward = (it for it in seen.usable if not (is_a_command(it) or starts_a_new_game(it)))
    again = (it for it in seen.usable if says("endings.again", it.label))
    return _by_id([*map(choosing, dict.fromkeys((*onward, *again)))])


def starts_a_new_game(option: Option) -> bool:
    """Return whether a button's words offer a new game."""
    return says("endings.anew", option.label)


def uses_in(seen: Observation, memory: Memory) -> dict[str, Action]:
    """Return the moves in the world: using each object, pressing each button, and each drag."""
    # Hazards that the bot found itself are included, as they lead to a game over and its retry.
    objects = (it for it in seen.things if it.present and (it.discovered or not it.avoid))
    objects = (it for it in objects if "@" not in it.id)
    tools = (it for it in seen.options if not it.disabled and _belongs_to_the_story(it, seen))
    uses = [taking(it, memory) for it in sorted(objects, key=lambda it: (it.id, it.via, it.hand))]
    return _by_id([*uses, *map(choosing, tools), *drags_on(seen)])


def label_of(action: Action) -> str:
    """Return a move's name, as it appears in a list of choices."""
    if action.skill == "choose":
        return action.label
    if action.arguments.drag:
        return f"drag {action.label}"
    hand = "".join(f" with {item}" for item in action.arguments.hand[:1])
    return f"{action.skill.replace('goto', 'go to')} {action.label}{hand}"


def comes_before_the_story(seen: Observation) -> bool:
    """Return whether a screen is a title, a list of languages or save slots, or a form."""
    options = seen.usable
    blanks = [without_digits(it.label) for it in options if it.sense is Sense.CONFIRM]
    return (
        any(it.sense is Sense.START or it.kind != "button" for it in options)
        or sum(language_of(it) is not None for it in options) > 1
        or len(set(blanks)) < len(blanks)
    )


def is_a_command(option: Option) -> bool:
    """Return whether a button, such as Quit or Main menu, is not part of the story."""
    return option.avoid or (option.sense in _COMMAND_SENSES and len(option.label.split()) <= 2)


def _belongs_to_the_story(option: Option, seen: Observation) -> bool:
    if option.avoid or option.kind in ("field", "setting"):
        return False
    if option.sense is Sense.HARMFUL and " " not in option.label:
        return False
    # "Help him" and "Save her" are replies, unless they stand among other commands.
    is_alone = sum(map(is_a_command, seen.options)) == 1 and " " in option.label
    return seen.mode is Mode.DIALOGUE or not is_a_command(option) or is_alone


def _by_id(actions: list[Action]) -> dict[str, Action]:
    moves: dict[str, Action] = {}
    for action in actions:
        name = f"{action.skill}:{label_of(action)}"
        while name in moves:
            name += "'"
        moves[name] = action
    return moves
