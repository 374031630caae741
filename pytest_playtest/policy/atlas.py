"""What has been seen of each area, and the doors between them."""

from collections import deque
from collections.abc import Callable, Iterator

from pytest_playtest.model import Observation, Thing


class Atlas:
    """The things of each area as they were last seen."""

    def __init__(self) -> None:
        self.visited: dict[str, list[Thing]] = {}
        self.leads_to: dict[tuple[str, str], str] = {}
        """Where each (area, thing) was seen to lead."""
        self._told: list[Thing] = []
        self._here = ""

    def see(self, observation: Observation) -> None:
        """Take in what is here. Things found earlier are kept until they are looked for again."""
        self._here = observation.area
        if observation.position is None:
            return
        self._told = [thing for thing in observation.things if not thing.present]
        present = [thing for thing in observation.things if thing.present]
        if not observation.surveyed:
            ids = {thing.id for thing in present}
            before = self.visited.get(observation.area, [])
            present += [thing for thing in before if thing.discovered and thing.id not in ids]
        self.visited[observation.area] = sorted(present, key=lambda thing: thing.distance)

    def things(self) -> Iterator[Thing]:
        """All that is known, the nearest first."""
        yield from self.visited.get(self._here, [])
        for area, things in self.visited.items():
            if area != self._here:
                yield from things
        yield from (thing for thing in self._told if thing.area not in self.visited)

    def destination(self, thing: Thing) -> str | None:
        """The area that a thing leads to: "" if that is unknown, and None if it is no door."""
        return thing.to or self.leads_to.get((thing.area, thing.id), thing.to)

    def first_door(
        self, is_goal: Callable[[str], bool], usable: Callable[[Thing], bool]
    ) -> Thing | None:
        """The door to take from here, on the way through fewest doors to an area that is a goal."""
        doors = [t for t in self.things() if self.destination(t) is not None and usable(t)]
        queue: deque[tuple[str, Thing | None]] = deque([(self._here, None)])
        reached = {self._here}
        while queue:
            area, first = queue.popleft()
            for door in doors:
                beyond = self.destination(door) or ""
                if door.area != area or beyond in reached:
                    continue
                if is_goal(beyond):
                    return first or door
                if beyond:
                    reached.add(beyond)
                    queue.append((beyond, first or door))
        return None
