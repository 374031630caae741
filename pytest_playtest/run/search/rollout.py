"""One play of a search: back to a junction, an untried move, and on while there is news."""

from collections import ChainMap, Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from pytest_playtest.core.observation import FPS, Mode
from pytest_playtest.core.steps import Action, Decision, Result
from pytest_playtest.engine.session import DoesNotRepeat
from pytest_playtest.run.loop import IsDone
from pytest_playtest.run.search.branch_player import RULE, BranchPlayer
from pytest_playtest.run.search.graph import (
    GO_ON,
    Graph,
    Kind,
    Node,
    Way,
    first_move_toward_untried,
)
from pytest_playtest.run.search.last_screens import Declared, End
from pytest_playtest.run.search.moves import label_of
from pytest_playtest.run.search.state_hasher import StateHasher, screen_of

_STALE_SECONDS = 120
_MOST_KNOWN_MOVES = 40


@dataclass(frozen=True)
class SearchOptions:
    """What all the rollouts of one search have in common."""

    declared: Declared = field(default_factory=Declared)
    tries_things: bool = True
    """If not, the world is left to the rules."""
    is_there: IsDone = lambda _loop: False
    must_stop: Callable[[], bool] = lambda: False


@dataclass(frozen=True)
class Task:
    """Where a rollout begins. With no node, it leads the way as the bot would by itself."""

    way: Way
    seconds: float
    node: str = ""
    move: str = ""
    number: int = 0
    """Rollouts of one round that meet in a state part again, each by its number."""


class Rollout:
    """One play. It changes neither the graph nor the caps, so several can play at once."""

    def __init__(
        self,
        graph: Graph,
        caps: Mapping[str, float],
        options: SearchOptions,
        task: Task,
        player: BranchPlayer,
    ) -> None:
        self.found: dict[str, Node] = {}
        self.taken: Counter[tuple[str, str]] = Counter()
        self.lines = player.lines
        self.hasher = StateHasher(caps)
        self.seconds = 0.0
        self.arrival: Way | None = None
        """The play, if it has what the search is for."""
        self.parting = ""
        """Where the game did not repeat, if it did not."""
        self._graph, self._options, self._task, self._player = graph, options, task, player
        self._nodes = ChainMap(self.found, graph.nodes)
        self._actions: dict[str, Action] = {}
        self._news_at = 0.0

    def play(self) -> None:
        """To its end."""
        loop, task = self._player.loop, self._task
        loop.deadline = task.seconds
        self._player.knows_it_stays = self._is_known_to_stay
        loop.session.on_pulse = self._stop_if_due
        with suppress(_Over):
            try:
                loop.restore(task.way.trace)
            except DoesNotRepeat as parting:
                self.parting = str(parting)
            self._news_at = loop.now.elapsed
            self._search()
        self.seconds = max(loop.now.elapsed, task.way.frames / FPS, 1)
        if task.node and task.move not in self._nodes[task.node].edges and self.parting:
            self._give_up_on(self._nodes[task.node], task.move)

    def _stop_if_due(self, *_pulse: object) -> None:
        """The way back, or one walk, may take longer than all the time that is left."""
        if self._options.must_stop():
            raise _Over

    def _search(self) -> None:
        task, idle = self._task, 0
        move: str | None = task.move
        if task.node and not self.parting:
            node = self._nodes[task.node]
            self._actions = self._player.moves(tries_things=self._options.tries_things)
        else:
            node = self._arrive()
            move = self._pick(node)
        while move and idle < _MOST_KNOWN_MOVES:
            is_new, lines = move not in node.edges, len(self.lines - self._graph.lines)
            is_news = not self._times(node, move)
            self.taken[node.screen, move] += 1
            after = self._make(node, move)
            self._own(node).connect(move, after.key, self._player.way)
            node, idle = self._nodes[after.key], 0 if is_new else idle + 1
            if is_news or len(self.lines - self._graph.lines) > lines:
                self._news_at = self._player.loop.now.elapsed
            is_stale = self._player.loop.now.elapsed - self._news_at > _STALE_SECONDS
            move = None if is_stale and task.node else self._pick(node)

    def _make(self, node: Node, move: str) -> Node:
        if move == GO_ON:
            self._player.set_out()
        elif action := self._actions.get(move):
            decision = self._player.advice if self._player.advises(action) else None
            decision = decision or Decision(action=action, rationale="it is untried", rule=RULE)
            attempt = self._player.choose(decision, label_of(action))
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
        return self._arrive(goes_on=move == GO_ON)

    def _arrive(self, *, goes_on: bool = False) -> Node:
        options, loop = self._options, self._player.loop

        def must_stop() -> bool:
            if options.is_there(loop):
                self.arrival = self._player.way
            return bool(self.arrival) or options.must_stop() or loop.now.elapsed >= loop.deadline

        end = self._player.play_on(must_stop, goes_on=goes_on, surveys=options.tries_things)
        if must_stop() and (end is None or self.arrival):
            raise _Over
        node = self._terminal(end) if end else self._junction()
        known = self._nodes.get(node.key)
        if known is None:
            self.found[node.key] = node
        elif node.way.frames < known.way.frames:
            self._own(known).way = node.way
        return self._nodes[node.key]

    def _junction(self) -> Node:
        seen = self._player.loop.now
        self._actions = self._player.moves(tries_things=self._options.tries_things)
        moves = {GO_ON: GO_ON} if seen.mode is Mode.WORLD else {}
        moves |= {name: label_of(action) for name, action in self._actions.items()}
        key = self.hasher.key_of(seen, self._player.loop.session.variables(widely=True))
        text = (seen.quest or seen.area) if seen.mode is Mode.WORLD else seen.text
        return Node(key, Kind.JUNCTION, seen.stage, text, self._player.way, screen_of(seen), moves)

    def _terminal(self, end: End) -> Node:
        (kind, name), session = end, self._player.loop.session
        failure = session.failure if kind is Kind.ERROR else None
        key = f"{kind.name} {failure.signature if failure else name}"
        screen, way = self._player.stillness, self._player.way_to_the_end(kind)
        key += f" {screen}" * (kind in (Kind.STALL, Kind.LOST))
        errors = tuple(self._player.errors)
        return Node(key, kind, session.stage, name, way, screen, failure=failure, errors=errors)

    def _is_known_to_stay(self, stillness: str) -> bool:
        """An ending stays whichever choice led to it."""
        screen = stillness.rpartition("\0")[2]
        return any(
            it.screen == stillness or (it.kind is Kind.ENDING and it.screen.endswith(screen))
            for it in self._nodes.values()
        )

    def _pick(self, node: Node) -> str | None:
        if node.kind is not Kind.JUNCTION:
            return None
        fitting = (it for it, action in self._actions.items() if self._player.advises(action))
        advised = next(fitting, None)
        if GO_ON in node.moves:
            advised = GO_ON if self._player.advice else None
        is_due = not self._task.node or (advised == GO_ON and advised in node.untried)
        if advised in node.moves and is_due:
            return advised
        if untried := node.untried:
            turn = self._task.number % len(untried)
            return min(untried[turn:] + untried[:turn], key=lambda it: self._times(node, it))
        return first_move_toward_untried(node, self._nodes)

    def _times(self, node: Node, move: str) -> int:
        return self._graph.taken[node.screen, move] + self.taken[node.screen, move]

    def _own(self, node: Node) -> Node:
        if node.key not in self.found:
            self.found[node.key] = self._graph.nodes[node.key].copy()
        return self.found[node.key]

    def _give_up_on(self, node: Node, move: str) -> None:
        lost = Node("LOST", Kind.LOST, node.stage, "the game does not repeat", node.way)
        self.found.setdefault(lost.key, lost)
        self._own(node).connect(move, lost.key, node.way)


class _Over(Exception):
    """The rollout's time is up, or it has arrived."""
