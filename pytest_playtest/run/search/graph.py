"""The states of a story that have been met, and the moves between them."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum

from pytest_playtest.agent.beliefs.beliefs import Beliefs
from pytest_playtest.core.failure import Failure, ScriptError
from pytest_playtest.core.trace import Trace
from pytest_playtest.model.steps import Step

GO_ON = "go on"
"""The move that leaves the world to the rules, until the story changes."""


class Kind(Enum):
    """What a state is. Only a junction has moves. The values are those of the story map."""

    JUNCTION = "junction"
    ENDING = "ending"
    PAGE = "page"
    """Words that stay, where the story was being told. It is an ending, or a stall."""
    STALL = "stall"
    DEAD_END = "dead end"
    GAME_OVER = "game over"
    ERROR = "error"
    LOST = "unexplored"
    """The bot got no further, and nothing shows that a person would not."""


@dataclass(frozen=True)
class Way:
    """One unbroken play from the launch, with what is needed to go on from its end."""

    trace: Trace
    beliefs: Beliefs
    steps: tuple[Step, ...] = ()
    """The same as a walkthrough."""
    choices: tuple[str, ...] = ()
    title: tuple[str, ...] = ()
    """The scene and the buttons of the game's first menu."""
    has_begun: bool = False
    """Whether it is past the menus that come before the story."""

    @property
    def frames(self) -> int:
        """How long it is."""
        return self.trace[-1].frame if self.trace else 0


@dataclass
class Node:
    """A state. Two that are the same for the story have one key."""

    key: str
    kind: Kind
    stage: str
    text: str
    """The question, the area, the ending's name or the error."""
    way: Way
    screen: str = ""
    """Equal for states that look alike."""
    moves: dict[str, str] = field(default_factory=dict)
    """Each one's label, by its id."""
    edges: dict[str, str] = field(default_factory=dict)
    ways_on: dict[str, Way] = field(default_factory=dict)
    """For each edge, a play that ends with it."""
    led_on_to: frozenset[str] = frozenset()
    """Every state that the rules have gone on to from here. They remember, so it differs."""
    is_unsure: bool = False
    """Whether a move from here failed, did not always lead to one place, or changed what no
    variable shows."""
    failure: Failure | None = None
    errors: tuple[ScriptError, ...] = ()

    @property
    def untried(self) -> list[str]:
        """The ids of the moves that have never been made."""
        return [move for move in self.moves if move not in self.edges]

    def may_end(self, has_an_ending: bool) -> bool:
        """Whether the story may end well here, or by a move whose outcome is not known."""
        is_settled = self.kind is Kind.JUNCTION and not (self.untried or self.is_unsure)
        return not (self.kind is Kind.DEAD_END or (is_settled and has_an_ending))

    def copy(self) -> "Node":
        """One that can be changed apart from this."""
        return replace(self, edges=dict(self.edges), ways_on=dict(self.ways_on))

    def connect(self, move: str, key: str, way: Way) -> None:
        """Take in where a move led."""
        self.is_unsure |= self.edges.setdefault(move, key) != key and move != GO_ON
        self.led_on_to |= {key} if move == GO_ON else set()
        known = self.ways_on.get(move)
        if self.edges[move] == key and (known is None or way.frames < known.frames):
            self.ways_on[move] = way


@dataclass
class Graph:
    """All that a search knows. Each rollout adds to a copy, which is merged after the round."""

    nodes: dict[str, Node] = field(default_factory=dict)
    taken: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How often each move was made, by screen and id."""
    lines: set[str] = field(default_factory=set)
    caps: dict[str, float] = field(default_factory=dict)
    """The limits that a `StateHasher` has put on counts which only rise."""

    def copy(self) -> "Graph":
        """One that can be changed apart from this."""
        nodes = {key: node.copy() for key, node in self.nodes.items()}
        return Graph(nodes, self.taken.copy(), set(self.lines), dict(self.caps))

    def merge(self, copies: Iterable["Graph"]) -> None:
        """Take in what has been added to copies of the graph as it is now."""
        taken_before = self.taken.copy()
        for other in copies:
            self.taken += other.taken - taken_before
            self.lines |= other.lines
            self.caps |= {k: min(cap, self.caps.get(k, cap)) for k, cap in other.caps.items()}
            for node in other.nodes.values():
                own = self.add(node)
                own.is_unsure |= node.is_unsure
                own.led_on_to |= node.led_on_to
                for move, target in node.edges.items():
                    own.connect(move, target, node.ways_on[move])

    def add(self, node: Node) -> Node:
        """Returns the graph's own node of that key, which keeps the shorter way."""
        own = self.nodes.setdefault(node.key, node)
        own.way = min(own.way, node.way, key=lambda way: way.frames)
        return own

    def has_a_stall(self, stall_key: str) -> bool:
        """Whether a play has seen that screen stay. An ending stays whichever choice led to it."""
        screen = stall_key.rpartition("\0")[2]
        return any(
            it.screen == stall_key or (it.kind is Kind.ENDING and it.screen.endswith(screen))
            for it in self.nodes.values()
        )

    def of_kind(self, kind: Kind) -> list[Node]:
        """In the order in which they were met."""
        return [node for node in self.nodes.values() if node.kind is kind]

    def frontier(self) -> list[tuple[Node, str]]:
        """Every move that has yet to be made."""
        return [(node, move) for node in self.nodes.values() for move in node.untried]

    def fatal_moves(self) -> Iterator[tuple[Node, str]]:
        """Those after which the story can no longer end, though it could before.

        With no ending known, any state could be meant as the last, so only a stall is fatal.
        """
        has_an_ending = bool(self.of_kind(Kind.ENDING))
        sources = defaultdict(list)
        for node in self.nodes.values():
            for target in (*node.edges.values(), *node.led_on_to):
                sources[target].append(node.key)
        queue = [key for key, node in self.nodes.items() if node.may_end(has_an_ending)]
        can_end = set(queue)
        for key in queue:
            queue += [it for it in dict.fromkeys(sources[key]) if it not in can_end]
            can_end.update(sources[key])
        for key, node in self.nodes.items():
            for move, target in node.edges.items() if key in can_end else ():
                if target not in can_end:
                    yield node, move

    def first_move_toward_untried(self, start: Node) -> str | None:
        """On the shortest way, by known edges, to a state with an untried move."""
        queue = deque((target, move) for move, target in start.edges.items())
        seen = {start.key}
        while queue:
            key, first = queue.popleft()
            if key not in seen:
                seen.add(key)
                if self.nodes[key].untried:
                    return first
                queue.extend((target, first) for target in self.nodes[key].edges.values())
        return None
