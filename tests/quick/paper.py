"""Observations and attempts on paper, for the parts of the bot that are pure functions."""

from pathlib import Path

from pytest_playtest.agent.beliefs.beliefs import Beliefs
from pytest_playtest.agent.chooser import Chooser
from pytest_playtest.agent.memory.memory import Memory
from pytest_playtest.agent.rules.order import RULES
from pytest_playtest.core.decisions import Attempt, Decision, Outcome, Result
from pytest_playtest.core.facts import Facts
from pytest_playtest.core.observation import Mode, Observation, Option
from pytest_playtest.core.settings import Settings


def world(**fields):
    return Observation(**{"mode": Mode.WORLD, "area": "yard", "position": (0, 0)} | fields)


def screen(*labels, **fields):
    """A menu, as the bot first takes it."""
    options = [it if isinstance(it, Option) else Option(id=it, text=it) for it in labels]
    seen = Observation(**{"mode": Mode.MENU, "interface": "Menu", "options": options} | fields)
    return Beliefs().interpret(seen, Facts())


def attempt(before, action, after=None, result=Result.DONE, said=(), **evidence):
    decision = action if isinstance(action, Decision) else Decision(action=action, rationale="")
    outcome = Outcome(result=result, said=said, evidence=evidence)
    return Attempt.of(before, decision, outcome, after or before)


def memory_of(seen, **options):
    memory = Memory(Settings(root=Path(), game=Path(), output=Path(), **options))
    memory.see(seen)
    return memory


def decide(seen, memory=None, chooser=None):
    return (chooser or Chooser()).choose(seen, memory or memory_of(seen), RULES)
