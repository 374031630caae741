"""Makes a test of a play and runs it at one commit, as a user would, and reads how that went."""

import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from games import HERE, ROOT, Game

_IMPORT_SECONDS = 1500
_SECONDS_TO_WIND_UP = 30
_SILENT_JUDGE = ROOT / "benchmarks" / "corpus" / "judge.gd"


@dataclass(frozen=True)
class Recording:
    """How `playtest record` went."""

    status: int | None
    """Its exit status, or None if it ran out of wall time."""
    wall_seconds: float
    wrote_a_test: bool
    said: str


@dataclass(frozen=True)
class Trial:
    """How the test went at one commit."""

    passed: bool
    verdict: str
    """One of "passed", the failure's category, "too slow", "no test" or "no verdict"."""
    diagnosis: str = ""
    judged: bool = False
    """Whether the judge was loaded."""
    stage: str = ""
    """The furthest of the judge's stages that it saw."""
    saw_goal: bool = False
    hid: bool = False
    """Whether a node of the ending was found, and hidden."""
    healed: tuple[str, ...] = ()
    recoveries: tuple[str, ...] = ()
    wall_seconds: float = 0

    @property
    def confirmed(self) -> bool:
        """Whether the test is green, and rightly so."""
        return self.passed and self.saw_goal


class Result(NamedTuple):
    """One recording of a game, and the trials of its test."""

    recording: Recording
    trials: dict[str, Trial] = {}
    hidden: Trial | None = None


@dataclass(frozen=True)
class Bench:
    """Where the games are, and where their tests and runs are kept."""

    checkouts: Path
    output: Path
    wall_seconds: float

    def record(self, game: Game) -> Recording:
        """Empty the game's output folder, and make a test there from the play."""
        folder = self.output / game.name
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(game.folder / "play", folder / "play")
        (folder / "pytest.ini").write_text("[pytest]\n")
        self._check_out(game, game.commit)
        record = ["pytest_playtest.cli", "record", str(self._working_folder(game))]
        record += ["--from=play", "--adapter=none"]
        record += [f"--hang-seconds={self._hang_seconds}"]
        record += [f"--allow-errors={game.known_error}"] if game.known_error else []
        status, took = self._run([*record, "--into=written"], folder / "record.txt", {})
        said = (folder / "record.txt").read_text("utf-8", errors="replace")
        return Recording(status, took, _has_a_test(folder), said)

    def test(self, game: Game, commit: str, *, hidden: bool = False) -> Trial:
        """Run the test as it was written, with the judge looking on."""
        folder, name = self.output / game.name, "hidden" if hidden else commit
        if not _has_a_test(folder):
            return Trial(passed=False, verdict="no test")
        self._check_out(game, commit)
        kept = folder / name
        shutil.rmtree(kept, ignore_errors=True)
        kept.mkdir()
        shutil.copy(HERE / "judging.py", folder / "conftest.py")
        variables = {
            "HISTORY_JUDGE": (HERE / "hiding_judge.gd" if hidden else _SILENT_JUDGE).as_posix(),
            "HISTORY_HIDE": json.dumps(game.hide),
            "HISTORY_HIDE_FROM": game.hide_from,
            "CORPUS_PLAIN_ADAPTER": (game.folder / "judge.gd").as_posix(),
            # A run may launch the game more than once.
            "CORPUS_STAGES_FILE": (kept / "judge-{pid}.jsonl").as_posix(),
        }
        arguments = ["pytest", "-q", "written", *self._options(game, kept)]
        status, took = self._run(arguments, folder / f"{name}.txt", variables)
        return _read(game, kept, status, took)

    @property
    def _hang_seconds(self) -> str:
        """On a busy machine, a large scene can take longer to load than the default allows."""
        return f"{self.wall_seconds / 2:g}"

    def _working_folder(self, game: Game) -> Path:
        return self.output / "working" / game.name / "game"

    def _check_out(self, game: Game, commit: str) -> None:
        """Put a commit in the game's one folder, so that only what differs is imported.

        It is launched once, since an import can take minutes, which nothing else should pay.
        """
        working = self._working_folder(game)
        shutil.rmtree(working, ignore_errors=True)
        shutil.copytree(self.checkouts / game.name / commit, working, symlinks=True)
        folder = working.parent
        (folder / "pytest.ini").write_text("[pytest]\n")
        (folder / "test_launch.py").write_text("def test_launch(game):\n    pass\n")
        arguments = ["pytest", "-q", "test_launch.py", *self._options(game, folder / "runs")]
        replace(self, wall_seconds=_IMPORT_SECONDS)._run(arguments, folder / "pytest.txt", {})

    def _options(self, game: Game, runs: Path) -> list[str]:
        given = {"game": self._working_folder(game), "output": runs, "display": "headless"}
        given["hang-seconds"] = self._hang_seconds
        return ["--playtest-no-film", *(f"--playtest-{name}={it}" for name, it in given.items())]

    def _run(
        self, arguments: list[str], said: Path, variables: dict[str, str]
    ) -> tuple[int | None, float]:
        """The exit status of a module, or None if it was too slow, and its wall seconds."""
        began, status = time.monotonic(), None
        with said.open("wb") as file:
            process = subprocess.Popen(
                [sys.executable, "-m", *arguments],
                cwd=said.parent,
                env=os.environ | _search_path() | variables,
                stdout=file,
                stderr=subprocess.STDOUT,
            )
            try:
                status = process.wait(self.wall_seconds)
            except subprocess.TimeoutExpired:
                _end(process)
        return status, round(time.monotonic() - began, 1)


def _search_path() -> dict[str, str]:
    """PYTHONPATH, made to mean the same in another working folder."""
    folders = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    return {"PYTHONPATH": os.pathsep.join(str(Path(it).resolve()) for it in folders)}


def _end(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    try:
        process.wait(_SECONDS_TO_WIND_UP)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


def _has_a_test(folder: Path) -> bool:
    return any(folder.glob("written/test_*.py"))


def _read(game: Game, kept: Path, status: int | None, took: float) -> Trial:
    summaries = [json.loads(file.read_bytes()) for file in kept.glob("*/resumo.json")]
    failure: dict[str, Any] = next((it for it in summaries if not it["passed"]), {})
    notes = [line for line in _json_lines(kept, "*/eventos.jsonl") if line["kind"] == "note"]
    judged = _json_lines(kept, "judge-*.jsonl")
    order: list[str] = next((line["all"] for line in judged if "all" in line), [])
    seen = {line["seen"] for line in judged if "seen" in line}
    verdict = "passed" if status == 0 else failure.get("category") or "no verdict"
    return Trial(
        passed=status == 0,
        verdict="too slow" if status is None else verdict,
        diagnosis=failure.get("diagnosis") or "",
        judged=bool(judged),
        stage=next((stage for stage in reversed(order) if stage in seen), ""),
        saw_goal=game.goal in seen,
        hid=any("hid" in line for line in judged),
        healed=tuple(note["text"] for note in notes if note["topic"] == "healed"),
        recoveries=tuple(note["text"] for note in notes if note["topic"] == "recovery"),
        wall_seconds=took,
    )


def _json_lines(folder: Path, pattern: str) -> list[dict[str, Any]]:
    """The whole lines of these files. A process that was killed may leave half of one."""
    lines = (line for file in folder.glob(pattern) for line in file.read_bytes().split(b"\n")[:-1])
    return [json.loads(line) for line in lines]
