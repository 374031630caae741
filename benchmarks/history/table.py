"""Stores the results, and prints them as a table of commits with totals."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

from games import Game, Label
from trials import Recording, Result, Trial

_BLAME = "story blocked"
# A test that gave no verdict is red, but has not found the fault.
_NO_VERDICT = ("no test", "too slow", "no verdict", "set-up")
_HEADINGS = ("Game", "Commit", "Label", "Test", "Judge", "Healed", "Recoveries", "Wall")


def load(file: Path) -> dict[str, Result]:
    """By the game's name."""
    return {
        name: Result(
            Recording(**fields["recording"]),
            {commit: Trial(**trial) for commit, trial in fields["trials"].items()},
            fields["hidden"] and Trial(**fields["hidden"]),
        )
        for name, fields in json.loads(file.read_bytes()).items()
    }


def save(results: dict[str, Result], file: Path) -> None:
    """In the form that `load` reads."""
    stored = {name: result._asdict() for name, result in results.items()}
    file.write_text(json.dumps(stored, default=asdict, indent=1, ensure_ascii=False), "utf-8")


def describe_recording(recording: Recording) -> str:
    """In a few words."""
    end = "was stopped" if recording.status is None else f"exited with {recording.status}"
    left = "a test" if recording.wrote_a_test else "no test"
    return f"`record` {end} after {recording.wall_seconds:.0f} s, and wrote {left}"


def markdown(measured: list[tuple[Game, Result]]) -> str:
    """The trials, the recordings and the totals. Labels are those that game.toml has now."""
    rows = [_HEADINGS, ("---",) * len(_HEADINGS)]
    for game, result in measured:
        for commit in filter(result.trials.__contains__, game.all_commits):
            label = game.commits[commit].label if commit in game.commits else "recorded"
            rows.append(_row(game, commit, label, result.trials[commit]))
        if result.hidden:
            label = "ending hidden" if result.hidden.hid else "nothing hidden"
            rows.append(_row(game, game.commit, label, result.hidden))
    lines = [*(f"| {' | '.join(row)} |" for row in rows), ""]
    lines += [f"- `{game.name}`: {describe_recording(it.recording)}" for game, it in measured]
    lines += ["", "| Total | Count |", "|---|---|"]
    lines += [f"| {name} | {count} |" for name, count in _totals(measured).items()]
    return "\n".join(lines)


def _row(game: Game, commit: str, label: str, trial: Trial) -> tuple[str, ...]:
    judge = "the goal" if trial.saw_goal else trial.stage or "no stage"
    judge = judge if trial.judged else "not loaded"
    counts = (str(len(trial.healed)), str(len(trial.recoveries)), f"{trial.wall_seconds:.0f} s")
    return (f"`{game.name}`", commit, label, trial.verdict, judge, *counts)


def _totals(measured: list[tuple[Game, Result]]) -> dict[str, str]:
    labelled = [
        (about, result.trials[commit])
        for game, result in measured
        for commit, about in game.commits.items()
        if commit in result.trials
    ]
    recorded = [it.trials[game.commit] for game, it in measured if game.commit in it.trials]
    harmless = [trial for about, trial in labelled if about.label is Label.HARMLESS]
    sound = [trial for about, trial in labelled if about.label is not Label.BROKEN]
    broken = [(about, trial) for about, trial in labelled if about.label is Label.BROKEN]
    red = [(about, trial) for about, trial in broken if not trial.passed]
    placed = [
        about
        for about, trial in red
        if trial.judged and trial.verdict not in _NO_VERDICT and trial.stage == about.stops_after
    ]
    green = [trial for trial in (*recorded, *(trial for _, trial in labelled)) if trial.passed]
    totals = {
        "Recorded commits green, and confirmed by the judge": (it.confirmed for it in recorded),
        "Of those, with no healing or recovery": (
            not (it.healed or it.recoveries) for it in recorded if it.confirmed
        ),
        "Harmless commits green, and confirmed by the judge": (it.confirmed for it in harmless),
        f'Harmless or changed commits called "{_BLAME}"': (it.verdict == _BLAME for it in sound),
        "Green runs that the judge does not confirm": (not it.saw_goal for it in green),
        "Broken commits red": (not trial.passed for _, trial in broken),
        "Of those, with a verdict at the right stage": (about in placed for about, _ in red),
        "Of those, real blockers": (about.blocker for about in placed),
        "Tests that pass, but fail with the ending hidden": (
            _misses_the_ending(result.trials.get(game.commit), result.hidden)
            for game, result in measured
            if result.hidden
        ),
    }
    return {name: _share(flags) for name, flags in totals.items()}


def _misses_the_ending(shown: Trial | None, hidden: Trial) -> bool:
    """A test that fails anyway, or before anything is hidden, shows nothing by failing."""
    failed = not hidden.passed and hidden.verdict not in _NO_VERDICT
    return bool(shown and shown.passed) and hidden.hid and failed


def _share(flags: Iterable[bool]) -> str:
    counted = list(flags)
    return f"{sum(counted)} of {len(counted)}"
