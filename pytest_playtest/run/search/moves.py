"""What could be chosen at a junction."""

from pytest_playtest.agent.actions import drags_on, taking
from pytest_playtest.agent.beliefs.buttons import language_of
from pytest_playtest.agent.memory.memory import Memory
from pytest_playtest.core.lexicon import says
from pytest_playtest.core.observation import Mode, Observation, Option, Sense
from pytest_playtest.core.steps import Action, choosing
from pytest_playtest.core.text import without_digits

_NOT_THE_STORYS = (Sense.HARMFUL, Sense.ASIDE, Sense.SAVE)


def replies_on(seen: Observation) -> dict[str, Action]:
    """The replies and the story's own buttons, by an id that is the same in any play."""
    buttons = (it for it in seen.usable if _is_the_storys(it, seen) and not it.draggable)
    has_pieces = any(it.draggable for it in seen.usable)
    return _by_id([*map(choosing, buttons), *drags_on(seen) * has_pieces])


def retries_on(seen: Observation) -> dict[str, Action]:
    """The buttons of a game over that go on with this game."""
    ways_on = (it for it in seen.usable if not (is_a_command(it) or begins_anew(it)))
    again = (it for it in seen.usable if says("endings.again", it.label))
    return _by_id([*map(choosing, dict.fromkeys((*ways_on, *again)))])


def begins_anew(option: Option) -> bool:
    """Whether its words offer a new game."""
    return says("endings.anew", option.label)


def uses_in(seen: Observation, memory: Memory) -> dict[str, Action]:
    """Each thing in the world, each button beside it, such as an item to pick, and each drag."""
    # A hazard that the bot found by itself is the way to a game over, and so to its retry.
    things = (it for it in seen.things if it.present and (it.discovered or not it.avoid))
    things = (it for it in things if "@" not in it.id)
    tools = (it for it in seen.options if not it.disabled and _is_the_storys(it, seen))
    uses = [taking(it, memory) for it in sorted(things, key=lambda it: (it.id, it.via, it.hand))]
    return _by_id([*uses, *map(choosing, tools), *drags_on(seen)])


def label_of(action: Action) -> str:
    """As a list of choices tells it."""
    if action.skill == "choose":
        return action.label
    if action.arguments.drag:
        return f"drag {action.label}"
    hand = "".join(f" with {item}" for item in action.arguments.hand[:1])
    return f"{action.skill.replace('goto', 'go to')} {action.label}{hand}"


def comes_before_the_story(seen: Observation) -> bool:
    """Whether it is a title, a list of languages or of slots, or a form."""
    options = seen.usable
    blanks = [without_digits(it.label) for it in options if it.sense is Sense.CONFIRM]
    return (
        any(it.sense is Sense.START or it.kind != "button" for it in options)
        or sum(language_of(it) is not None for it in options) > 1
        or len(set(blanks)) < len(blanks)
    )


def is_a_command(option: Option) -> bool:
    """Whether it is the program's, such as Quit or Main menu, and not the story's."""
    return option.avoid or (option.sense in _NOT_THE_STORYS and len(option.label.split()) <= 2)


def _is_the_storys(option: Option, seen: Observation) -> bool:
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
