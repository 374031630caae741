"""Records each tiny game while it is healthy, and follows that with its fault planted.

python benchmarks/recorded_faults.py [NAME ...]
"""

import sys
import tempfile
from pathlib import Path

from runs import ROOT, TINY_GAMES, Run, play, play_tiny

from pytest_playtest.workflows.recording.play_watcher import watch_a_run
from pytest_playtest.workflows.recording.recorder import record

# These show only in another style of play or another order, so they lie on no recorded way.
OFF_THE_WAY = ("order", "mashing", "open_gate")
ON_THE_WAY_TO_THE_FARM = ("frozen_reply", "script_error", "blocked_bridge")


def _quietly(_text: str) -> None:
    pass


def follow(name: str, output: Path) -> Run:
    """With no adapter."""
    if name in ON_THE_WAY_TO_THE_FARM:
        story = ROOT / "playthroughs" / "farm.walkthrough"
        return play(output, "farm", adapter=None, walkthrough=story, env={"VALLEY_FAULT": name})
    healthy = play_tiny(output, f"faults/{name}", {})
    settings = healthy.settings.model_copy(update={"adapter": None})
    watched = watch_a_run(healthy.folder, settings, _quietly, keeps_stages=True, to_the_end=False)
    story = record(watched, settings, name, output, _quietly, None).walkthrough
    return play_tiny(output, f"faults/{name}", {"BROKEN": "1"}, adapter=None, walkthrough=story)


def main() -> int:
    """Print each fault's verdict, and the step that it names."""
    planted = sorted(it.stem for it in (TINY_GAMES / "faults").glob("*.gd"))
    names = sys.argv[1:] or [
        it for it in (*planted, *ON_THE_WAY_TO_THE_FARM) if it not in OFF_THE_WAY
    ]
    failed = blamed = 0
    with tempfile.TemporaryDirectory() as folder:
        for name in names:
            summary = follow(name, Path(folder)).summary
            lines = (summary.diagnosis or "").splitlines()
            told = (
                line[10:] for line in lines if line[2:7] in ("fault", "maybe", "step ", "input")
            )
            print(f"{name:<22} {summary.category or 'PASSED'}: {'; '.join(told)}", flush=True)
            failed += not summary.passed
            blamed += summary.category in ("story blocked", "script error")
    print(f"{failed} of {len(names)} fail, {blamed} as the game's fault")
    return int(failed < len(names))


if __name__ == "__main__":
    sys.exit(main())
