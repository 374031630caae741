"""What has been seen of each area, and the doors between them."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator

from pytest_playtest.core.observation import Observation, Thing
from pytest_playtest.core.steps import Attempt, Purpose, Result


def barriers_of(attempt: Attempt) -> list[Thing]:
    """The listed things that a walk ended at."""
    found = attempt.outcome.found
    paths = [f"/{path}/" for path in (found.blocker, *found.blockers)]
    return [
        thing
        for thing in attempt.before.things
        if not (thing.discovered or thing.avoid or thing.id == attempt.action.target)
        and any(f"/{thing.id}/" in path for path in paths)
    ]


class Atlas:
    """The things of each area as they were last seen."""

    def __init__(self) -> None:
        self.visited: dict[str, list[Thing]] = {}
        self.leads_to: dict[tuple[str, str], str] = {}
        """Where each (area, thing) was seen to lead."""
        self.barriers: dict[tuple[str, str], Thing] = {}
        """For each (area, thing), the gate that barred the way, until that is used."""
        self._told: list[Thing] = []
        self._here = ""

    def see(self, observation: Observation) -> None:
        """Take in what is here. Things found earlier are kept until they are looked for again."""
        self._here = observation.area
        if not observation.has_a_world:
            return
        self._told = [thing for thing in observation.things if not thing.present]
        present = [thing for thing in observation.things if thing.present]
        if not observation.surveyed:
            ids = {thing.id for thing in present}
            before = self.visited.get(observation.area, [])
            present += [thing for thing in before if thing.discovered and thing.id not in ids]
        self.visited[observation.area] = sorted(present, key=lambda thing: thing.distance)

    def follow(self, attempt: Attempt, now: Observation, cause: Attempt | None) -> None:
        """Take in an attempt. `cause` is the latest that touched something in the world."""
        self._see_barriers(attempt)
        # A battle screen is no area to walk in, so the opponent is no door.
        if not (
            cause and attempt.effect.area and now.has_a_world and now.area != cause.before.area
        ):
            return
        door = attempt.outcome.found.touched
        if cause.decision.purpose is not Purpose.GOAL:
            door = door or cause.action.target
        if door and attempt.before.area == cause.before.area:
            self.leads_to[cause.before.area, door] = now.area

    def _see_barriers(self, attempt: Attempt) -> None:
        """Remember a gate in the way, so that the bot does not come back to it without the key."""
        place = (attempt.before.area, attempt.action.target)
        outcome = attempt.outcome
        if outcome.result is Result.UNREACHABLE:
            gates = (gate for gate in barriers_of(attempt) if gate.needs or gate.costs)
            if gate := next(gates, None):
                self.barriers[place] = gate
        elif outcome.result is not Result.IMMOBILE:
            self.barriers = {
                beyond: gate
                for beyond, gate in self.barriers.items()
                if place not in (beyond, (gate.area, gate.id))
            }

    def things(self) -> Iterator[Thing]:
        """All that is known, the nearest first."""
        yield from self.visited.get(self._here, [])
        for area, things in self.visited.items():
            if area != self._here:
                yield from things
        yield from (thing for thing in self._told if thing.area not in self.visited)

    def leading_to(self, wanted: Iterable[str]) -> list[Thing]:
        """The things that give what is wanted, or what those ask for, and so on."""
        offers = [thing for thing in self.things() if thing.gives and not thing.avoid]
        names = set(wanted)
        while True:
            useful = [thing for thing in offers if not names.isdisjoint(thing.gives)]
            asked = {name for it in useful for name in (*it.needs, *it.costs, it.hand)}
            if asked <= names:
                return useful
            names |= asked

    def destination(self, thing: Thing) -> str | None:
        """The area that a thing leads to: "" if that is unknown, and None if it is no door."""
        seen = self.leads_to.get((thing.area, thing.id), thing.to)
        # The hooks only guess where a door leads, whereas the adapter knows.
        return seen if thing.discovered else thing.to or seen

    def hops(self) -> dict[str, int]:
        """How many doors away each area is, locked or not."""
        found = {self._here: 0}
        for door, beyond in self._spread(lambda _: True):
            found[beyond] = found[door.area] + 1
        return found

    def route(self, is_goal: Callable[[str], bool], usable: Callable[[Thing], bool]) -> list[Thing]:
        """The fewest doors from here to another area that is a goal, or none."""
        entered_by: dict[str, Thing] = {}
        for door, beyond in self._spread(usable):
            if is_goal(beyond):
                doors = [door]
                while doors[-1].area != self._here:
                    doors.append(entered_by[doors[-1].area])
                return doors[::-1]
            entered_by[beyond] = door
        return []

    def last_door(
        self, is_goal: Callable[[str], bool], usable: Callable[[Thing], bool]
    ) -> Thing | None:
        """The door into the nearest area that is a goal."""
        return next(reversed(self.route(is_goal, usable)), None)

    def _spread(self, usable: Callable[[Thing], bool]) -> Iterator[tuple[Thing, str]]:
        """Breadth first from here: each area that can be entered, with the door into it."""
        queue = deque([self._here])
        reached = {self._here}
        while queue:
            area = queue.popleft()
            told = (thing for thing in self._told if thing.area == area)
            for door in self.visited.get(area, told):
                beyond = self.destination(door)
                if beyond is None or beyond in reached or not usable(door):
                    continue
                yield door, beyond
                if beyond:
                    reached.add(beyond)
                    queue.append(beyond)
