"""Quotes commands for the user's shell, so that they can be pasted."""

import os
import re
import shlex
import sys
from collections.abc import Iterable
from typing import Literal

Shell = Literal["posix", "cmd", "powershell"]

_PLAIN_ON_WINDOWS = re.compile(r"[\w./\\:=+-]+")
# cmd and PowerShell read double-quoted text alike, unless it contains one of these characters.
_SHELLS_DIFFER = re.compile('[$`%"\u201c-\u201e]|\\\\$')
# PowerShell takes typographic quotes for plain ones.
_SINGLE_QUOTE = re.compile("['\u2018-\u201b]")


def users_shell() -> Shell:
    """Guess the user's shell. On Windows, Git Bash sets MSYSTEM and cmd sets PROMPT."""
    if sys.platform != "win32" or "MSYSTEM" in os.environ:
        return "posix"
    return "cmd" if "PROMPT" in os.environ else "powershell"


def quoted(word: str, shell: Shell | None = None) -> str:
    """Quote one argument for a shell, by default the user's."""
    shell = shell or users_shell()
    if shell == "posix":
        return shlex.quote(word)
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    if shell == "powershell" and _SHELLS_DIFFER.search(word):
        return "'" + _SINGLE_QUOTE.sub(r"\g<0>\g<0>", word) + "'"
    # A backslash before a quote would escape it, and cmd expands %NAME% even inside quotes.
    word = re.sub(r'(\\+)(?=["%]|$)', r"\1\1", word)
    return '"' + word.replace('"', '""').replace("%", '"^%"') + '"'


def command_line(words: Iterable[str]) -> str:
    """Quote and join the words of a command for the user's shell."""
    return " ".join(map(quoted, words))
