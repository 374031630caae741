"""`bot.cover`: a search of every branch, and what it comes to."""

from functools import partial

from pytest_playtest.core import events
from pytest_playtest.core.coverage import Choices, Coverage, Lines, Path
from pytest_playtest.core.errors import PlaythroughFailed
from pytest_playtest.core.failure import Failure
from pytest_playtest.core.observation import Observation
from pytest_playtest.core.text import counted, one_line
from pytest_playtest.report.reader import read_events
from pytest_playtest.report.script_lines import lines_covered
from pytest_playtest.run.loop import Loop
from pytest_playtest.run.playthrough import Playthrough
from pytest_playtest.run.search import finds, side_buttons
from pytest_playtest.run.search.graph import GO_ON, Graph, Kind, Node, Way
from pytest_playtest.run.search.last_screens import Declared, says_it_ends
from pytest_playtest.run.search.places import MapBuilder
from pytest_playtest.run.search.rollout import SearchOptions
from pytest_playtest.run.search.search import Search
from pytest_playtest.run.story_checks import StoryChecks
from pytest_playtest.walkthroughs.retelling import steps_in

Find = tuple[Node, Way, Path]

_MOST_WALKTHROUGHS = 40
_MOST_UNTRIED = 500
_MOST_EVENTS = 100


def cover(
    run: Playthrough,
    checks: StoryChecks,
    game_seconds: float,
    wall_seconds: float | None,
    declared: Declared,
) -> Coverage:
    """Search on from where the run is. What would fail a playthrough fails it on any branch."""
    __tracebackhide__ = True
    session = run.session
    assert session is not None
    run.verdict.want("every branch", is_stage=False)
    if session.failure:
        raise PlaythroughFailed(run.verdict.fail(session.failure).text)

    def check(loop: Loop) -> Failure | None:
        # A loaded save or a person may leap over stages.
        has_gates = run.is_a_new_game and not session.handovers
        skipped = checks.skipped_gate(loop.session.stages) if has_gates else None
        return skipped or checks.broken_invariant(loop.now)

    search = Search(run, SearchOptions(declared, check=check), game_seconds, wall_seconds)
    search.go(Way(session.trace, run.beliefs, tuple(steps_in(read_events(run.folder)))))
    _settle_stalls(run, search)
    graph = side_buttons.without(search.graph)
    fatal = list(graph.fatal_moves())
    groups = [_finds(graph, Kind.ENDING), _dead_ends(graph, fatal), _finds(graph, Kind.ERROR)]
    endings, dead_ends, errors = _written(run, search, groups)
    why = why_incomplete(search.graph)
    script, shown = session.script_lines(), search.lines_shown
    result = Coverage(
        endings=tuple(sorted(it.name for it in endings)),
        complete=not why,
        why_incomplete=why,
        paths=endings,
        dead_ends=dead_ends,
        errors=errors,
        choices=_choices(graph).but(left_out=tuple(sorted(_side_labels(graph)))),
        lines=lines_covered(script, shown) if script else Lines(seen=len(graph.lines)),
        states=len(graph.of_kind(Kind.JUNCTION)),
        game_seconds=round(search.seconds),
        map=MapBuilder(graph, script).places(fatal),
    )
    run.log.write(events.Covered(coverage=result, shown=tuple(sorted(shown))))
    remarks = [f"The search was not complete: {why}." * bool(why)]
    remarks += ["The search found no ending."] * (not endings)
    remarks += [f"Dead end: {' > '.join(it.choices) or it.name}" for it in dead_ends]
    for text in filter(None, remarks):
        run.log.note("finding", text)
    for event in list(graph.events.values())[:_MOST_EVENTS]:
        run.log.write(event.but(elapsed=run.log.elapsed, frame=run.log.frame))
    for node, path in zip(graph.of_kind(Kind.ERROR), errors[:1], strict=False):
        assert node.failure is not None
        steps = "steps", path.walkthrough and str(run.folder / path.walkthrough)
        failure = node.failure.adding(("choices", " > ".join(path.choices)), steps)
        raise PlaythroughFailed(run.verdict.fail(failure).text)
    return result


def _settle_stalls(run: Playthrough, search: Search) -> None:
    """A page that merely stays is a stall only in a story whose endings show themselves."""
    graph = search.graph
    side = graph.idle_buttons | graph.switches
    for node in graph.of_kind(Kind.JUNCTION):
        # Side buttons make a junction of a last screen.
        stays = all(node.edges.get(move) == node.key for move in node.moves.keys() - side)
        seen = Observation(stage=node.stage, text=node.text)
        if stays and not side.isdisjoint(node.moves) and says_it_ends(seen):
            node.kind, node.moves, node.edges = Kind.ENDING, {}, {}
    has_plain_endings = bool(graph.of_kind(Kind.ENDING))
    for node in graph.of_kind(Kind.PAGE):
        node.kind = Kind.STALL if has_plain_endings else Kind.LOST
    stalls = graph.of_kind(Kind.STALL)
    verdicts = search.each(partial(finds.is_stuck_for_good, run), stalls[:_MOST_WALKTHROUGHS])
    for place, node in enumerate(stalls):
        node.kind = Kind.DEAD_END if any(verdicts[place : place + 1]) else Kind.LOST


def _finds(graph: Graph, kind: Kind) -> list[Find]:
    named = {node.text: node for node in graph.of_kind(kind)[::-1]}.values()
    return [(it, it.way, _path(graph, it.text, it.way)) for it in named][::-1]


def _path(graph: Graph, name: str, way: Way, detail: str = "") -> Path:
    side = _side_labels(graph)
    return Path(name=name, choices=tuple(it for it in way.choices if it not in side), detail=detail)


def _dead_ends(graph: Graph, fatal: list[tuple[Node, str]]) -> list[Find]:
    """One for each choice, in whichever states it is fatal."""
    found: dict[tuple[str, str], Find] = {}
    for node, move in sorted(fatal, key=lambda it: len(it[0].ways_on[it[1]].choices)):
        way, after = node.ways_on[move], graph.nodes[node.edges[move]]
        is_a_stall = after.kind is Kind.DEAD_END
        then = "the game stands still" if is_a_stall else "no ending can be reached"
        name = node.moves[move] if move != GO_ON else "".join(way.choices[-1:]) or GO_ON
        detail = f'After it {then}. It is offered at "{one_line(node.text or node.stage, 120)}"'
        found.setdefault((node.screen, move), (after, way, _path(graph, name, way, detail)))
    for node in list(graph.nodes.values())[:1]:
        if node.kind is Kind.DEAD_END:
            path = Path(name=node.text, detail="The game stands still before any choice.")
            found["", ""] = node, node.way, path
    return list(found.values())


def _written(run: Playthrough, search: Search, groups: list[list[Find]]) -> list[tuple[Path, ...]]:
    """Each is played from a fresh start before it is written."""
    chosen = [find for group in groups for find in group[:_MOST_WALKTHROUGHS]]
    played = search.each(lambda find: finds.walkthrough_to(run, *find[:2]), chosen)
    paths = {}
    for (node, _, path), walkthrough in zip(chosen, played, strict=True):
        file = finds.write(run, walkthrough, node, path.name) if walkthrough else ""
        detail = path.detail if file else f"{path.detail} It did not play again from a fresh start."
        paths[id(path)] = path.but(walkthrough=file, detail=detail.strip())
    return [tuple(paths.get(id(path), path) for *_, path in group) for group in groups]


def why_incomplete(graph: Graph) -> str:
    """The first thing that a search left out, or "" if there is none."""
    if graph.frontier() or not graph.nodes:
        return f"the limit left {counted(len(graph.frontier()), 'move')} untried"
    nodes, can_leave = graph.nodes.values(), graph.leading_to(lambda node: not node.moves)
    # With an ending known, a loop that leads to none is a dead end.
    held = [] if graph.of_kind(Kind.ENDING) else [it for it in nodes if it.key not in can_leave]
    reasons = {
        'the bot got no further at "{}"': [it.text for it in graph.of_kind(Kind.LOST)],
        'the bot found no way on from "{}"': [it.text or it.stage for it in held[::-1]],
        'a move failed or varied at "{}"': [it.text or it.stage for it in nodes if it.is_unsure],
        "{} grows too large to be followed to its end": sorted(graph.caps),
    }
    return next((why.format(one_line(names[0], 80)) for why, names in reasons.items() if names), "")


def _side_labels(graph: Graph) -> set[str]:
    return {move.partition(":")[2].rstrip("'") for move in graph.idle_buttons | graph.switches}


def _choices(graph: Graph) -> Choices:
    labels = {
        (node.screen, move): f"{one_line(node.text or node.stage, 60)} > {label}"
        for node in graph.nodes.values()
        for move, label in node.moves.items()
        if move != GO_ON
    }
    untried = [label for key, label in labels.items() if not graph.taken[key]]
    taken = len(labels) - len(untried)
    return Choices(offered=len(labels), taken=taken, untried=tuple(untried[:_MOST_UNTRIED]))
