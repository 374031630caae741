"""Imports are made quickly, and the garbage collector works as before once they are done."""

import gc
import subprocess
import sys

import pytest

from pytest_playtest.core.imports import importing


def test_only_a_block_that_imports_hides_objects_from_the_collector(tmp_path, monkeypatch):
    (tmp_path / "never_imported_yet.py").touch()
    monkeypatch.syspath_prepend(tmp_path)

    def is_hidden_after_importing():
        made_before = []
        with importing():
            import never_imported_yet  # noqa: F401
        return all(it is not made_before for it in gc.get_objects())

    assert is_hidden_after_importing()
    assert not is_hidden_after_importing()


def test_the_collector_runs_again_after_an_error():
    with pytest.raises(ZeroDivisionError), importing():
        _ = 1 / gc.isenabled()
    assert gc.isenabled()


def test_a_collector_that_was_off_stays_off():
    gc.disable()
    try:
        with importing():
            pass
        assert not gc.isenabled()
    finally:
        gc.enable()


def test_pytest_rewrites_the_assertions_of_tests_but_not_those_of_the_bot(tmp_path):
    (tmp_path / "test_it.py").write_text(
        "import sys\n"
        "from pytest_playtest import Bot\n"
        "bot = sys.modules[Bot.__module__]\n"
        "def test_it(): assert '@py_builtins' in globals().keys() - vars(bot).keys()\n"
    )
    subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path, check=True)


def test_the_list_of_commands_is_shown_without_pydantic():
    command = [sys.executable, "-X", "importtime", "-m", "pytest_playtest.cli", "--help"]
    shown = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "explore" in shown.stdout
    assert "click" in shown.stderr
    assert "pydantic" not in shown.stderr
