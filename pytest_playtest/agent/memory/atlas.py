"""What has been seen of each area, and the doors between them."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator

from pytest_playtest.core.observation import Observation, Position, Thing
from pytest_playtest.core.steps import Attempt, Purpose, Result

_AT_THE_DOOR_SECONDS = 0.8


def _is_aimed_at_a_door(attempt: Attempt) -> bool:
    return any(it.id == attempt.action.target and it.to is not None for it in attempt.before.things)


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
        self.leads_back: dict[tuple[str, str], str] = {}
        self.entrance = ("", "")
        """The (area, door) by which the player came here."""
        self.dead_ends: dict[tuple[str, str], set[tuple[str, str]]] = {}
        """For a (stage, area), the entrances from which its goal is out of reach."""
        self._arrival: tuple[str, str, Position | None] | None = None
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
        self._see_the_way_back(observation)

    def follow(self, attempt: Attempt, now: Observation, cause: Attempt | None) -> None:
        """Take in an attempt. `cause` is the latest that touched something in the world."""
        self._see_barriers(attempt)
        # A battle screen is no area to walk in, so the opponent is no door.
        if not (
            cause and attempt.effect.area and now.has_a_world and now.area != cause.before.area
        ):
            return
        door = attempt.outcome.found.touched
        if cause.action.arguments.click:
            door = cause.action.target
        elif cause.decision.purpose is not Purpose.GOAL or _is_aimed_at_a_door(cause):
            door = door or cause.action.target
        # On the way to one door the player may go through another, which says where it leads.
        doors = self.visited.get(cause.before.area, [])
        if any(
            it.id == door and it.discovered and it.to not in (None, "", now.area) for it in doors
        ):
            door = next((it.id for it in doors if it.to == now.area), door)
        if door and attempt.before.area == cause.before.area:
            self.leads_to[cause.before.area, door] = now.area
            self.entrance = (cause.before.area, door)
            self._arrival = (cause.before.area, now.area, now.position)

    def cut_off(self, stage: str) -> None:
        """The goal of this stage lies in this area, but cannot be got to from this way in."""
        self.dead_ends.setdefault((stage, self._here), set()).add(self.entrance)

    def is_cut_off(self, stage: str, area: str) -> bool:
        """Whether going straight for a goal there is known to be of no use."""
        tried = self.dead_ends.get((stage, area))
        return bool(tried) and (area != self._here or self.entrance in (tried or ()))

    def other_ways_in(self, stage: str, area: str) -> list[Thing]:
        """The known doors into an area, less those that led to the wrong part of it."""
        tried = self.dead_ends.get((stage, area), set())
        doors = (it for it in self.things() if it.area != area and self.destination(it) == area)
        return [door for door in doors if (door.area, door.id) not in tried]

    def _see_the_way_back(self, observation: Observation) -> None:
        """Until it is tried, the door at which the player came in is taken to lead back."""
        if self._arrival is None or not observation.surveyed:
            return
        (came_from, area, place), self._arrival = self._arrival, None
        if area == observation.area and place:
            doors = [it for it in self.visited[area] if it.to == "" and it.discovered]
            if doors and doors[0].distance < _AT_THE_DOOR_SECONDS:
                self.leads_back[area, doors[0].id] = came_from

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
        place = (thing.area, thing.id)
        seen = self.leads_to.get(place) or self.leads_back.get(place, thing.to)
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
