"""Makes up a count, such as of coins, that the recorded play also raised in passing."""

from collections.abc import Collection, Iterator

from pytest_playtest.core.beats import Lookup
from pytest_playtest.core.steps import Action
from pytest_playtest.engine.session import Session
from pytest_playtest.run.following.aiming import walk_to

_MOST_TRIES = 12


def others_like(kind: str, session: Session, visited: Collection[str]) -> Iterator[Action]:
    """Walks to the nearest things of a kind, each asked for when the one before is over."""
    tried = set(visited)
    for _ in range(_MOST_TRIES):
        lookup = Lookup(kind=kind, at=session.observation.position or ())
        alike = (it for it in session.look_up(lookup).candidates if it.kind == kind and it.is_shown)
        thing = next((it for it in alike if it.id not in tried), None)
        if thing is None:
            return
        tried.add(thing.id)
        yield walk_to(thing)
