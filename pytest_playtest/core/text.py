"""Formats numbers and lists for people, and escapes a game's text for terminals and Markdown."""

import re
from collections.abc import Callable, Sequence

Printer = Callable[[str], None]
"""A function that shows the user one line about work in progress."""

LONGEST_TEXT = 400
_LARGEST_FIGURE = 1e12

# Control codes, line separators, direction overrides and halves of surrogate pairs.
_UNSAFE = re.compile("[\0-\b\v-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# The first character of "::error::" at the start of a line, or of "##[error]" or "##vso[" anywhere.
_CI_COMMAND = re.compile(r"^([^\S\n]*):(?=:)|#(?=#\w*\[)", re.MULTILINE)
# An underscore inside a word is no emphasis, and ids stay searchable if it is left alone.
_MARKUP = re.compile(
    r"[\\`*\[\]|#~$]|(?<![^\W_])_|_(?![^\W_])|(?:(?<=tp)|(?<=tps)):(?=//)|(?<=www)\.", re.IGNORECASE
)
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def terminal_safe(text: str) -> str:
    """Escape every character that a terminal or a CI log would obey. Tabs and newlines stay."""
    text = _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))
    return _CI_COMMAND.sub(lambda found: f"{found[1] or ''}\\x{ord(found[0][-1]):x}", text)


def one_line(text: str, longest: int = LONGEST_TEXT) -> str:
    """Return the text as one terminal-safe line, cut short if it is long."""
    line = terminal_safe(" ".join(text[: longest * 2].split()))
    if len(line) > longest or len(text) > longest * 2:
        return line[: longest - 1] + "…"
    return line


def markdown_safe(text: str) -> str:
    """Escape the text for a Markdown table cell, or for anywhere but the start of a line."""
    line = terminal_safe(" ".join(text.split()))
    return _MARKUP.sub(r"\\\g<0>", line).translate(_ENTITIES)


def clamped(figure: float) -> float:
    """Limit a number to a range in which sums and products cannot overflow."""
    return float(max(-_LARGEST_FIGURE, min(figure, _LARGEST_FIGURE)))


def clock(seconds: float) -> str:
    """Format a time as "04:12", or as "1:04:12" from an hour on."""
    minutes, second = divmod(int(max(clamped(seconds), 0)), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute:02}:{second:02}"


def dollars(usd: float) -> str:
    """Format a cost, with enough decimals to show one cheap call."""
    return f"${usd:.2f}" if round(usd, 2) == round(usd, 6) else f"${usd:.6f}".rstrip("0")


def speed(game_seconds: float, wall_seconds: float) -> str:
    """Format how many times faster than real time a run was, or return "" if that is unknown."""
    if wall_seconds <= 0:
        return ""
    times = clamped(game_seconds / wall_seconds)
    return f"{times:.0f}x" if times >= 10 else f"{times:.1f}x"


def without_digits(text: str) -> str:
    """Remove the digits, so that texts that differ only in a count or a time are equal."""
    return re.sub(r"\d+", "", text)


def counted(number: int, noun: str) -> str:
    """Format a count, such as "1 stage" or "2 stages"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(lines: Sequence[str], most: int) -> str:
    """Join the first `most` lines, and say how many more there are."""
    more = [f"and {len(lines) - most} more"] * (len(lines) > most)
    return "\n".join([*lines[:most], *more])


def place(position: Sequence[float] | None) -> str:
    """Format a position in the game's units."""
    return f"({', '.join(f'{value:g}' for value in position)})" if position else "an unknown place"
