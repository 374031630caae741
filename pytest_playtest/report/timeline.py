"""Formats a run's events as a timeline for the terminal."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from pytest_playtest.core import events
from pytest_playtest.core.text import clock, one_line

_LONGEST = 160
_MOST_CHANGES = 6
_INDENT = " " * 9


def timeline(log: Iterable[events.Event], *, everything: bool) -> Iterator[str]:
    """Yields the lines of the timeline. An entry that repeats is shown once, with a count."""
    for text, alike in groupby(_entries(log, everything), key=lambda entry: entry[1]):
        times = [elapsed for elapsed, _ in alike]
        first, *rest = text.split("\n")
        yield f"{clock(times[0])}  {first}" + (f"  (x{len(times)})" if len(times) > 1 else "")
        yield from (_INDENT + line for line in rest)


def _entries(log: Iterable[events.Event], everything: bool) -> Iterator[tuple[float, str]]:
    decided: events.Decided | None = None
    during_action: list[tuple[float, str]] = []
    for event in log:
        if isinstance(event, events.Decided):
            decided = event
        elif isinstance(event, events.Acted):
            yield event.elapsed - event.seconds, _step(decided, event, everything)
            decided = None
        elif text := _remark(event, everything):
            during_action.append((event.elapsed, text))
        if decided and isinstance(event, events.Ended):
            yield decided.elapsed, f"{one_line(decided.choice, _LONGEST)}: never ended"
        if decided is None or isinstance(event, events.Ended):
            yield from during_action
            during_action = []
    yield from during_action


def _step(decided: events.Decided | None, acted: events.Acted, everything: bool) -> str:
    result = acted.result.replace("_", " ") + (f", {acted.detail}" if acted.detail else "")
    lines = [f"{acted.action}: {result}"]
    if decided and (everything or acted.action not in ("wait", "advance")):
        helper = "" if decided.level == "deterministic" else f" ({decided.level})"
        lines.append(f"why: {decided.rationale}{helper}")
    lines += [f'"{text}"' for text in acted.said]
    changes = list(acted.changes.items())[:_MOST_CHANGES] if everything else []
    lines += [f"{name}: {before} -> {after}" for name, (before, after) in changes]
    return "\n".join(one_line(line, _LONGEST) for line in lines)


def _remark(event: events.Event, everything: bool) -> str:
    match event:
        case events.Ended(diagnosis=diagnosis):
            return diagnosis.text if diagnosis else f"== passed: {event.stop}"
        case events.StageEntered():
            text = f"== stage {event.stage}"
        case events.Stuck():
            text = f"!! stuck: {event.reason}"
        case events.Errored(error=error):
            text = f"!! {error.file}:{error.line}: {error.message}"
        case events.Restored():
            text = f"<< went back to step {event.steps}"
        case events.Handled():
            text = f"a person played since {clock(event.since)}"
        case events.Noted() if everything or event.topic in ("finding", "recovery", "inferred"):
            text = f"{event.topic}: {event.text}"
        case _:
            return ""
    return one_line(text, _LONGEST)
