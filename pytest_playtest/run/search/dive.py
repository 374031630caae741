"""One play of a search: back to a junction, an untried move, and on while there is news."""

from collections import ChainMap, Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from pytest_playtest.core.observation import FPS, Mode
from pytest_playtest.core.steps import Action, Decision, Result
from pytest_playtest.engine.session import DoesNotRepeat
from pytest_playtest.run.loop import Loop, Objective
from pytest_playtest.run.search.graph import GO_ON, Graph, Kind, Node, Way, first_move_toward
from pytest_playtest.run.search.last_screens import Declared, End
from pytest_playtest.run.search.moves import label_of
from pytest_playtest.run.search.sameness import Sameness, screen_of
from pytest_playtest.run.search.traveller import RULE, Traveller

_STALE_SECONDS = 120
_MOST_KNOWN_MOVES = 40


@dataclass(frozen=True)
class Brief:
    """What all the dives of one search have in common."""

    declared: Declared = field(default_factory=Declared)
    tries_things: bool = True
    """If not, the world is left to the rules."""
    is_there: Callable[[Loop], object] = lambda _loop: False
    """Whether a play has what the search is for."""
    must_stop: Callable[[], bool] = lambda: False


@dataclass(frozen=True)
class Task:
    """Where a dive begins. With no node, it leads the way as the bot would by itself."""

    way: Way
    seconds: float
    node: str = ""
    move: str = ""
    number: int = 0
    """Dives of one round that meet in a state part again, each by its number."""


class Dive:
    """It changes nothing that it is given, so several can play at once."""

    def __init__(self, graph: Graph, caps: Mapping[str, float], brief: Brief, task: Task) -> None:
        self.found: dict[str, Node] = {}
        self.taken: Counter[tuple[str, str]] = Counter()
        self.lines: set[str] = set()
        self.sameness = Sameness(caps)
        self.seconds = 0.0
        self.arrival: Way | None = None
        """The play, if it has what the search is for."""
        self.parting = ""
        """Where the game did not repeat, if it did not."""
        self._graph, self._brief, self._task = graph, brief, task
        self._nodes = ChainMap(self.found, graph.nodes)
        self._actions: dict[str, Action] = {}
        self._news_at = 0.0

    def play(self, traveller: Traveller) -> None:
        """To its end."""
        loop, task = traveller.loop, self._task
        loop.deadline = task.seconds
        traveller.knows_it_stays = self._is_known_to_stay
        loop.session.on_pulse = self._stop_if_due
        with suppress(_Over):
            try:
                loop.restore(task.way.trace)
            except DoesNotRepeat as parting:
                self.parting = str(parting)
            self._news_at = loop.now.elapsed
            loop.play(self._search(traveller))
        self.lines = traveller.lines
        self.seconds = max(loop.now.elapsed, task.way.frames / FPS, 1)
        if task.node and task.move not in self._nodes[task.node].edges and self.parting:
            self._give_up_on(self._nodes[task.node], task.move)

    def _stop_if_due(self, *_pulse: object) -> None:
        """The way back, or one walk, may take longer than all the time that is left."""
        if self._brief.must_stop():
            raise _Over

    def _search(self, traveller: Traveller) -> Objective[None]:
        task, idle = self._task, 0
        is_back = task.node and not self.parting
        node = self._resume(traveller) if is_back else (yield from self._arrive(traveller))
        move = task.move if is_back else self._pick(node, traveller)
        while move and idle < _MOST_KNOWN_MOVES:
            is_new, lines = move not in node.edges, len(traveller.lines - self._graph.lines)
            is_news = not self._times(node, move)
            self.taken[node.screen, move] += 1
            after = yield from self._make(node, move, traveller)
            self._own(node).connect(move, after.key, traveller.way)
            node, idle = self._nodes[after.key], 0 if is_new else idle + 1
            if is_news or len(traveller.lines - self._graph.lines) > lines:
                self._news_at = traveller.loop.now.elapsed
            is_stale = traveller.loop.now.elapsed - self._news_at > _STALE_SECONDS
            move = None if is_stale and task.node else self._pick(node, traveller)

    def _resume(self, traveller: Traveller) -> Node:
        self._actions = traveller.moves(tries_things=self._brief.tries_things)
        return self._nodes[self._task.node]

    def _make(self, node: Node, move: str, traveller: Traveller) -> Objective[Node]:
        if move == GO_ON:
            traveller.set_out()
        elif action := self._actions.get(move):
            decision = traveller.advice if traveller.advises(action) else None
            decision = decision or Decision(action=action, rationale="it is untried", rule=RULE)
            attempt = yield from traveller.choose(decision, label_of(action))
            outcome, effect = attempt.outcome, attempt.effect
            # A piece that now lies elsewhere makes another state, which has the same key.
            is_hidden = action.arguments.drag and not (outcome.result.failed or effect.changes)
            self._own(node).is_unsure |= bool(is_hidden)
            is_sealed = outcome.found.searched_all and not outcome.found.leaps
            has_failed = outcome.result is Result.UNREACHABLE and not is_sealed
            self._own(node).is_unsure |= has_failed or outcome.result is Result.TIMED_OUT
        else:
            self._give_up_on(node, move)
            raise _Over
        return (yield from self._arrive(traveller, goes_on=move == GO_ON))

    def _arrive(self, traveller: Traveller, *, goes_on: bool = False) -> Objective[Node]:
        brief, loop = self._brief, traveller.loop

        def must_stop() -> bool:
            if brief.is_there(loop):
                self.arrival = traveller.way
            return bool(self.arrival) or brief.must_stop() or loop.now.elapsed >= loop.deadline

        end = yield from traveller.travel(must_stop, goes_on=goes_on, surveys=brief.tries_things)
        if must_stop() and (end is None or self.arrival):
            raise _Over
        node = self._terminal(end, traveller) if end else self._junction(traveller)
        known = self._nodes.get(node.key)
        if known is None:
            self.found[node.key] = node
        elif node.way.frames < known.way.frames:
            self._own(known).way = node.way
        return self._nodes[node.key]

    def _junction(self, traveller: Traveller) -> Node:
        seen = traveller.loop.now
        self._actions = traveller.moves(tries_things=self._brief.tries_things)
        moves = {GO_ON: GO_ON} if seen.mode is Mode.WORLD else {}
        moves |= {name: label_of(action) for name, action in self._actions.items()}
        key = self.sameness.key_of(seen, traveller.loop.session.variables(widely=True))
        text = (seen.quest or seen.area) if seen.mode is Mode.WORLD else seen.text
        return Node(key, Kind.JUNCTION, seen.stage, text, traveller.way, screen_of(seen), moves)

    @staticmethod
    def _terminal(end: End, traveller: Traveller) -> Node:
        (kind, name), session = end, traveller.loop.session
        failure = session.failure if kind is Kind.ERROR else None
        key = f"{kind.name} {failure.signature if failure else name}"
        key += f" {traveller.stillness}" * (kind in (Kind.STALL, Kind.LOST))
        way = traveller.way_to_the_end(kind)
        return Node(
            key,
            kind,
            session.stage,
            name,
            way,
            traveller.stillness,
            failure=failure,
            errors=tuple(traveller.errors),
        )

    def _is_known_to_stay(self, stillness: str) -> bool:
        """An ending stays whichever choice led to it."""
        screen = stillness.rpartition("\0")[2]
        return any(
            it.screen == stillness or (it.kind is Kind.ENDING and it.screen.endswith(screen))
            for it in self._nodes.values()
        )

    def _pick(self, node: Node, traveller: Traveller) -> str | None:
        if node.kind is not Kind.JUNCTION:
            return None
        advised = next(
            (it for it, action in self._actions.items() if traveller.advises(action)), None
        )
        if GO_ON in node.moves:
            advised = GO_ON if traveller.advice else None
        if advised in node.moves and (
            not self._task.node or (advised == GO_ON and advised in node.untried)
        ):
            return advised
        if untried := node.untried:
            turn = self._task.number % len(untried)
            return min(untried[turn:] + untried[:turn], key=lambda it: self._times(node, it))
        return first_move_toward(node, self._nodes, lambda it: it.untried)

    def _times(self, node: Node, move: str) -> int:
        return self._graph.taken[node.screen, move] + self.taken[node.screen, move]

    def _own(self, node: Node) -> Node:
        if node.key not in self.found:
            self.found[node.key] = self._graph.nodes[node.key].copy()
        return self.found[node.key]

    def _give_up_on(self, node: Node, move: str) -> None:
        lost = replace(node, key="LOST", kind=Kind.LOST, text="the game does not repeat", screen="")
        self.found.setdefault(lost.key, replace(lost, moves={}, edges={}, ways_on={}))
        self._own(node).connect(move, lost.key, node.way)


class _Over(Exception):
    """The dive's time is up, or it has arrived."""
