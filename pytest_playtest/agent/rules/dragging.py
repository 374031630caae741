"""The rules for a screen on which things are dragged, where no goal says what goes where."""

from pytest_playtest.agent.actions import drags_on
from pytest_playtest.agent.chooser import Proposals, propose
from pytest_playtest.agent.memory.memory import Memory
from pytest_playtest.agent.memory.tally import key_of
from pytest_playtest.core.observation import Observation, Sense
from pytest_playtest.core.steps import choosing


def hand_in(seen: Observation, memory: Memory) -> Proposals:
    """A button that a drag has switched on is what drags are for, then and later."""
    last = memory.recent[-1] if memory.recent else None
    if last is None or not last.action.arguments.drag or last.outcome.result.failed:
        return
    were_on = {it.id for it in last.before.options if not it.disabled} - memory.encounters.hand_ins
    for option in seen.options:
        is_new = not (option.disabled or option.draggable or option.id in were_on)
        if is_new and option.sense not in (Sense.HARMFUL, Sense.ASIDE, Sense.CLOSE):
            yield propose(choosing(option), "it hands in what was dragged")


def try_drags(seen: Observation, memory: Memory) -> Proposals:
    """Each thing onto each place that might take it, the least tried first."""
    fresh = [it for it in drags_on(seen) if memory.tries(seen, it) < 1]
    for action in sorted(fresh, key=lambda it: memory.tally.times(key_of(seen, it))):
        yield propose(action, "a click does nothing here, and a drag may")
