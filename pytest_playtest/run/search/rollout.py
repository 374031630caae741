"""One play of a search: back to a junction, an untried move, and on while there is news."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from pytest_playtest.core.observation import FPS, Mode
from pytest_playtest.core.steps import Action, Decision, Result
from pytest_playtest.engine.session import DoesNotRepeat
from pytest_playtest.run.loop import IsDone
from pytest_playtest.run.search.branch_player import RULE, BranchPlayer, FailureCheck
from pytest_playtest.run.search.graph import GO_ON, Kind, Node, Way
from pytest_playtest.run.search.last_screens import Declared
from pytest_playtest.run.search.moves import label_of
from pytest_playtest.run.search.state_hasher import VISITS, StateHasher, screen_of

_STALE_SECONDS = 120
_MOST_KNOWN_MOVES = 40
# A single flag may only say which page of a hub is open.
_LEAST_FLAGS = 2


@dataclass(frozen=True)
class SearchOptions:
    """What all the rollouts of one search have in common."""

    declared: Declared = field(default_factory=Declared)
    tries_things: bool = True
    """If not, the world is left to the rules."""
    check: FailureCheck = lambda _loop: None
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
        self._options, self._task, self._player = options, task, player
        self._hasher = StateHasher(self.graph.caps)
        self._actions: dict[str, Action] = {}

    def play(self) -> None:
        """Play until the time is up, or nothing new is within reach."""
        loop, task = self._player.loop, self._task
        loop.deadline = task.seconds
        loop.session.on_pulse = self._stop_if_due
        with suppress(_RolloutEnded):
            start = self.graph.nodes.get(task.node)
            try:
                loop.restore(task.way.trace)
            except DoesNotRepeat:
                if start:
                    self._give_up_on(start, task.move)
                start = None
            self._search(start)
        self.seconds = max(loop.now.elapsed, task.way.frames / FPS, 1)

    def _stop_if_due(self, *_pulse: object) -> None:
        """The way back, or one walk, may take longer than all the time that is left."""
        if self._options.must_stop():
            raise _RolloutEnded

    def _search(self, start: Node | None) -> None:
        graph, player, known_moves = self.graph, self._player, 0
        if start:
            self._actions = player.moves(start.kind, tries_things=self._options.tries_things)
        node = start or self._arrive()
        move, news_at = self._task.move if start else self._pick(node), player.loop.now.elapsed
        while move and known_moves < _MOST_KNOWN_MOVES:
            known_moves = known_moves + 1 if move in node.edges else 0
            is_news, lines = graph.novelty(node, move), len(graph.lines)
            graph.note_try(node, move)
            way_here = player.way
            after = self._make(node, move)
            node.connect(move, after.key, player.way.with_shorter_start(node.way, way_here))
            node, now = after, player.loop.now.elapsed
            news_at = now if is_news or len(graph.lines) > lines else news_at
            move = None if now - news_at > _STALE_SECONDS and self._task.node else self._pick(node)

    def _make(self, node: Node, move: str) -> Node:
        self._player.last_page = None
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
        return self._arrive(node, goes_on=move == GO_ON and node.in_world)

    def _arrive(self, before: Node | None = None, *, goes_on: bool = False) -> Node:
        options, loop = self._options, self._player.loop

        def must_stop() -> bool:
            if options.is_there(loop):
                self.arrival = self._player.way
            return bool(self.arrival) or options.must_stop() or loop.now.elapsed >= loop.deadline

        end = self._player.play_on(must_stop, goes_on=goes_on, surveys=options.tries_things)
        if must_stop() and (end is None or self.arrival):
            raise _RolloutEnded
        kind, name = end or (Kind.JUNCTION, "")
        self._actions = self._player.moves(kind, tries_things=options.tries_things)
        node = (
            self._junction(kind, name) if self._actions or not end else self._terminal(kind, name)
        )
        return self.graph.add((before and self._replayed_ending(before, node)) or node)

    def _junction(self, kind: Kind, name: str) -> Node:
        seen, graph = self._player.loop.now, self.graph
        in_world = seen.mode is Mode.WORLD and kind is Kind.JUNCTION
        moves = {move: label_of(action) for move, action in self._actions.items()}
        if in_world or (seen.mode is Mode.DIALOGUE and kind is Kind.JUNCTION):
            moves = {GO_ON: GO_ON} | moves
        state = self._player.loop.session.whole_state()
        # A variable that is too large to read leaves the search incomplete, as a cap does.
        graph.caps |= dict.fromkeys(state.get("unread", ()), math.inf)
        key = self._hasher.key_of(seen, state.get("variables", {}))
        values = self._hasher.values
        graph.first_values = graph.first_values if graph.nodes else values
        facts = frozenset(f"{k}={v}" for k, v in values.items() if graph.first_values.get(k) != v)
        text = name or ((seen.quest or seen.area) if in_world else seen.text)
        return Node(
            key, kind, seen.stage, text, self._player.way, screen_of(seen), moves, facts, in_world
        )

    def _terminal(self, kind: Kind, name: str) -> Node:
        player = self._player
        key = f"{kind.name} {player.failure.signature if player.failure else name}"
        screen, way = player.stall_key, player.way_to_the_end(kind)
        # The way to an ending stops at its own screen, and not at the title that follows it.
        if kind is Kind.ENDING and player.last_page and player.last_page[0] == name:
            way = player.last_page[1]
        key += f" {screen}" * (kind in (Kind.STALL, Kind.LOST))
        return Node(key, kind, player.loop.session.stage, name, way, screen, failure=player.failure)

    def _replayed_ending(self, before: Node, after: Node) -> Node | None:
        """A screen whose one button leads to the first junction is an ending, or a hub's page.

        It is an ending if it says so, or if the game has forgotten the flags that it had set.
        """
        first = next(iter(self.graph.nodes.values()))
        if self._player.last_page is None or after.in_world or not after.reads_like(first):
            return None
        name, way, is_told = self._player.last_page
        flags = {it for it in before.facts if it.endswith("=True") or it.startswith(VISITS)}
        if is_told or (len(flags) >= _LEAST_FLAGS and flags.isdisjoint(after.facts)):
            return Node(f"{Kind.ENDING.name} {name}", Kind.ENDING, before.stage, name, way)
        return None

    def _pick(self, node: Node) -> str | None:
        graph, untried = self.graph, self.graph.untried(node)
        fitting = (it for it, action in self._actions.items() if self._player.advises(action))
        advised = next(fitting, None)
        if node.in_world:
            advised = GO_ON if self._player.advice else None
        is_due = not self._task.node or (advised == GO_ON and advised in untried)
        if advised in node.moves and is_due:
            return advised
        if not untried:
            return graph.first_move_toward_untried(node)
        # An idle button leaves the play where it is, so pressing it first saves a launch.
        turn = self._task.number % len(untried)
        return min(
            untried[turn:] + untried[:turn],
            key=lambda it: (
                it not in graph.idle_buttons,
                -graph.novelty(node, it),
                graph.taken[node.screen, it],
            ),
        )

    def _give_up_on(self, node: Node, move: str) -> None:
        lost = Node("LOST", Kind.LOST, node.stage, "the game does not repeat", node.way)
        node.connect(move, self.graph.add(lost).key, node.way)


class _RolloutEnded(Exception):
    """The rollout's time is up, or it has arrived."""
