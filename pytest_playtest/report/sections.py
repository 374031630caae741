"""The tables and sentences of the reports, as plain text. Markdown and HTML only lay them out."""

from collections.abc import Iterable
from dataclasses import astuple
from statistics import median
from typing import NamedTuple

from pytest_playtest.core.coverage import Coverage, Lines
from pytest_playtest.core.events import StepFacts
from pytest_playtest.core.failure import Stop
from pytest_playtest.core.summary import Summary
from pytest_playtest.core.text import clock, counted, dollars, one_line, place, speed
from pytest_playtest.report.areas import on_the_map
from pytest_playtest.report.entries import Stage, show_value
from pytest_playtest.report.record import RUNNING, STALL_SECONDS, RunRecord
from pytest_playtest.report.steps import StepRow

_MOST_STAGE_ROWS = 300
_MOST_ROWS = 40
_MOST_VARIABLES = 12
_STOP_SENTENCES: dict[str, str] = {
    Stop.STAGE_REACHED: "The bot got where it was sent",
    Stop.STORY_COMPLETED: "The story was played to an ending",
    Stop.BLOCKED: "The bot could get no further",
    Stop.SCRIPT_ERROR: "One of the game's scripts raised an error",
    Stop.DURATION: "The game time allowed ran out",
    Stop.BUDGET: "The budget ran out",
    Stop.USER_STOP: "The run was stopped from outside",
    Stop.HANG: "The game hung",
    Stop.CRASH: "The game crashed",
    Stop.GAME_QUIT: "The game quit",
    Stop.ADAPTER_ERROR: "The adapter has an error",
    Stop.SETUP_ERROR: "The game could not be played as it is set up",
    Stop.CHECK_FAILED: "A check in the test failed",
    RUNNING: "The log has no closing line: the run is still going, or it was killed",
}
_NOTE_TITLES = {
    "finding": "Findings",
    "recovery": "Recoveries",
    "healed": "Healed steps",
    "difference": "Differences from the recording",
    "walkthrough": "Walkthroughs",
    "warning": "Engine warnings",
    "network": "Refused requests",
    "secret": "Secret fields",
    "export": "Different in the export",
    "stand_in": "Stand-ins",
    "inferred": "Inferred about the game",
    "checkpoint": "Checkpoints",
    "replay": "Replay",
}


class Table:
    """A titled table of at most `most` rows, with a remark on how many more are in the log.

    A heading that starts with ">" marks a column of numbers, which is right-aligned.
    """

    def __init__(
        self,
        title: str,
        headings: tuple[str, ...],
        rows: Iterable[tuple[object, ...]],
        *remarks: str,
        most: int | None = None,
        left_out: int = 0,
    ) -> None:
        every = list(rows)
        self.title, self.headings = title, headings
        self.rows = [tuple(map(_cell, row)) for row in every[:most]]
        self.remarks = list(filter(None, remarks))
        if count := left_out + len(every) - len(self.rows):
            self.remarks.append(f"{count:,} more in eventos.jsonl.")


def _cell(value: object) -> str:
    return one_line(format(value, {float: ",.1f", int: ","}.get(type(value), "")), 1000)


def verdict(summary: Summary) -> str:
    """Returns the result in one word."""
    if summary.passed:
        return "Passed"
    return {RUNNING: "Unfinished", Stop.USER_STOP: "Stopped"}.get(summary.stop, "Failed")


def stop_sentence(record: RunRecord, summary: Summary) -> str:
    """Returns why the run ended, as a sentence without its full stop."""
    if record.coverage and summary.passed:
        return "The story's branches were searched"
    return _STOP_SENTENCES.get(summary.stop, "The run ended")


def furthest(record: RunRecord) -> str:
    """Returns the furthest stage or ending that the run reached."""
    story = record.story
    for ending in record.launched.endings if record.launched else ():
        if ending in record.stages and ending not in story:
            return f"{one_line(ending, 80)} (an ending)"
    places = [place for place, name in enumerate(story, 1) if name in record.stages]
    if places:
        return f"{one_line(story[places[-1] - 1], 80)} ({places[-1]} of {len(story)})"
    return one_line(next(reversed(record.stages), "no stage"), 80)


def figures(record: RunRecord, summary: Summary) -> list[tuple[str, str]]:
    """Returns the labelled numbers at the top of a report, without those that do not apply."""
    pace = speed(summary.game_seconds, summary.wall_seconds)
    shown = [
        ("Furthest point", furthest(record)),
        ("Game time", clock(summary.game_seconds)),
        ("Wall time", f"{summary.wall_seconds:,.1f} s ({pace})" if pace else "not known"),
        ("Steps", f"{record.steps.count:,}"),
    ]
    if record.stuck.count:
        shown.append(("Stuck points", f"{record.stuck.count:,}"))
    if summary.api_calls:
        shown.append(("Cost", f"{dollars(summary.estimated_usd)} of {dollars(summary.budget_usd)}"))
    return shown


def run_details(record: RunRecord, summary: Summary) -> Table:
    """Returns the table that identifies the run: its game, seed, versions and so on."""
    started, launched = record.started, record.launched
    rows = [
        ("Run", started.run_id),
        ("Started", started.started),
        ("Wanted", record.wanted),
        ("Seed", str(started.seed)),
        ("Mode", started.mode + (", assisted" if summary.assisted else "")),
        ("Stop", summary.stop),
        ("Decisions", f"{summary.decisions:,}"),
        ("Frames", f"{summary.frames:,}"),
        ("Last state", summary.digest),
        ("pytest-playtest", started.version),
    ]
    if launched:
        rows += [
            ("Game", launched.game),
            ("Sources", launched.fingerprint),
            ("Godot", launched.godot),
            ("Display", launched.display),
        ]
    return Table("This run", ("Item", "Value"), (row for row in rows if row[1]))


def unreadable_lines(record: RunRecord) -> str:
    """Returns a warning if part of the log could not be read, and else ""."""
    count = record.damaged_lines
    return f"{counted(count, 'line')} of eventos.jsonl could not be read." if count else ""


def stages(record: RunRecord) -> Table:
    """Returns the table of the stages that were reached, in order."""

    def row(stage: Stage) -> tuple[object, ...]:
        times = stage.entered, stage.first_result, stage.last_result
        clocks = ("" if at is None else clock(at) for at in times)
        return stage.name, *clocks, stage.seconds, stage.actions, stage.progress

    headings = ">Entered", ">First result", ">Last result", ">Seconds", ">Actions", ">Progress"
    missing = ", ".join(one_line(name, 80) for name in record.story if name not in record.stages)
    remarks = _pace(record), missing and f"Not reached: {one_line(missing, 2000)}."
    rows = map(row, record.stages.values())
    return Table("Stages", ("Stage", *headings), rows, *remarks, most=_MOST_STAGE_ROWS)


def _pace(record: RunRecord) -> str:
    left = [stage for stage in record.stages.values() if stage is not record.stage]
    if not left:
        return ""
    slowest = max(left, key=lambda stage: stage.seconds)
    return (
        f"Pace: {counted(len(record.stages), 'stage')} in {clock(record.game_seconds)}. Of those "
        f"that ended, the median took {median(stage.seconds for stage in left):,.1f} s and the "
        f"longest, {one_line(slowest.name, 80)}, {slowest.seconds:,.1f} s. "
        "Progress counts the times that the bot got further than before."
    )


def chapters(record: RunRecord) -> Table:
    """Returns the table of progress by chapter. It is empty unless the adapter names chapters."""
    grouped: dict[str, list[Stage]] = {}
    for stage in record.stages.values():
        if stage.chapter:
            grouped.setdefault(stage.chapter, []).append(stage)
    headings = "Chapter", ">Entered", ">Seconds", ">Stages", ">Actions", ">Stuck", "Last stage"
    rows = []
    for chapter, group in grouped.items():
        entered, seconds = clock(group[0].entered), sum(stage.seconds for stage in group)
        acted, stuck = sum(stage.actions for stage in group), sum(stage.stuck for stage in group)
        rows.append((chapter, entered, seconds, len(group), acted, stuck, group[-1].name))
    return Table("Progress by chapter", headings, rows, most=_MOST_STAGE_ROWS)


def actions(record: RunRecord) -> Table:
    """Returns the table of the actions that took the most game time."""
    longest = sorted(record.actions.values(), key=lambda it: (-it.seconds, -it.count))
    headings = "Action", ">Count", ">Failed", ">Seconds"
    rows = [astuple(it) for it in longest]
    remark = "The counts include any tries that the bot undid by going back." if rows else ""
    return Table("Actions by count and time", headings, rows, remark, most=_MOST_ROWS)


def stuck_points(record: RunRecord) -> Table:
    """Returns the table of stuck points, numbered as on the maps."""
    rows = []
    for number, it in record.stuck:
        point = " ({:.1f}, {:.1f})".format(*on_the_map(it.position)) if it.position else ""
        rows.append((number, clock(it.elapsed), it.stage, it.area + point, it.signal, it.reason))
    headings = ">No.", ">Time", "Stage", "Place", "Signal", "Reason"
    return Table("Stuck points", headings, rows, left_out=record.stuck.left_out)


def stalls(record: RunRecord) -> Table:
    """Returns the table of the longest spans without progress."""
    rows = [(clock(s.start), clock(s.end), round(s.seconds), s.about) for s in record.stalls()]
    headings = ">From", ">To", ">Seconds", "Last progress before it"
    remark = f"The longest spans of {STALL_SECONDS} s or more without progress." if rows else ""
    return Table("Spans without progress", headings, rows, remark)


def levels(record: RunRecord) -> Table:
    """Returns the table of how often the rules and each model decided, and at what cost."""
    totals = record.levels.values()
    rows = (
        (r.level, r.model, r.decisions, r.calls, r.failed_calls, r.tokens, dollars(r.usd))
        for r in totals
    )
    headings = "Level", "Model", ">Decisions", ">Calls", ">Failed", ">Tokens", ">Cost"
    errors = (f"Last error from {r.level}: {r.last_error}" for r in totals if r.last_error)
    return Table("Who decided", headings, rows, *errors)


def escalations(record: RunRecord) -> Table:
    """Returns the table of the times that a model was asked for help."""
    rows = []
    for it in record.escalations:
        why, plan, helped = "; ".join(it.signals), ", ".join(it.plan), "yes" if it.helped else "no"
        rows.append((clock(it.elapsed), it.level, why, plan, it.result, helped, dollars(it.usd)))
    headings = ">Time", "Level", "Why", "Plan", "Result", "Helped", ">Cost"
    return Table("Escalations", headings, rows, left_out=record.escalations.left_out)


def manual_spans(record: RunRecord) -> Table:
    """Returns the table of the times that a person had the controls."""
    rows = ((clock(s.start), clock(s.end), float(s.seconds), s.about) for s in record.manual)
    headings = ">From", ">To", ">Seconds", "What changed"
    return Table("Manual spans", headings, rows, left_out=record.manual.left_out)


def areas(record: RunRecord) -> Table:
    """Returns the table of the time spent and the distance walked in each area."""
    rows = [(a.name, a.visits, a.seconds, a.distance) for a in record.areas.values() if a.visits]
    total = f"{record.areas.distance:,.1f} of the game's units in {counted(len(rows), 'area')}."
    headings = "Area", ">Visits", ">Seconds", ">Distance"
    return Table("Areas and ground covered", headings, rows, total if rows else "", most=_MOST_ROWS)


def slowest_frames(record: RunRecord) -> Table:
    """Returns the table of the stages with the slowest single frames."""
    every = ((s.name, s.slowest_frame_wall_ms, s.slowest_action) for s in record.stages.values())
    rows = sorted((row for row in every if row[1]), key=lambda row: -row[1])
    return Table("Slowest frames by stage", ("Stage", ">Wall ms", "During"), rows, most=_MOST_ROWS)


def notes(record: RunRecord, topic: str) -> Table:
    """Returns the table of the notes on one topic."""
    kept = record.notes[topic].values() if topic in record.notes else ()
    rows = ((clock(note.first), note.count, note.text) for note in kept)
    return Table(_NOTE_TITLES[topic], (">First", ">Times", "Note"), rows)


def other_notes(record: RunRecord) -> list[Table]:
    """Returns a table for each topic that has notes, apart from findings and healed steps."""
    topics = (topic for topic in _NOTE_TITLES if topic not in ("finding", "healed"))
    return [notes(record, topic) for topic in topics if topic in record.notes]


def timeline(record: RunRecord) -> Table:
    """Returns the table of the run's first and last decisions and events."""
    rows = [(clock(m.elapsed), m.what, m.level, m.why, m.result, m.detail) for m in record.timeline]
    table = Table("Timeline", (">Time", "What", "Level", "Why", "Result", "Effect"), rows)
    if left_out := record.timeline.left_out:
        gap = "", f"… {left_out:,} more in eventos.jsonl", "", "", "", ""
        table.rows.insert(len(record.timeline.first), gap)
    return table


class Fact(NamedTuple):
    """A row of a step's table, with a cell for each run that is compared."""

    label: str
    cells: list[str]
    differs: bool = False


def step_facts(record: RunRecord, row: StepRow) -> tuple[list[str], list[Fact]]:
    """Returns the headings and rows that compare a step with its recording and its last pass."""
    columns = {"This run": row.facts}
    if row.line and row.line.recorded:
        columns["When it was recorded"] = row.line.recorded
    if row is record.steps.failed and record.steps.last_passed:
        columns["When it last passed"] = record.steps.last_passed.facts
    runs = list(columns.values())
    names = dict.fromkeys(name for it in runs for name in it.values)
    variables = sorted((_variable(name, runs) for name in names), key=lambda it: not it.differs)
    areas, pauses = {it.area for it in runs if it.area}, {it.paused for it in runs}
    facts = [
        Fact("Took", [f"{it.seconds:,.1f} s" for it in runs]),
        Fact("Ended in", [one_line(it.area) for it in runs], len(areas) > 1),
        Fact("Scene tree", ["paused" * it.paused for it in runs], len(pauses) > 1),
        Fact("Player at", [place(it.position) if it.position else "" for it in runs]),
        Fact("Words shown", ["\n".join(map(one_line, it.said)) for it in runs]),
        Fact("On screen after", [" · ".join(map(one_line, it.screen)) for it in runs]),
        *variables[:_MOST_VARIABLES],
    ]
    if row is record.steps.failed:
        facts.append(Fact("Labels that changed", [one_line(", ".join(it.labels)) for it in runs]))
    return list(columns), [it for it in facts if any(it.cells)]


def _variable(name: str, runs: list[StepFacts]) -> Fact:
    cells = [
        " → ".join(show_value(known[name], 80) for known in (it.before, it.values) if name in known)
        for it in runs
    ]
    first, *others = (it.values[name] for it in runs if name in it.values)
    return Fact(one_line(name, 120), cells, not cells[0] or any(it != first for it in others))


def coverage_sentence(found: Coverage) -> str:
    """Returns a summary of a story search: whether it was complete, and what it found."""
    state = "complete" if found.complete else f"not complete: {found.why_incomplete}"
    lines = (
        f"{found.lines.seen:,} of {counted(found.lines.total, 'line')}"
        if found.lines.total
        else counted(found.lines.seen, "line")
    )
    return (
        f"The search was {state}. In {counted(found.states, 'state')} it took "
        f"{found.choices.taken:,} of {counted(found.choices.offered, 'choice')}, saw {lines}, and "
        f"found {counted(len(found.endings), 'ending')} and "
        f"{counted(len(found.dead_ends), 'dead end')}."
    )


def search_results(record: RunRecord) -> Table:
    """Returns the table of the errors, dead ends and endings that a search found."""
    found = record.coverage or Coverage()
    by_kind = {"Error": found.errors, "Dead end": found.dead_ends, "Ending": found.paths}
    rows = []
    for kind, paths in by_kind.items():
        for it in paths:
            what = f"{it.name} \u2014 {it.detail}" if it.detail else it.name
            rows.append((kind, what, " > ".join(it.choices), it.walkthrough))
    return Table("Found", ("Kind", "What", "Choices", "Walkthrough"), rows)


def unseen_lines(lines: Lines) -> Table:
    """Returns the table of the lines in the game's dialogue files that were never shown."""
    rows = [(f"{it.file}:{it.line}", it.text) for it in lines.unseen]
    title = f"Lines never shown: {(lines.total or 0) - lines.seen:,}"
    return Table(title, ("Where", "Line"), rows)
