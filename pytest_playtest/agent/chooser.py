"""Picks the next action from what the rules propose.

A rule yields what is worth doing, the best first. The chooser asks the rules in order and takes the
first proposal that has not been ruled out. So after going back to a state, ruling out what was done
there brings up the next best action. No proposal may skip a choice that the test asked for.
"""

from collections.abc import Callable, Iterator, Sequence

from pytest_playtest.agent.memory.memory import Memory
from pytest_playtest.core.decisions import Action, Decision, PlanLeft, Purpose
from pytest_playtest.core.observation import Observation

Proposals = Iterator[Decision]
Rule = Callable[[Observation, Memory], Proposals | Decision | None]
"""A rule yields proposals, or returns one decision that overrides even the test's choices."""


def propose(
    action: Action, why: str, purpose: Purpose = Purpose.GUESS, plan: PlanLeft | None = None
) -> Decision:
    """Returns a decision for a rule to yield."""
    return Decision(action=action, rationale=why, purpose=purpose, plan=plan)


def next_wait(memory: Memory, waits: Sequence[Action], why: str) -> Proposals:
    """Proposes the first of these waits that has not been made since the last progress."""
    for wait in waits[memory.stats.waits :][:1]:
        yield propose(wait, why + " (at real speed)" * wait.arguments.real, Purpose.PATIENCE)


class Chooser:
    """Picks among proposals. What is ruled out stays so when the session is restored."""

    def __init__(self) -> None:
        self._ruled_out: set[tuple[str, str]] = set()

    def rule_out(self, seen: Observation, action: Action) -> None:
        """Forbids this action in this state of the story."""
        self._ruled_out.add((seen.state_key, action.id))

    def choose(self, seen: Observation, memory: Memory, rules: Sequence[Rule]) -> Decision | None:
        """Returns the best proposal, with the name of the rule that made it."""
        for rule in rules:
            answer = rule(seen, memory) or ()
            is_final = isinstance(answer, Decision)
            for decision in (answer,) if isinstance(answer, Decision) else answer:
                if not is_final and memory.choices.is_passed_over_by(seen, decision.action):
                    continue
                if (seen.state_key, decision.action.id) not in self._ruled_out:
                    name = decision.rule or getattr(rule, "__name__", type(rule).__name__)
                    return decision.but(rule=name)
        return None
