"""Turns a goal into the next action: get what it needs, go where it is, take the tool, do it."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from pytest_playtest.model import Action, Amounts, Attempt, Goal, Observation, Result, Thing
from pytest_playtest.policy.actions import step_of, taking, waiting
from pytest_playtest.policy.memory import TRIES, Memory, key_for
from pytest_playtest.policy.planner import plan

_SKILLS = {"use": "use", "at": "goto", "follow": "follow", "defeat": "fight"}
_DEEPEST = 12
_MOST_TARGETS = 12
_MOST_PROVIDERS = 8
_LONGEST_WAIT = 120
# Doors are taken again and again on the way to other things.
_DOOR_TRIES = 12


@dataclass(frozen=True)
class Move:
    """The next action, with the chain of reasons from the goal down to it."""

    action: Action
    chain: tuple[str, ...] = ()


@dataclass(frozen=True)
class Hindrance:
    """Why there is no next action."""

    kind: Literal["missing", "cycle", "no way", "failed", "clock", "no routine"]
    chain: tuple[str, ...] = ()
    name: str = ""
    """The item or area that cannot be had."""
    thing: Thing | None = None
    attempt: Attempt | None = None


Answer = Move | Hindrance


def describe(goal: Goal) -> str:
    """A goal in a few words."""
    if goal.label:
        return goal.label
    needs = ", ".join(f"{name} {amount:g}" for name, amount in goal.needs.items())
    subject = goal.targets[0].name if goal.targets else goal.text or needs or goal.area
    return f"{'be at' if goal.kind == 'at' else goal.kind} {subject}"


def pursue(goal: Goal, observation: Observation, memory: Memory) -> Answer | None:
    """The way to a goal in the world. None if it asks for nothing that is not there already."""
    answer = _Pursuit(observation, memory).goal(goal)
    return answer and _because(describe(goal), answer)


def approach(thing: Thing, observation: Observation, memory: Memory) -> Answer:
    """The way to take a thing's offer."""
    return _Pursuit(observation, memory).take(thing, ())


def _because(reason: str, answer: Answer) -> Answer:
    return replace(answer, chain=(reason, *answer.chain))


class _Pursuit:
    """`pending` holds the things whose needs are being seen to, so that a cycle is noticed."""

    def __init__(self, observation: Observation, memory: Memory) -> None:
        self._now = observation
        self._memory = memory
        self._stock = observation.stock

    def goal(self, goal: Goal) -> Answer | None:
        if answer := self._obtain(goal.needs | self._tool(goal.hand, goal.needs), ()):
            return answer
        if goal.area and goal.area != self._now.area:
            return self._travel(goal.area, ())
        if not goal.targets:
            if goal.kind != "skill":
                return self._equip(goal.hand)
            return self._act(self._as_asked(goal, Thing(id="", area=self._now.area)), goal.options)
        targets = [self._as_asked(goal, target) for target in goal.targets]
        if len(targets) > 1:
            near = self._memory.in_style(targets[:3], self._now.stage, len(targets))
            targets = sorted(near + targets[3:], key=self._failures)
        answers = []
        for target in targets[:_MOST_TARGETS]:
            answers.append(self.take(target, (), goal.options))
            if isinstance(answers[-1], Move):
                return answers[-1]
        return answers[0]

    def take(
        self, thing: Thing, pending: tuple[Thing, ...], options: dict[str, Any] | None = None
    ) -> Answer:
        if len(pending) > _DEEPEST or any(key_for(thing) == key_for(other) for other in pending):
            return Hindrance("cycle", name=thing.name or thing.id, thing=thing)
        pending = (*pending, thing)
        needs = {
            name: max(thing.needs.get(name, 0), thing.costs.get(name, 0))
            for name in (*thing.needs, *thing.costs)
        }
        if answer := self._obtain(needs | self._tool(thing.hand, needs), pending):
            return answer
        if thing.area != self._now.area:
            return self._travel(thing.area, pending)
        obstacle = self._clear_the_way(thing, pending)
        if isinstance(obstacle, Move):
            return obstacle
        answer = self._equip(thing.hand) or self._act(thing, options or {})
        return obstacle if obstacle and isinstance(answer, Hindrance) else answer

    def _as_asked(self, goal: Goal, target: Thing) -> Thing:
        """The target with what `things()` says of it, and what the goal adds."""
        offers = [t for t in self._now.things if t.id == target.id and not t.discovered]
        offers = [offer for offer in offers if not offer.via or offer.via == goal.via]
        known = offers[0] if offers else target
        skill = goal.text if goal.kind == "skill" else _SKILLS.get(goal.kind, "use")
        asked = {"do": known.do if skill == "use" else skill, "via": goal.via or known.via}
        return known.model_copy(update=asked | {"hand": goal.hand or known.hand})

    def _failures(self, thing: Thing) -> int:
        return self._memory.times_lately(key_for(thing)) if self._failed(thing) else 0

    def _failed(self, thing: Thing) -> bool:
        last = self._memory.last.get(key_for(thing))
        return last is not None and last.outcome.result.failed

    def _tool(self, hand: str, needs: Amounts) -> Amounts:
        """A tool that `items()` never lists, such as one on a toolbar, needs no getting."""
        gettable = any(hand in thing.gives for thing in self._memory.atlas.things())
        if not hand or hand == self._now.hand or hand in needs:
            return {}
        return {} if f"equip:{hand}" in self._now.routines and not gettable else {hand: 1}

    def _obtain(self, want: Amounts, pending: tuple[Thing, ...]) -> Answer | None:
        if all(self._stock.get(name, 0) >= amount for name, amount in want.items()):
            return None
        offers = [thing for thing in self._memory.atlas.things() if thing.gives and not thing.avoid]
        offers.sort(key=self._failures)
        offers = [
            offer if self._tool(offer.hand, {}) else offer.model_copy(update={"hand": ""})
            for offer in offers
        ]
        hindrance: Hindrance | None = None
        for _ in range(_MOST_PROVIDERS):
            way = plan(want, self._stock, offers, meters=self._memory.meter_tops)
            if way.missing:
                kind: Literal["cycle", "missing"] = "cycle" if way.missing.cycle else "missing"
                return hindrance or Hindrance(kind, (way.chain,), way.missing.name)
            step = way.steps[0]
            answer = self._take_step(step.offer, pending) if step.offer else self._wait(step.wait)
            answer = _because(way.chain, answer)
            if isinstance(answer, Move):
                counted = {"steps": len(way.steps), "for": str(want)} | answer.action.options
                return replace(answer, action=answer.action.model_copy(update={"options": counted}))
            hindrance = hindrance or answer
            if step.offer is None:
                break
            offers.remove(step.offer)
        return hindrance

    def _take_step(self, offer: Thing, pending: tuple[Thing, ...]) -> Answer:
        whole = next(t for t in self._memory.atlas.things() if key_for(t) == key_for(offer))
        return self.take(whole, pending)

    def _wait(self, until: Amounts) -> Answer:
        action = waiting(_LONGEST_WAIT, until=until)
        return Move(action) if self._memory.tries(self._now, action) < 2 else Hindrance("clock")

    def _travel(self, area: str, pending: tuple[Thing, ...]) -> Answer:
        shunned: list[Thing] = []
        hindrance: Hindrance | None = None
        while door := self._memory.atlas.first_door(area.__eq__, lambda d: d not in shunned):
            answer = _because(f"go to {area} by {door.name}", self.take(door, pending))
            if isinstance(answer, Move):
                return answer
            hindrance = hindrance or answer
            shunned.append(door)
        return hindrance or Hindrance("no way", (f"go to {area}",), area)

    def _clear_the_way(self, thing: Thing, pending: tuple[Thing, ...]) -> Answer | None:
        """A listed thing that barred the last walk, such as a gate, is dealt with first."""
        last = self._memory.last.get(key_for(thing))
        if last is None or last.outcome.result is not Result.UNREACHABLE:
            return None
        evidence = last.outcome.evidence
        paths = [f"/{path}/" for path in (evidence.get("blocker"), *evidence.get("blockers", ()))]
        hindrance: Hindrance | None = None
        for barrier in self._now.things:
            if barrier.discovered or barrier.avoid or barrier.id == thing.id:
                continue
            earlier = self._memory.last.get(key_for(barrier))
            dealt_with = earlier is not None and earlier.before.frame > last.before.frame
            if any(f"/{barrier.id}/" in path for path in paths) and not dealt_with:
                answer = _because(f"{barrier.name} is in the way", self.take(barrier, pending))
                if isinstance(answer, Move):
                    return answer
                hindrance = hindrance or answer
        return hindrance

    def _equip(self, hand: str) -> Answer | None:
        if not hand or hand == self._now.hand:
            return None
        routine = self._now.routines.get(f"equip:{hand}") or self._now.routines.get("equip", ())
        steps = [(kind, value.replace("{item}", hand)) for kind, value in routine]
        action = step_of(self._now, steps) if steps else None
        if action is None or not self._memory.may_try(self._now, action, limit=0.6):
            return Hindrance("no routine", (f"{hand} in hand",), hand)
        return Move(action, (f"take {hand} in hand",))

    def _act(self, thing: Thing, options: dict[str, Any]) -> Answer:
        action = taking(thing, self._memory, **options)
        works = thing.to is not None and not self._failed(thing)
        if self._memory.may_try(self._now, action, _DOOR_TRIES if works else TRIES):
            return Move(action)
        return Hindrance("failed", thing=thing, attempt=self._memory.last.get(key_for(thing)))
