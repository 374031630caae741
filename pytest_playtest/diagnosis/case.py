"""The input and the result of a diagnosis, and the phrases that several diagnoses share."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from pytest_playtest.agent.beliefs.controls import Grasp
from pytest_playtest.agent.memory.memory import Memory
from pytest_playtest.agent.memory.tally import key_for, key_of
from pytest_playtest.agent.planning.pursuit import Hindrance, describe
from pytest_playtest.core.lexicon import says
from pytest_playtest.core.observation import FPS, Observation, Story
from pytest_playtest.core.skills import WORLD_SKILLS, Evidence
from pytest_playtest.core.steps import Attempt, Result
from pytest_playtest.core.text import clock, counted, without_digits
from pytest_playtest.core.trace import Step, Trace

_LONGEST_QUOTE = 90
_PASSIVE_SKILLS = ("wait", "advance", "press", "probe", "identify", "survey", "inspect")


@dataclass(frozen=True)
class Case:
    """Everything that is known about the game and the bot when the bot gives up."""

    now: Observation
    memory: Memory
    hindrance: Hindrance | None
    evidence: Evidence
    """What the `inspect` skill found in the game."""
    wanted: str
    is_exit: bool = False
    """Whether the bot believes that the object it is stuck at is an exit."""
    answers_moves: bool = False
    """Whether text appeared on screen while the direction keys were tried."""
    grasp: Grasp = Grasp()  # noqa: RUF009 (It is a tuple.)
    story: Story = field(default_factory=Story)
    trace: Trace = ()

    @property
    def target(self) -> str:
        """The id of the object that the bot is stuck at, or "" if there is none."""
        return self.hindrance.thing.id if self.hindrance and self.hindrance.thing else ""

    @property
    def attempts(self) -> Collection[Attempt]:
        """The latest attempt at each action, since the story last moved."""
        return self.memory.tally.last.values()


class Doubt(NamedTuple):
    """Something that the bot may have failed to understand or do, and how a user can fix that."""

    what: str
    cure: str


class Finding(NamedTuple):
    """A kind of fault and its cause. The game is blamed only if `doubt` is None."""

    kind: str
    cause: str
    doubt: Doubt | None
    is_plain: bool = False
    """Whether the fault is certain even if the bot had no time to wait or to try more."""


def is_an_act(step: Step) -> bool:
    """Returns whether a step was a deliberate action, rather than a wait, a look or a guess."""
    action = step.decision.action
    did_something = step.effect.said or step.effect.variables or not step.result.failed
    return bool(did_something) and not (action.skill in _PASSIVE_SKILLS or action.is_trial)


def goal_line(case: Case) -> str:
    """Returns the bot's goal, followed by its prerequisites down to the one that failed."""
    hindrance = case.hindrance
    if hindrance is None:
        return "; ".join(describe(goal) for goal in case.now.goals[:3]) or "none is known"
    first, *links = hindrance.chain
    areas = counted(len(case.memory.atlas.visited), "area")
    if hindrance.kind == "missing":
        links.append(f'nothing seen in {areas} gives "{hindrance.name}"')
    return f"{first}: {' <- '.join(links)}" if links else first


def tried_line(case: Case) -> str:
    """Returns the most relevant action since the story last moved, and a count of the others."""
    tally, skills = case.memory.tally, (WORLD_SKILLS - {"roam"}) | {"choose", "type"}
    tried = {key: attempt for key, attempt in tally.last.items() if attempt.action.skill in skills}
    # The last refusal, such as a locked door, matters even if the bot has made progress since.
    if refusal := case.memory.history.refusal:
        tried = {key_of(refusal.before, refusal.action): refusal} | tried
    if not tried:
        return "waiting, and the keys that advance dialogue"
    thing = case.hindrance.thing if case.hindrance else None
    at_fault = [key_for(thing)] if thing and key_for(thing) in tried else []
    spoke = [key for key, attempt in tried.items() if attempt.outcome.said]
    refused = [key for key in spoke if says("lines.refusal", tried[key].outcome.said[-1])]
    main_key = [*at_fault, *refused, *spoke, max(tried, key=lambda key: tally[key].lately)][0]
    attempt = tried[main_key]
    said = f" ({quote(attempt.outcome.said[-1])})" if attempt.outcome.said else ""
    results = [step.result for step in case.trace if step.decision.action.id == attempt.action.id]
    times, lately = len(results) - results.count(Result.IMMOBILE), tally[main_key].lately
    words = f"{attempt.action.label} {counted(times, 'time')}{said}"
    # The "cause" line counts only the tries since the story last moved, so say which count this is.
    if times > 1:
        words += " in all" + f", {lately} since the story last moved" * (0 < lately < times)
    return f"{words}; {counted(len(tried) - 1, 'other thing')}" if len(tried) > 1 else words


def last_interaction(case: Case) -> str:
    """Returns a phrase that names the last interaction and the reply chosen in it."""
    interaction, reply = case.memory.encounters.interaction, case.memory.encounters.reply
    if interaction is None:
        return "there has been no interaction"
    words = f"the last interaction was {timed(interaction)}"
    return f'{words}, with the reply "{reply.action.label}"' if reply else words


def new_on_screen(case: Case, cause: Attempt) -> list[str]:
    """Returns the buttons, texts and picture that appeared since `cause` and are still shown."""
    now, then = case.now, cause.before
    said = {text for step in case.trace if step.frame > then.frame for text in step.effect.said}
    new = [it.label for it in now.options if it.id not in {old.id for old in then.options}]
    new += [text for text, frame in case.evidence.texts if frame > then.frame or text in said]
    return new + [now.picture] * (now.picture not in ("", then.picture))


def on_screen(case: Case) -> str:
    """Returns a line that quotes the two newest texts on screen, and when each appeared."""
    since = {text: frame / FPS for text, frame in case.evidence.texts}
    for attempt in case.memory.recent:
        since |= {text: attempt.ended for text in attempt.outcome.said if text in since}
    # Texts with digits are a last resort: a counter may have changed since its label appeared.
    texts = [text for text in since if text == without_digits(text)] or list(since)
    texts.sort(key=lambda text: -since[text])
    shown = ", ".join(f"{quote(text)} since {clock(since[text])}" for text in texts[:2])
    bare = f"{case.now.scene}, unchanged since {clock(case.memory.progress.progress_at)}"
    return f"on screen: {shown or bare}"


def timed(attempt: Attempt) -> str:
    """Returns an action's id and the game time at which it ended."""
    return f"{attempt.action.id} at {clock(attempt.ended)}"


def quote(text: str) -> str:
    """Returns a game's text in quotes, cut down to one short line."""
    line = " ".join(text.split())
    return f'"{line[:_LONGEST_QUOTE]}{"..." * (len(line) > _LONGEST_QUOTE)}"'
