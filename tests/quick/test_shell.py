import sys

import pytest

from pytest_playtest.core.shell import command_line, quoted


@pytest.mark.parametrize(
    ("word", "cmd", "powershell"),
    [
        (r"C:\runs\2025-é", r"C:\runs\2025-é", r"C:\runs\2025-é"),
        (r"C:\Ana's games", '"C:\\Ana\'s games"', '"C:\\Ana\'s games"'),
        ("t.py::t[a,b]", '"t.py::t[a,b]"', '"t.py::t[a,b]"'),
        ("Ana's $5", '"Ana\'s $5"', "'Ana''s $5'"),
        ("%OS%", '""^%"OS"^%""', "'%OS%'"),
        ('say "hi"', '"say ""hi"""', "'say \"hi\"'"),
        ("a b\\", '"a b\\\\"', "'a b\\'"),
    ],
)
def test_a_word_for_the_shells_of_windows(word, cmd, powershell):
    assert (quoted(word, "cmd"), quoted(word, "powershell")) == (cmd, powershell)


@pytest.mark.parametrize(
    ("system", "variable", "line"),
    [
        ("darwin", "PROMPT", "cd 'a b' '$c'"),
        ("win32", "MSYSTEM", "cd 'a b' '$c'"),
        ("win32", "PROMPT", 'cd "a b" "$c"'),
        ("win32", "PSMODULEPATH", "cd \"a b\" '$c'"),
    ],
)
def test_the_shell_is_told_from_the_environment(monkeypatch, system, variable, line):
    with monkeypatch.context() as machine:
        for name in ("MSYSTEM", "PROMPT"):
            machine.delenv(name, raising=False)
        machine.setenv(variable, "1")
        machine.setattr(sys, "platform", system)
        assert command_line(["cd", "a b", "$c"]) == line
