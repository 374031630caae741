"""What the first release stored, which every later one must still open and replay.

Never make it again: add more beside it when a format changes. Only its paths were edited.
"""

import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_playtest import SetupError
from pytest_playtest.assist import learned
from pytest_playtest.cli import main
from pytest_playtest.core.settings import Settings
from pytest_playtest.dev.history import last_tests
from pytest_playtest.engine.recording import Line, Recording
from pytest_playtest.run.checkpoints.store import copy_saves
from pytest_playtest.run.playthrough import Playthrough
from pytest_playtest.run.replay.replayer import ReplayOptions, instructions_for

TESTS = Path(__file__).parent
KEPT = TESTS / "kept_runs" / "format_1"


@pytest.fixture
def run(tmp_path):
    return shutil.copytree(KEPT, tmp_path / "run")


def playtest(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def test_its_reports_are_made_again_with_the_same_summary(run):
    (run / "resumo.json").unlink()
    playtest("report", run)
    kept, made = (json.loads((folder / "resumo.json").read_bytes()) for folder in (KEPT, run))
    assert kept.items() <= made.items()
    assert (made["stop"], made["stages"]) == ("godot_script_error", ["yard", "bell"])
    page = (run / "relatorio.html").read_text(encoding="utf-8")
    for part in ("res://replay/yard.gd", "<polyline", "data:image/jpeg"):
        assert part in page
    playtest("compare", KEPT, run)


def test_it_replays_to_the_same_error(run):
    output = playtest("replay", run, "--game", TESTS / "games", "--display", "headless")
    assert "same as the run" in output
    assert "res://replay/yard.gd" in output


@pytest.mark.smoke
def test_a_test_from_the_window_replays_and_is_continued_from_its_save(tmp_path):
    kept = shutil.copytree(KEPT.with_name("format_1_test_window"), tmp_path / "runs" / "kept")
    camp = TESTS / "games" / "dev"
    adapter = camp / "playthroughs" / "adapter.gd"
    replay = playtest("replay", kept, "--game", camp, "--adapter", adapter, "--display", "headless")
    assert "same as the run" in replay

    common = {"root": tmp_path, "output": kept.parent, "display": "headless"}
    progress, saved = last_tests(Settings(game=Path("/srv/project/tests/games/dev"), **common))
    assert (progress.stage, progress.percent, progress.actions) == ("fire", 50, 6)
    run = Playthrough(Settings(game=camp, adapter=adapter, **common), "continued", say=print)
    try:
        profile, run.resumes = run.new_profile(), saved.checkpoint
        copy_saves(saved.profile, profile.path)
        run.new_bot(run.launch(profile)).reach("home")
    finally:
        summary = run.finish()
    assert (summary.stages, summary.findings) == (("title", "fire", "lake", "home"), ())


def test_its_learned_plans_are_read_whole():
    kept = KEPT.with_name("format_1_learned.json")
    plans = [plan.model_dump(mode="json") for plan in learned.load(kept)]
    assert plans == json.loads(kept.read_bytes())["plans"]


values = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.sampled_from(["wait", "real"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=3,
)
edits = st.tuples(st.integers(0), st.sampled_from(list(Line.model_fields)), values)


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(st.lists(edits, max_size=3), st.just(b"") | st.binary())
def test_a_damaged_recording_gives_cues_or_a_refusal(tmp_path_factory, changes, tail):
    lines = [json.loads(line) for line in (KEPT / "replay.jsonl").read_bytes().splitlines()]
    for place, name, value in changes:
        lines[place % len(lines)][name] = value
    recording = Recording(folder=tmp_path_factory.mktemp("fuzz"))
    recording.file.write_bytes("".join(json.dumps(line) + "\n" for line in lines).encode() + tail)
    try:
        cues = list(instructions_for(recording, ReplayOptions(reads_clock=True, keeps_pace=True)))
    except SetupError as refusal:
        cues = [{"stop": "is damaged" in str(refusal)}]
    assert cues[-1]["stop"]
