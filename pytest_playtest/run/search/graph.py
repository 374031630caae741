"""The states of a story that have been met, and the moves between them."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from pytest_playtest.agent.beliefs.beliefs import Beliefs
from pytest_playtest.core.failure import Failure, ScriptError
from pytest_playtest.core.trace import Trace
from pytest_playtest.model.steps import Step

GO_ON = "go on"
"""The move that leaves the world to the rules, until the story changes."""


class Kind(Enum):
    """What a state is. Only a junction has moves."""

    JUNCTION = auto()
    ENDING = auto()
    PAGE = auto()
    """Words that stay, where the story was being told. It is an ending, or a stall."""
    STALL = auto()
    DEAD_END = auto()
    GAME_OVER = auto()
    ERROR = auto()
    LOST = auto()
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

    def copy(self) -> "Node":
        """One that a dive may change."""
        return replace(self, edges=dict(self.edges), ways_on=dict(self.ways_on))

    def connect(self, move: str, key: str, way: Way) -> None:
        """Take in where a move led."""
        self.is_unsure |= self.edges.setdefault(move, key) != key and move != GO_ON
        self.led_on_to |= {key} if move == GO_ON else set()
        known = self.ways_on.get(move)
        if self.edges[move] == key and (known is None or way.frames < known.frames):
            self.ways_on[move] = way


class Graph:
    """Dives only read it. What they found is merged in between two rounds."""

    def __init__(self) -> None:
        self.nodes: dict[str, Node] = {}
        self.taken: Counter[tuple[str, str]] = Counter()
        """How often each move was made, by screen and id."""
        self.lines: set[str] = set()

    def merge(self, found: Mapping[str, Node]) -> None:
        """Take in a dive's nodes."""
        for key, node in found.items():
            own = self.nodes.setdefault(key, node)
            own.is_unsure |= node.is_unsure
            own.led_on_to |= node.led_on_to
            own.way = min(own.way, node.way, key=lambda way: way.frames)
            for move, target in node.edges.items():
                own.connect(move, target, node.ways_on[move])

    def of_kind(self, *kinds: Kind) -> list[Node]:
        """In the order in which they were met."""
        return [node for node in self.nodes.values() if node.kind in kinds]

    def frontier(self) -> Iterator[tuple[Node, str]]:
        """Every move that has yet to be made."""
        return ((node, move) for node in self.nodes.values() for move in node.untried)

    def fatal_moves(self) -> Iterator[tuple[Node, str]]:
        """Those that lead from a state with hope to one with none.

        With no ending known, any state could be meant as the last, so only a stall has no hope.
        """
        has_an_ending = bool(self.of_kind(Kind.ENDING))
        sources = defaultdict(list)
        for node in self.nodes.values():
            for target in (*node.edges.values(), *node.led_on_to):
                sources[target].append(node.key)
        hopeful = [
            key
            for key, node in self.nodes.items()
            if node.kind is not Kind.DEAD_END
            and (
                node.kind is not Kind.JUNCTION
                or node.untried
                or node.is_unsure
                or not has_an_ending
            )
        ]
        has_hope = set(hopeful)
        for key in hopeful:
            hopeful += [it for it in dict.fromkeys(sources[key]) if it not in has_hope]
            has_hope.update(sources[key])
        for key, node in self.nodes.items():
            for move, target in node.edges.items() if key in has_hope else ():
                if target not in has_hope:
                    yield node, move


def first_move_toward(
    start: Node, nodes: Mapping[str, Node], is_wanted: Callable[[Node], object]
) -> str | None:
    """On the shortest way by known edges."""
    queue = deque((target, move) for move, target in start.edges.items())
    seen = {start.key}
    while queue:
        key, first = queue.popleft()
        if key not in seen:
            seen.add(key)
            if is_wanted(nodes[key]):
                return first
            queue.extend((target, first) for target in nodes[key].edges.values())
    return None
