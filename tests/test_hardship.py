"""Trouble from the machine, a game or an adapter ends in good order, with the evidence readable."""

import os
import resource
import signal
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from pytest_playtest import PlaythroughFailed, SetupError
from pytest_playtest.core.assets import hooks_folder
from pytest_playtest.core.settings import Settings
from pytest_playtest.engine.cache import cache_folder
from pytest_playtest.engine.process import LOG_LIMIT
from pytest_playtest.report import read_run
from pytest_playtest.run.playthrough import Playthrough


@pytest.fixture
def unruly(play, tmp_path, monkeypatch):
    """Plays the unruly game, then checks what must hold however a run ends."""
    save = tmp_path / "home/godot/app_userdata/Tiny games/save.txt"
    save.parent.mkdir(parents=True)
    save.write_text("the player's")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))

    @contextmanager
    def playing(habit="", answer="", **options):
        env = {"HABIT": habit, "ANSWER": answer}
        with (
            play("hardship/unruly", "hardship/adapter.gd", env=env, **options) as run,
            suppress(PlaythroughFailed),
        ):
            run.pid = run.playthrough.session.launched.process.pid
            yield run
        assert not Path(f"/proc/{run.pid}").exists()
        assert save.read_text() == "the player's"
        assert read_run(run.folder).summary() == run.summary
        assert (run.folder / "godot.log").stat().st_size <= LOG_LIMIT
        assert (run.folder / "eventos.jsonl").stat().st_size < 500_000

    return playing


def test_a_killed_engine_is_a_crash(unruly):
    with unruly() as run:
        run.bot.until(lambda seen: seen.frame > 10)
        os.kill(run.pid, signal.SIGKILL)
        run.bot.reach("end")
    assert run.summary.stop == "crash"
    assert "killed, by signal 9" in run.summary.diagnosis
    assert [file.read_text() for file in run.folder.rglob("save.txt")] == ["the bot's"]


def test_a_game_that_prints_on_every_frame_passes(unruly):
    with unruly("prints") as run:
        run.bot.reach("end")
    assert run.summary.passed
    assert b"output left out here" in (run.folder / "godot.log").read_bytes()


@pytest.mark.smoke
def test_a_game_that_does_nothing_but_print_is_a_hang_at_its_line(unruly):
    with unruly("prints for ever", hang_seconds=2) as run:
        run.bot.reach("end")
    assert run.summary.stop == "hang"
    assert "res://hardship/unruly.gd:2" in run.summary.diagnosis


def test_an_error_on_every_frame_is_reported_once(unruly):
    with unruly("errs") as run:
        run.bot.reach("end")
    assert (run.summary.stop, len(run.summary.script_errors)) == ("godot_script_error", 1)
    with unruly("errs", allow_errors=["unruly"]) as run:
        run.bot.reach("end")
    assert run.summary.passed
    assert len(read_run(run.folder).allowed_errors) == 1


def test_a_new_engine_message_on_every_frame_is_cut_off(unruly):
    with unruly("complains") as run:
        run.bot.reach("end")
    assert run.summary.passed
    assert (run.folder / "eventos.jsonl").read_text().count("Trouble number") == 200


@pytest.mark.parametrize(
    ("answer", "named"),
    [
        ("huge table", "100001 entries, and the limit is 5000"),
        ("nan count", 'items()["coin"]'),
        ("nan goal", "goals()[0]"),
        ("cyclic goal", "goals()[0]"),
    ],
)
def test_an_answer_that_cannot_be_used_is_the_adapters_error(unruly, answer, named):
    with unruly(answer=answer) as run:
        run.bot.reach("end")
    assert run.summary.stop == "adapter_error"
    assert named in run.summary.diagnosis


def test_huge_cyclic_and_nan_facts_are_cut_down(unruly):
    with unruly(answer="wild facts") as run:
        facts = run.game.observation.facts
    assert run.summary.passed
    assert (len(facts["text"]), facts["luck"]) == (2000, None)
    assert len(facts["list"]) <= 200
    assert "..." in str(facts["ring"])


def test_hooks_that_do_not_compile_are_not_the_games_crash(tmp_path):
    (tmp_path / "broken.gd").write_text("extends Node\nnonsense\n")
    games = Path(__file__).parent / "games"
    settings = Settings(root=tmp_path, game=games, output=tmp_path / "runs", display="headless")
    run = Playthrough(settings, "broken hooks", say=print)
    run.hooks = {"entry": os.path.relpath(tmp_path / "broken.gd", hooks_folder())}
    run.launch(run.new_profile())
    summary = run.finish()
    assert summary.stop == "setup_error"
    assert "hooks do not compile" in summary.diagnosis


@contextmanager
def no_room_past(size):
    """Makes our writes fail as on a full disk, which a test has no right to mount."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_full_disk_names_the_cure_and_leaves_the_events_so_far(play):
    with (
        pytest.raises(SetupError, match="Free some space"),
        play("hardship/unruly", "hardship/adapter.gd") as run,
        no_room_past((run.folder / "eventos.jsonl").stat().st_size + 50),
    ):
        run.bot.reach("end")
    assert run.playthrough.session.launched.process.status() is not None
    summary = read_run(run.folder).summary()
    assert (summary.stages, summary.passed) == (("start",), False)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_an_adapter_in_another_encoding_is_refused_with_the_cure(play, tmp_path, encoding):
    adapter = tmp_path / "adapter.gd"
    adapter.write_text("extends Node\n## História\n", encoding=encoding)
    with pytest.raises(SetupError, match="Save it as UTF-8"), play("hardship/unruly", adapter):
        pass


@pytest.mark.smoke
def test_a_save_under_the_home_folder_is_left_alone(play, tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYTEST_CACHE", str(cache_folder()))
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "slot.sav").write_text("the player's")
    with play("mishaps/home_save", "kit/adapter.gd") as run:
        run.bot.reach("end")
    assert (tmp_path / "slot.sav").read_text() == "the player's"
    assert (run.folder / "perfil" / "slot.sav").read_text() == "new"
