"""Diagnoses of a game that ended too soon: another ending, a game over or the player's death."""

from collections.abc import Iterator

from pytest_playtest.core.lexicon import says
from pytest_playtest.core.observation import Mode
from pytest_playtest.core.steps import Result
from pytest_playtest.core.text import place
from pytest_playtest.core.trace import Step
from pytest_playtest.diagnosis import doubts
from pytest_playtest.diagnosis.case import Case, Finding, is_an_act, quote, timed

STORY_ENDED, GAME_OVER = "story ended", "game over"

# A longer text that mentions death or the end is taken for dialogue, not for a notice.
_LONGEST_NOTICE = 30


def losses(case: Case) -> dict[int, str]:
    """Describes each time that the game was lost, keyed by the frame of the action before it."""
    found, frame, act = dict[int, str](), 0, "the launch"
    for step in case.trace:
        frame, act = (step.frame, step.decision.action.id) if is_an_act(step) else (frame, act)
        if sign := next(_signs_of_losing(case, step), ""):
            found[frame] = f"{sign} after {act}"
    return found


def story_over(case: Case) -> Finding | None:
    """Explains a game that is at an ending, or that was lost and has not resumed."""
    now, story, is_locked = case.now, case.story, case.memory.is_held(case.now)
    lost, acts = losses(case), filter(is_an_act, reversed(case.trace))
    act = next((it for it in acts if it.frame in lost or not it.result.failed), None)
    was_a_reply = act and act.decision.action.skill == "choose"
    cure = doubts.WRONG_REPLIES if was_a_reply else doubts.HARD_WALK
    if lost and (now.stage in story.game_overs or (is_locked and act and act.frame in lost)):
        return Finding(GAME_OVER, lost[max(lost)], cure)
    notices = (text for text, _ in case.evidence.texts if len(text) < _LONGEST_NOTICE)
    shows_an_ending = is_locked and any(says("endings.last", text) for text in notices)
    endings = story.endings or story.stages[-1:]
    if now.goals or case.hindrance or not (now.stage in endings if endings else shows_an_ending):
        return None
    return Finding(STORY_ENDED, f'the story ended at "{now.stage}"', cure)


def vanished(case: Case) -> Finding | None:
    """Explains a player who disappeared for good, or who dies on the way to the goal."""
    doors = {door.id for door in case.memory.atlas.things() if case.memory.atlas.destination(door)}
    walks = (it for it in case.attempts if it.action.target not in doors)
    if not (deaths := [walk for walk in walks if walk.outcome.found.lost_at]):
        return None
    death = max(deaths, key=lambda walk: walk.ended)
    cause = f"the player vanished near {place(death.outcome.found.lost_at)}, during {timed(death)}"
    if case.now.mode is Mode.BUSY and case.now.position is None and not death.effect.area:
        return Finding(GAME_OVER, cause, doubts.HARD_WALK)
    last = case.hindrance.attempt if case.hindrance else None
    if last and (last.outcome.result is Result.INTERRUPTED or last.outcome.found.lost_at):
        cause = f"the walk to {last.action.label} was cut short; {cause}"
        return Finding("no way found", cause, doubts.HARD_WALK)
    return None


def _signs_of_losing(case: Case, step: Step) -> Iterator[str]:
    for name, (_, value) in step.effect.variables.items():
        is_spent = type(value) in (int, float) and value <= 0
        if is_spent and says("hooks.player", name) and says("hooks.health", name):
            yield f"the player died: {name} fell to {value}"
    for text in (*step.effect.said, *(step.effect.stage or ())[1:]):
        is_a_notice = len(text) < _LONGEST_NOTICE and says("endings.death", text)
        if is_a_notice or text in case.story.game_overs:
            yield f"the game was lost: {quote(text)} came"
