"""Turns a search's states into the places of the story map.

All the states at one question of the script are one place, whichever of its replies they offer. A
passage that is played through with no choice is a place too. If no addon provides a dialogue
script, states that look alike share a place.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import groupby, pairwise, takewhile
from typing import cast

from pytest_playtest.core import coverage
from pytest_playtest.core.coverage import Branch, Place, ScriptLine
from pytest_playtest.run.search.graph import GO_ON, Graph, Kind, Node, Route

_MOST_PLACES = 1000

_Key = tuple[str, str]
"""A place's passage, and what distinguishes it from other places in that passage."""


class MapBuilder:
    """Builds the story map of one graph. `script` has the game's dialogue lines by id."""

    def __init__(self, graph: Graph, script: Mapping[str, ScriptLine]) -> None:
        self._graph, self._script = graph, script
        self._keys = self._keys_of_nodes()
        self._places: dict[_Key, Place] = {}
        self._labels: defaultdict[_Key, dict[str, str]] = defaultdict(dict)
        self._targets: defaultdict[tuple[_Key, str], list[_Key]] = defaultdict(list)

    def places(self, fatal: Iterable[tuple[Node, str]]) -> tuple[Place, ...]:
        """Return the places, the beginning first. `fatal` has the moves that lead to dead ends."""
        nodes = list(self._graph.nodes.values())
        start = [self._follow("", node.route, node) for node in nodes[:1]]
        for node in nodes:
            key = self._add(node)
            self._labels[key] |= node.moves
            for move, target in node.edges.items():
                first = self._follow(key[0], node.routes_after[move], self._graph.nodes[target])
                self._targets[key, move].append(first)
        kept = list(dict.fromkeys([*start, *self._places]))[:_MOST_PLACES]
        numbers = {key: number for number, key in enumerate(kept)}
        fatal_moves = {(self._keys[node.key], move) for node, move in fatal}

        def branch(key: _Key, move: str, label: str) -> Branch:
            to = dict.fromkeys(numbers[it] for it in self._targets[key, move] if it in numbers)
            return Branch(label=label, to=tuple(to), is_fatal=(key, move) in fatal_moves)

        return tuple(
            self._places[key].but(
                branches=tuple(branch(key, *it) for it in self._labels[key].items())
            )
            for key in kept
        )

    def _keys_of_nodes(self) -> dict[str, _Key]:
        questions: dict[_Key, _Key] = {}
        keys, by_screen = {}, dict[str, _Key]()
        for node in self._graph.of_kind(Kind.CHOICE_POINT):
            replies = list(takewhile(lambda it: it.is_reply, reversed(self._lines_on(node.route))))
            if replies and not node.in_world:
                # Two states that offer one reply of a passage are at the same question.
                offered = [(replies[0].passage, it.id) for it in replies]
                key = next((questions[it] for it in offered if it in questions), offered[0])
                questions |= dict.fromkeys(offered, key)
                keys[node.key] = key
                by_screen.setdefault(node.screen, key)
        for node in self._graph.nodes.values():
            if node.kind is not Kind.CHOICE_POINT:
                keys[node.key] = "", f"{node.kind} {node.text}"
            keys.setdefault(node.key, by_screen.get(node.screen, ("", node.screen)))
        return keys

    def _lines_on(self, route: Route) -> list[ScriptLine]:
        return [self._script[it] for it in route.lines if it in self._script]

    def _add(self, node: Node) -> _Key:
        key = self._keys[node.key]
        # Pages and stalls have been classified by now, so every kind is one that the map knows.
        kind = cast(coverage.Kind, node.kind.value)
        place = Place(kind=kind, stage=node.stage, passage=key[0], text=node.text)
        self._places.setdefault(key, place)
        return key

    def _follow(self, passage: str, route: Route, node: Node) -> _Key:
        """Link the passages on a route from `passage` to `node`, and return its first place."""
        spoken = (it for it in self._lines_on(route) if not it.is_reply)
        openings = [next(lines) for _, lines in groupby(spoken, lambda it: it.passage)]
        if openings and openings[0].passage == passage:
            del openings[0]
        if openings and openings[-1].passage == self._keys[node.key][0]:
            del openings[-1]
        keys = [(line.passage, "") for line in openings]
        for key, line in zip(keys, openings, strict=True):
            place = Place(kind="junction", passage=line.passage, text=line.text)
            self._places.setdefault(key, place)
            self._labels[key][GO_ON] = ""
        keys.append(self._add(node))
        for key, following in pairwise(keys):
            self._targets[key, GO_ON].append(following)
        return keys[0]
