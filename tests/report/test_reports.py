import json
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from PIL import Image
from sample_runs import HOSTILE, Run, long_run, red_run, written

from pytest_playtest.core import events
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.text import terminal_safe
from pytest_playtest.plugin.summary import markdown_table
from pytest_playtest.report import RunRecord, read_run, write_reports
from pytest_playtest.report.bounded import EvenSample
from pytest_playtest.report.entries import ResultRow
from pytest_playtest.report.route_map import lay_out


def markdown(run):
    return written(run.record, run.folder)["relatorio.md"].decode()


def test_summary_starts_with_the_promised_keys_and_adds_up(tmp_path):
    summary = json.loads(written(red_run(tmp_path).record, tmp_path)["resumo.json"])
    promised = {
        "stop": "blocked_step",
        "mode": "robot",
        "decisions": 5,
        "estimated_usd": 0.003,
        "budget_usd": 0.1,
        "gameplay_seconds": 112,
        "implemented_story_completed": False,
        "format": 1,
        "seed": 3,
        "frames": 6720,
        "wall_seconds": 2.5,
        "api_calls": 2,
        "stages": ["title", "gate", "mill", "It is locked."],
    }
    assert list(summary.items())[:13] == list(promised.items())
    assert list(summary)[13:15] == ["script_errors", "diagnosis"]
    assert [(e["file"], e["line"]) for e in summary["script_errors"]] == [("res://mill.gd", 12)]
    assert summary["diagnosis"].startswith('story blocked: wanted "farm"')
    assert (summary["passed"], summary["assisted"]) == (False, True)


def test_a_run_in_progress_has_a_report_but_no_page_and_has_not_passed(tmp_path):
    run = Run(tmp_path).stage("title").act("choose:Play", 1)
    write_reports(run.record, tmp_path, final=False)
    assert (run.record.summary().stop, run.record.summary().passed) == ("running", False)
    assert "**Unfinished.**" in (tmp_path / "relatorio.md").read_text()
    assert not (tmp_path / "relatorio.html").exists()
    assert run.stage("farm").end().record.summary().implemented_story_completed


@pytest.mark.parametrize("text", ["It is locked.", HOSTILE])
def test_rebuilt_reports_are_the_same_bytes_in_any_folder(tmp_path, text):
    run = red_run(tmp_path / "a", text)
    original = written(run.record, run.folder)
    moved = run.folder.rename(tmp_path / "é b")
    assert written(read_run(moved), moved) == original
    assert len(original) == 5


def test_the_report_has_every_section(tmp_path):
    report = markdown(red_run(tmp_path))
    for line in (
        "## Verdict",
        "- Furthest point: It is locked. (4 of 6)",
        "| gate | 00:02 | 00:42 | 00:42 | 40.0 | 1 | 1 |",
        "Not reached: bridge, farm.",
        "| Arrival | 00:02 | 60.0 | 2 | 2 | 0 | mill |",
        "| It is locked. | 1 | 1 | 45.0 |",
        "| 1 | 01:47 | It is locked. | It is locked. (100.0, -20.0) | It is locked. |",
        "| 01:02 | 01:52 | 50 | stage It is locked. |",
        "| gpt | m | 1 | 1 | 0 | 950 | \\$0.002 |",
        '| 01:47 | 01:52 | 5.0 | gold 1 → "It is locked." |',
        "![Route map](rota_02.png)",
        "- [quadro_0006720.jpg](quadro_0006720.jpg) at 01:52, end",
        "| 00:02 | use:Guide | deterministic | the quest asks for it | done |",
        "Pace: 4 stages in 01:52",
        *("## Findings", "## Engine warnings", "## Stand-ins", "## Areas and ground covered"),
    ):
        assert f"\n{line}" in report


def test_an_action_counts_for_the_stage_that_it_ended(tmp_path):
    run = Run(tmp_path).stage("title")
    run.write(events.Decided(choice="choose:Play", level="deterministic", rationale=""))
    run.stage("gate").write(events.Acted(action="choose:Play", result="interrupted")).end()
    assert [stage.actions for stage in run.record.stages.values()] == [1, 0]


def test_game_text_adds_no_markdown(tmp_path):
    def parsed(text):
        run = red_run(tmp_path / str(len(text)), text)
        row = ResultRow(text, "failed", text, diagnosis=run.record.summary().diagnosis)
        both = markdown(run) + markdown_table([row._replace(caveats=(f"Finding: {text}",))])
        tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(both)
        return [leaf for token in tokens for leaf in token.children or [token]]

    plain, hostile = parsed("plain"), parsed(HOSTILE)
    assert [token.type for token in hostile] == [token.type for token in plain]
    assert terminal_safe(" ".join(HOSTILE.split())) in [token.content for token in hostile]
    assert not any("\x1b" in token.content for token in hostile)


def test_a_terminal_obeys_nothing_in_safe_text():
    unsafe = "a\x1b[2J\r\x07\x9b\u202e\ud800 ação 你好\r\n\tb"
    assert terminal_safe(unsafe) == "a\\x1b[2J\\r\\x07\\x9b\\u202e\\ud800 ação 你好\n\tb"


def test_the_table_for_ci_shows_failed_and_lost_runs(tmp_path):
    diagnosis = red_run(tmp_path).record.summary().diagnosis
    green, red = ResultRow("a", "passed", "farm", 100, 2.5), ResultRow("b", "failed")
    table = markdown_table(
        [green, red._replace(diagnosis=diagnosis), ResultRow("c", "worker died")]
    )
    assert "| a | passed | farm | 01:40 | 40x | \\$0.00 |" in table
    assert "| b | failed |" in table
    assert "| c | worker died |" in table
    assert diagnosis in table


def test_a_stuck_point_is_drawn_where_it_happened(tmp_path):
    run = Run(tmp_path).write(
        events.Walked(area="yard", points=tuple((x, x, 0) for x in range(101))),
        events.Stuck(signal="loop", reason="", area="yard", position=(50, 7, 0)),
    )
    write_reports(run.end().record, tmp_path)
    with Image.open(tmp_path / "rota_01.png") as png:
        image = png.convert("RGB")
    x, y = image.width // 2, image.height // 2
    red, _, blue = image.getpixel((x - 7, y))
    assert red > 150 > blue
    red, _, blue = image.getpixel((x + 110, y))
    assert red < 100 < blue


@pytest.mark.parametrize(
    ("xs", "distance", "strokes"),
    [
        ([0, 0, 2, 4, 6], 6, 1),
        ([0, 2, 2, 4, 4, 6, 6], 6, 1),
        ([0, 0.01, 2, 4], 4, 1),
        ([0, 2, 4, 500, 500, 502, 504], 8, 2),
        ([0, 500, 502, 504], 4, 2),
    ],
)
def test_being_moved_by_the_game_is_not_walking(xs, distance, strokes):
    record = RunRecord()
    record.add(events.Walked(area="", points=tuple((t, x, 0) for t, x in enumerate(xs))))
    assert record.summary().distance == distance
    assert len(record.areas[""].strokes()) == strokes


def test_a_screenshot_name_cannot_leave_the_run_folder(tmp_path):
    Image.new("RGB", (8, 8)).save(tmp_path / "private.jpg")
    run = Run(tmp_path / "run")
    (run.folder / "link.jpg").symlink_to(tmp_path / "private.jpg")
    for name in ("../private.jpg", str(tmp_path / "private.jpg"), "link.jpg", "missing.jpg"):
        run.write(events.Pictured(file=name, why="stage"))
    assert b"base64" not in written(run.end().record, run.folder)["relatorio.html"]


def test_what_is_kept_stops_growing(tmp_path):
    record = long_run(tmp_path, hours=1).record
    assert len(list(record.timeline)) == 400 < record.timeline.count
    assert len(list(record.stuck)) <= 100
    assert all(len(route_map.stuck_markers) <= 100 for route_map in lay_out(record))
    for number in range(5000):
        record.add(events.Noted(topic="warning", text=f"another {number}"))
        record.add(events.Acted(action=f"use:{number}", result="done"))
    assert (len(record.notes["warning"]), len(record.actions)) == (101, 2001)
    assert sum(it.count for it in record.actions.values()) == 5720
    assert (len(record.steps.rows()), record.steps.count) == (1200, 5721)


@pytest.mark.parametrize("count", [0, 1, 10, 11, 1000, 1025])
def test_thinning_keeps_both_ends_and_even_steps(count):
    thinned = EvenSample(10)
    for number in range(count):
        thinned.add(number)
    kept = list(thinned)
    assert min(count, 5) <= len(kept) <= 11
    assert kept[:1] + kept[-1:] == ([0, count - 1] if count else [])
    assert len({b - a for a, b in pairwise(kept[:-1])}) <= 1


def test_a_failed_write_names_the_file_and_leaves_no_draft(tmp_path):
    run = Run(tmp_path).end()
    (tmp_path / "relatorio.md").mkdir()
    with pytest.raises(SetupError, match=r"Cannot write .*relatorio\.md"):
        write_reports(run.record, tmp_path)
    assert not list(tmp_path.glob(".*"))


def test_a_report_that_a_viewer_holds_keeps_no_other_from_being_written(tmp_path, monkeypatch):
    def refused(*_):
        raise PermissionError

    run, write = Run(tmp_path).end(), Path.write_bytes
    monkeypatch.setattr(Path, "replace", refused)
    monkeypatch.setattr(
        Path,
        "write_bytes",
        lambda path, data: (refused if path.suffix == ".md" else write)(path, data),
    )
    write_reports(run.record, tmp_path, final=False)
    with pytest.raises(SetupError, match=r"relatorio\.md: it is open in another program"):
        write_reports(run.record, tmp_path)
    assert {path.name for path in tmp_path.glob("[.r]*")} == {"resumo.json", "relatorio.html"}


def test_importing_loads_no_heavy_library():
    late = {"PIL", "jinja2", "httpx", "pytest_playtest.report.sections", "pytest_playtest.dev"}
    modules = "pytest_playtest.report, pytest_playtest.plugin.running_test"
    modules += ", pytest_playtest.plugin.results"
    code = f"import sys, {modules}; print({late} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
