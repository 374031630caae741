"""Plays today's test on one commit. `git bisect run` calls this module, in the clone."""

import os
import subprocess
import sys
from pathlib import Path

from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.git import ask_git
from pytest_playtest.core.text import one_line
from pytest_playtest.report import RunRecord, read_run
from pytest_playtest.run.folders import runs_in
from pytest_playtest.run.replay.playback import scratch_folder

PROBE_VARIABLE = "PLAYTEST_BISECT"
GOOD, BAD, SKIP, GIVE_UP = 0, 1, 125, 255

_INTERRUPTED = 2


class Played(Frozen):
    """How one pytest run went."""

    status: int
    output: str
    settings: tuple[dict[str, object], ...]
    """Of each of its playthroughs."""
    failures: dict[str, str]
    """A line for each signature."""


class Probe(Frozen):
    """The test, and what counts as its failure."""

    folder: Path
    """Where the user ran the command."""
    arguments: tuple[str, ...]
    signatures: tuple[str, ...] = ()

    def play(self) -> Played:
        """Run pytest, leaving nothing in the user's folders."""
        with scratch_folder() as output:
            command = [sys.executable, "-m", "pytest", "-q", "-o", f"cache_dir={output / 'cache'}"]
            command += ["--playtest-display=headless", *self.arguments]
            command += [
                f"--playtest-output={output}",
                "--playtest-no-film",
                "--playtest-no-heal",
                "--playtest-no-keep",
            ]
            # Git's own variables would point the test at the clone.
            kept = {k: v for k, v in os.environ.items() if k not in ("GIT_DIR", "GIT_WORK_TREE")}
            ended = subprocess.run(
                command,
                cwd=self.folder,
                env=kept | {"PYTHONDONTWRITEBYTECODE": "1"},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                check=False,
            )
            runs = [read_run(folder) for folder, _ in runs_in(output)]
        return Played(
            status=ended.returncode,
            output=ended.stdout.decode(errors="replace"),
            settings=tuple(run.started.settings for run in runs),
            failures=dict(filter(None, map(_failure_of, runs))),
        )

    def judge(self, played: Played) -> tuple[int, str]:
        """The status for `git bisect run`, and the reason."""
        if played.status == 0:
            return GOOD, "good"
        if played.status == _INTERRUPTED and not played.failures:
            return GIVE_UP, "interrupted"
        if {*played.failures} & {*self.signatures}:
            return BAD, "bad"
        return SKIP, f"skipped: {next(iter(played.failures.values()), 'it cannot be played')}"


def _failure_of(run: RunRecord) -> tuple[str, str] | None:
    diagnosis = run.ended.diagnosis if run.ended else None
    if diagnosis is None:
        return None
    lines = dict(diagnosis.lines)
    return diagnosis.signature, one_line(
        f"{diagnosis.kind}: {lines.get('cause') or lines.get('now', '')}", 160
    )


def main() -> int:
    """Judge the commit that is checked out here."""
    probe = Probe.model_validate_json(os.environ[PROBE_VARIABLE])
    status, why = probe.judge(probe.play())
    commit = one_line(ask_git(Path.cwd(), "log", "-1", "--format=%h %s"), 70)
    sys.stderr.buffer.write(f"  {commit}: {why}\n".encode())
    return status


if __name__ == "__main__":
    sys.exit(main())
