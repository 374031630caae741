"""One play of a search: back to a junction, an untried move, and on while there is news."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from pytest_playtest.core.observation import FPS, Mode
from pytest_playtest.core.steps import Action, Decision, Result
from pytest_playtest.engine.session import DoesNotRepeat
from pytest_playtest.run.loop import IsDone
from pytest_playtest.run.search.branch_player import RULE, BranchPlayer
from pytest_playtest.run.search.graph import GO_ON, Kind, Node, Way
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
    """Its place in the round, so that rollouts which meet in one state pick different moves."""


class Rollout:
    """One play. It changes only its player's copy of the graph, so several can play at once."""

    def __init__(self, options: SearchOptions, task: Task, player: BranchPlayer) -> None:
        self.graph = player.graph
        self.seconds = 0.0
        self.arrival: Way | None = None
        """The play, if it has what the search is for."""
        self.divergence = ""
        """Where the game did not repeat, if it did not."""
        self._options, self._task, self._player = options, task, player
        self._hasher = StateHasher(self.graph.caps)
        self._actions: dict[str, Action] = {}
        self._news_at = 0.0

    def play(self) -> None:
        """Play until the time is up, or nothing new is within reach."""
        loop, task = self._player.loop, self._task
        loop.deadline = task.seconds
        loop.session.on_pulse = self._stop_if_due
        with suppress(_RolloutEnded):
            try:
                loop.restore(task.way.trace)
            except DoesNotRepeat as divergence:
                self.divergence = str(divergence)
            self._news_at = loop.now.elapsed
            self._search()
        self.seconds = max(loop.now.elapsed, task.way.frames / FPS, 1)
        if task.node and task.move not in self.graph.nodes[task.node].edges and self.divergence:
            self._give_up_on(self.graph.nodes[task.node], task.move)

    def _stop_if_due(self, *_pulse: object) -> None:
        """The way back, or one walk, may take longer than all the time that is left."""
        if self._options.must_stop():
            raise _RolloutEnded

    def _search(self) -> None:
        task, idle = self._task, 0
        move: str | None = task.move
        if task.node and not self.divergence:
            node = self.graph.nodes[task.node]
            self._actions = self._player.moves(tries_things=self._options.tries_things)
        else:
            node = self._arrive()
            move = self._pick(node)
        while move and idle < _MOST_KNOWN_MOVES:
            is_new, lines = move not in node.edges, len(self.graph.lines)
            is_news = not self.graph.taken[node.screen, move]
            self.graph.taken[node.screen, move] += 1
            after = self._make(node, move)
            node.connect(move, after.key, self._player.way)
            node, idle = after, 0 if is_new else idle + 1
            if is_news or len(self.graph.lines) > lines:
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
            is_sealed = outcome.found.searched_all and not outcome.found.leaps
            has_failed = outcome.result is Result.UNREACHABLE and not is_sealed
            node.is_unsure |= bool(is_hidden) or has_failed or outcome.result is Result.TIMED_OUT
        else:
            self._give_up_on(node, move)
            raise _RolloutEnded
        return self._arrive(goes_on=move == GO_ON)

    def _arrive(self, *, goes_on: bool = False) -> Node:
        options, loop = self._options, self._player.loop

        def must_stop() -> bool:
            if options.is_there(loop):
                self.arrival = self._player.way
            return bool(self.arrival) or options.must_stop() or loop.now.elapsed >= loop.deadline

        end = self._player.play_on(must_stop, goes_on=goes_on, surveys=options.tries_things)
        if must_stop() and (end is None or self.arrival):
            raise _RolloutEnded
        return self.graph.add(self._terminal(end) if end else self._junction())

    def _junction(self) -> Node:
        seen = self._player.loop.now
        self._actions = self._player.moves(tries_things=self._options.tries_things)
        moves = {GO_ON: GO_ON} if seen.mode is Mode.WORLD else {}
        moves |= {name: label_of(action) for name, action in self._actions.items()}
        key = self._hasher.key_of(seen, self._player.loop.session.variables(widely=True))
        text = (seen.quest or seen.area) if seen.mode is Mode.WORLD else seen.text
        return Node(key, Kind.JUNCTION, seen.stage, text, self._player.way, screen_of(seen), moves)

    def _terminal(self, end: End) -> Node:
        (kind, name), session = end, self._player.loop.session
        failure = session.failure if kind is Kind.ERROR else None
        key = f"{kind.name} {failure.signature if failure else name}"
        screen, way = self._player.stall_key, self._player.way_to_the_end(kind)
        key += f" {screen}" * (kind in (Kind.STALL, Kind.LOST))
        errors = tuple(self._player.errors)
        return Node(key, kind, session.stage, name, way, screen, failure=failure, errors=errors)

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
            in_turn = untried[turn:] + untried[:turn]
            return min(in_turn, key=lambda it: self.graph.taken[node.screen, it])
        return self.graph.first_move_toward_untried(node)

    def _give_up_on(self, node: Node, move: str) -> None:
        lost = Node("LOST", Kind.LOST, node.stage, "the game does not repeat", node.way)
        node.connect(move, self.graph.add(lost).key, node.way)


class _RolloutEnded(Exception):
    """The rollout's time is up, or it has arrived."""
