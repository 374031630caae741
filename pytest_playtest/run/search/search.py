"""Plays rollouts in rounds, until nothing is left to try or the time is up.

A round always has the same rollouts, however many cores play them, and they are merged in order. So
the same seed and the same limit in game time give the same result.
"""

import os
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from typing import TypeVar

from pytest_playtest.core.observation import FPS
from pytest_playtest.run.playback.player import WalkthroughPlayer
from pytest_playtest.run.playthrough import Playthrough
from pytest_playtest.run.search import side_buttons
from pytest_playtest.run.search.branch_player import BranchPlayer
from pytest_playtest.run.search.graph import GO_ON, Graph, Node, Way
from pytest_playtest.run.search.rollout import Rollout, SearchOptions, Task
from pytest_playtest.run.side_runs import fresh_play

T = TypeVar("T")
R = TypeVar("R")

_ROLLOUTS_IN_A_ROUND = 6
_LEAST_SECONDS_ONWARD = 20
# A launch costs about as much wall time as this much play.
_LAUNCH_SECONDS = 10
_OFTEN = 3
_PULSE_SECONDS = 0.5


class Search:
    """A search of one run's game, from the end of one way."""

    def __init__(
        self,
        run: Playthrough,
        options: SearchOptions,
        game_seconds: float,
        wall_seconds: float | None = None,
    ) -> None:
        self.graph = Graph()
        self.seconds = 0.0
        """Of game time, in all its plays together."""
        self.arrival: Way | None = None
        self.lines_shown: set[str] = set()
        """The ids of the dialogue scripts' lines, in all its plays together."""
        self._run, self._limit = run, game_seconds
        self._until = time.monotonic() + (wall_seconds or float("inf"))
        self._interrupted = threading.Event()
        self._options = replace(options, must_stop=self._must_stop)

    def go(self, root: Way) -> None:
        """Until it is exhausted, has arrived, or is out of time."""
        lead = root.frames / FPS + self._run.settings.duration
        tasks = [Task(root, min(lead, self._limit))]
        while tasks and not (self.arrival or self._must_stop()):
            rollouts = list(filter(None, self.each(self._roll_out, tasks)))
            self.graph.merge(rollout.graph for rollout in rollouts)
            side_buttons.mark(self.graph)
            for rollout in rollouts:
                self.seconds += rollout.seconds + _LAUNCH_SECONDS
                self.arrival = self.arrival or rollout.arrival
            tasks = self._next_round()

    def each(self, work: Callable[[T], R], items: Iterable[T]) -> list[R]:
        """Do the work for each item on all cores, showing progress meanwhile."""
        pool = ThreadPoolExecutor(min((os.cpu_count() or 1) + 1, _ROLLOUTS_IN_A_ROUND))
        try:
            futures = [pool.submit(work, item) for item in items]
            while wait(futures, _PULSE_SECONDS).not_done:
                self._show_progress()
            self._show_progress()
            return [future.result() for future in futures]
        except BaseException:
            self._interrupted.set()
            raise
        finally:
            pool.shutdown(cancel_futures=True)

    def _must_stop(self) -> bool:
        """For a play in another thread, which Ctrl-C does not reach."""
        if self._interrupted.is_set():
            raise KeyboardInterrupt
        return time.monotonic() >= self._until

    def _roll_out(self, task: Task) -> Rollout | None:
        if self._must_stop():
            return None
        with fresh_play(self._run, task.way.beliefs if task.way.trace else None) as loop:
            walkthrough, file = None, self._run.settings.walkthrough
            if file and self._run.walkthrough and not (task.node or task.way.trace):
                walkthrough = WalkthroughPlayer(loop, file, self._run.walkthrough)
                walkthrough.tells_of_milestones = False
            options, graph = self._options, self.graph.copy()
            player = BranchPlayer(
                loop, graph, task.way, options.declared, options.check, walkthrough
            )
            rollout = Rollout(options, task, player)
            rollout.play()
            self.lines_shown.update(loop.session.lines_shown)
        return rollout

    def _next_round(self) -> list[Task]:
        left, graph = self._limit - self.seconds, self.graph.copy()

        def cost(node: Node) -> float:
            return node.way.frames / FPS + _LEAST_SECONDS_ONWARD

        def rank(entry: tuple[Node, str]) -> tuple[bool, float, int]:
            """What is new comes first, replies before things, and early replies before late ones.

            The way back takes as long as new play, and a rollout that starts early makes new moves
            all along. But a world's newest places lie deep, as does the guess that got a bot stuck.
            """
            node, move = entry
            novelty = graph.novelty(node, move)
            times = min(graph.taken[node.screen, move], _OFTEN - 1) if novelty else _OFTEN
            wear = times + 1.5 * (node.in_world and move != GO_ON)
            goes_deep = not times and (node.in_world or not self._options.tries_things)
            return node.key in graph.switched, wear, node.way.frames * (-1 if goes_deep else 1)

        frontier = [it for it in self.graph.frontier() if cost(it[0]) <= left]
        picked: list[tuple[Node, str]] = []
        while frontier and len(picked) < _ROLLOUTS_IN_A_ROUND:
            node, move = best = min(frontier, key=rank)
            if max(cost(it) for it, _ in (*picked, best)) * (len(picked) + 1) > left:
                break
            frontier = [it for it in frontier if it is not best]
            picked.append(best)
            graph.note_try(node, move)
        share, duration = left / max(len(picked), 1), self._run.settings.duration
        return [
            Task(node.way, min(share, cost(node) + duration), node.key, move, number)
            for number, (node, move) in enumerate(picked)
        ]

    def _show_progress(self) -> None:
        told = f"{len(self.graph.nodes):,} states with {len(self.graph.frontier()):,} moves untried"
        self._run.on_pulse(self.seconds, told if self.graph.nodes else "the start of a search")
