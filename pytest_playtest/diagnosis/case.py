"""The evidence of a run that has stopped, what is made of it, and the phrases that tell of it."""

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
from pytest_playtest.core.steps import Attempt
from pytest_playtest.core.text import clock, counted, place, without_digits
from pytest_playtest.core.trace import Step, Trace

_LONGEST_QUOTE = 90
_GOING_ALONG = ("wait", "advance", "press", "probe", "identify", "survey", "inspect")


@dataclass(frozen=True)
class Case:
    """All that is known when the bot gives up. `evidence` is from the `inspect` skill."""

    now: Observation
    memory: Memory
    hindrance: Hindrance | None
    evidence: Evidence
    wanted: str
    is_exit: bool = False
    """Whether the thing in the way is believed to be one."""
    answers_moves: bool = False
    """Whether something came on screen while the direction keys were tried."""
    grasp: Grasp = Grasp()  # noqa: RUF009 (It is a tuple.)
    story: Story = field(default_factory=Story)
    trace: Trace = ()

    @property
    def target(self) -> str:
        """The id of the thing in the way, if there is one."""
        return self.hindrance.thing.id if self.hindrance and self.hindrance.thing else ""

    @property
    def attempts(self) -> Collection[Attempt]:
        """The latest attempt at each action, since the story last moved."""
        return self.memory.tally.last.values()


class Doubt(NamedTuple):
    """What the bot did not understand, and what to add."""

    what: str
    cure: str


class Finding(NamedTuple):
    """A kind of fault, and the facts that point to it. With no doubt, it is the game's."""

    kind: str
    cause: str
    doubt: Doubt | None
    is_plain: bool = False
    """Whether it can be seen in the game as it stands, with no need to wait or to try more."""


def is_an_act(step: Step) -> bool:
    """Whether the bot did what a player would choose to, and not just waited, paged or tried."""
    action = step.decision.action
    did_something = step.effect.said or step.effect.variables or not step.result.failed
    return bool(did_something) and not (action.skill in _GOING_ALONG or action.is_trial)


def goal_line(case: Case) -> str:
    """What was being done, down to the link that failed."""
    hindrance = case.hindrance
    if hindrance is None:
        return "; ".join(describe(goal) for goal in case.now.goals[:3]) or "none is known"
    first, *links = hindrance.chain
    areas = counted(len(case.memory.atlas.visited), "area")
    if hindrance.kind == "missing":
        links.append(f'nothing seen in {areas} gives "{hindrance.name}"')
    return f"{first}: {' <- '.join(links)}" if links else first


def tried_line(case: Case) -> str:
    """What was tried since the story last moved."""
    tally, skills = case.memory.tally, (WORLD_SKILLS - {"roam"}) | {"choose", "type"}
    tried = {key: attempt for key, attempt in tally.last.items() if attempt.action.skill in skills}
    # Finding another area since then does not make a locked door matter less.
    if refusal := case.memory.history.refusal:
        tried = {key_of(refusal.before, refusal.action): refusal} | tried
    if not tried:
        return "waiting, and the keys that page on"
    thing = case.hindrance.thing if case.hindrance else None
    chief = key_for(thing) if thing and key_for(thing) in tried else None
    # Failing the thing at fault, one that refused tells most, and then the first one that spoke.
    spoke = [key for key, attempt in tried.items() if attempt.outcome.said]
    refused = [key for key in spoke if says("lines.refusal", tried[key].outcome.said[-1])]
    chief = (
        chief or next(iter(refused + spoke), None) or max(tried, key=lambda it: tally[it].lately)
    )
    attempt = tried[chief]
    said = f" ({quote(attempt.outcome.said[-1])})" if attempt.outcome.said else ""
    times = sum(step.decision.action.id == attempt.action.id for step in case.trace)
    words = f"{attempt.action.label} {counted(times, 'time')}{said}"
    return f"{words}; {counted(len(tried) - 1, 'other thing')}" if len(tried) > 1 else words


def arrival(case: Case) -> str:
    """How the player came to be in this area."""
    words = f"it was put at {place(case.memory.history.arrival)} when"
    if case.memory.history.transition is None:
        encounters = case.memory.encounters
        chosen = None if encounters.interaction else encounters.reply
        return f"{words} {case.now.area} began" + (f", after {timed(chosen)}" if chosen else "")
    attempt, area = case.memory.history.transition
    way = "there" if area == attempt.before.area else f"from {attempt.before.area} to {area}"
    return f"{words} {attempt.action.id} led {way}"


def last_interaction(case: Case) -> str:
    """What was last touched, and the reply given."""
    interaction, reply = case.memory.encounters.interaction, case.memory.encounters.reply
    if interaction is None:
        return "there has been no interaction"
    words = f"the last interaction was {timed(interaction)}"
    return f'{words}, with the reply "{reply.action.label}"' if reply else words


def new_on_screen(case: Case, cause: Attempt) -> list[str]:
    """The buttons, texts and picture that have come since an attempt began, and are still there."""
    now, then = case.now, cause.before
    said = {text for step in case.trace if step.frame > then.frame for text in step.effect.said}
    new = [it.label for it in now.options if it.id not in {old.id for old in then.options}]
    new += [text for text, frame in case.evidence.texts if frame > then.frame or text in said]
    return new + [now.picture] * (now.picture not in ("", then.picture))


def on_screen(case: Case) -> str:
    """The newest texts, each with its time."""
    since = {text: frame / FPS for text, frame in case.evidence.texts}
    for attempt in case.memory.recent:
        since |= {text: attempt.ended for text in attempt.outcome.said if text in since}
    # A counter or a clock has been rewritten since its label appeared.
    texts = [text for text in since if text == without_digits(text)] or list(since)
    texts.sort(key=lambda text: -since[text])
    shown = ", ".join(f"{quote(text)} since {clock(since[text])}" for text in texts[:2])
    bare = f"{case.now.scene}, unchanged since {clock(case.memory.progress.progress_at)}"
    return f"on screen: {shown or bare}"


def timed(attempt: Attempt) -> str:
    """An action, and when it ended."""
    return f"{attempt.action.id} at {clock(attempt.ended)}"


def quote(text: str) -> str:
    """A game's text on one short line."""
    line = " ".join(text.split())
    return f'"{line[:_LONGEST_QUOTE]}{"..." * (len(line) > _LONGEST_QUOTE)}"'
