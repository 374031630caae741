"""The rules for a conversation."""

from pytest_playtest.agent.actions import ADVANCE, PROBE, may_page
from pytest_playtest.agent.chooser import Proposals, propose
from pytest_playtest.agent.memory.memory import Memory
from pytest_playtest.agent.rules.options import (
    fill_in,
    may_probe,
    submit,
    times_chosen,
    worth_choosing,
)
from pytest_playtest.core.observation import Mode, Observation, Sense
from pytest_playtest.core.steps import choosing

_ANSWERS = (Sense.OTHER, Sense.CONFIRM)


def answer_for_the_score(seen: Observation, memory: Memory) -> Proposals:
    """In a quiz that is taken again, keep the answers that scored and change the others."""
    is_a_talk = seen.mode is Mode.DIALOGUE
    replies = [it for it in worth_choosing(seen, memory) if is_a_talk or it.sense in _ANSWERS]
    for reply in memory.scores.best_first(seen, replies)[:1] if not seen.goals else ():
        yield propose(choosing(reply), f"it is the likeliest to give {memory.scores.aim}")


def page_dialogue(seen: Observation, memory: Memory) -> Proposals:
    """Answer with the reply given least, or else page on."""
    if seen.mode is not Mode.DIALOGUE:
        return
    yield from fill_in(seen, memory)
    if _are_only_left_over(seen, memory) and memory.tries(seen, ADVANCE) < 1:
        yield propose(ADVANCE, "these buttons were there before the line")
    replies = memory.style.ordered(worth_choosing(seen, memory), seen.text)
    for reply in sorted(replies, key=lambda reply: times_chosen(seen, memory, reply)):
        is_old = times_chosen(seen, memory, reply)
        why = "no reply was given less often" if is_old else "this reply is new"
        yield propose(choosing(reply), why)
    yield from submit(seen, memory)
    if memory.tries(seen, ADVANCE) >= 1 and may_probe(seen, memory):
        yield propose(PROBE, "the line stays, so it may need no answer")
    if not may_page(seen):
        for option in worth_choosing(seen, memory, hud=True):
            yield propose(choosing(option), "a key would press the focused button")
    elif memory.may_try(seen, ADVANCE, limit=1):
        yield propose(ADVANCE, f"{seen.speaker or 'someone'} is speaking")


def _are_only_left_over(seen: Observation, memory: Memory) -> bool:
    """Whether the buttons belong to a screen under the talk, and no key would press one."""
    looks = (attempt.before for attempt in reversed(memory.recent))
    earlier = next((it for it in looks if it.mode is not Mode.DIALOGUE), None)
    if earlier is None or not seen.usable or any(option.focused for option in seen.options):
        return False
    return {(it.id, it.text) for it in seen.usable} <= {(it.id, it.text) for it in earlier.options}
