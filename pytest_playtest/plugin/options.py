"""Declares the pytest options, and merges them: ini file, conftest, command line, then markers."""

import argparse
import itertools
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import pytest

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.shell import command_line
from pytest_playtest.run.options import OPTIONS, checked, overlaid

MARKER_HELP = (
    "playtest(**options): set options for one test, such as choices=['Stay']. "
    "A list of styles, seeds, devices or frame rates runs the test once for each."
)
_MARKER = "@pytest.mark.playtest"
# Other kinds are read as text, since pytest cannot read a number that is followed by a comment.
_INI_TYPES: dict[str, Literal["string", "args", "linelist"]] = {"list": "args", "lines": "linelist"}
_FOR_THE_WHOLE_SESSION = ("total_budget", "summary")
_VARIED = ("style", "seed", "device", "fps")
# For these the command line overrides the marker, so that any test can be watched.
_FOR_THE_VIEWER = ("display", "pace")
# A failure's "again" line names the seed and display itself, and must not spread a secret.
_NOT_REPEATED = ("seed", "display", "env", "promote", "baseline", *_FOR_THE_WHOLE_SESSION)
_READ = pytest.StashKey[tuple[dict[str, Any], dict[str, Any]]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    """Give each option a flag and an ini key."""
    add = parser.getgroup("playtest", "testing Godot games with a bot").addoption
    for option in OPTIONS.values():
        key, flag = f"playtest_{option.name}", f"--playtest-{option.dashed}"
        parser.addini(key, option.help, type=_INI_TYPES.get(option.kind, "string"), default=None)
        if option.kind == "bool":
            off = f"--playtest-no-{option.dashed}"
            add(flag, action="store_true", default=None, help=f"{option.help}; turn off with {off}")
            add(off, action="store_false", default=None, dest=key, help=argparse.SUPPRESS)
        elif option.kind == "lines":
            add(
                flag,
                action="append",
                metavar=option.metavar,
                help=f"{option.help}; can be repeated",
            )
        else:
            add(flag, metavar=option.metavar, help=option.help)


def root_of(config: pytest.Config) -> Path:
    """Return the folder that has the tests and the .env file."""
    # With no ini file, pytest mistakes the values of our options for test paths, and picks a root
    # folder above them all.
    settled = config.inipath or config.option.rootdir
    return config.rootpath if settled else config.invocation_params.dir


def allure_results(config: pytest.Config) -> Path | None:
    """Return the folder named by --alluredir."""
    named = getattr(config.option, "allure_report_dir", None)
    return config.invocation_params.dir / named if named else None


def options_of_session(config: pytest.Config) -> dict[str, Any]:
    """Return the validated options of the ini file and the command line."""
    return overlaid(*_read(config))


def options_of_test(
    item: pytest.Item, from_conftest: Mapping[str, Any], variant: Mapping[str, Any]
) -> dict[str, Any]:
    """Return the validated options for one test, from all four sources."""
    ini, typed = _read(item.config)
    root = root_of(item.config)
    conftest = _checked_all(from_conftest, "playtest_options", root)
    chosen = overlaid(_capped(ini, conftest), typed)
    for marked in [*_markers(item), variant]:
        single = {k: v for k, v in marked.items() if not (k in variant and _is_varied(k, v))}
        chosen = _capped(chosen, _checked_all(single, _MARKER, root))
    return chosen | {name: typed[name] for name in _FOR_THE_VIEWER if name in typed}


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """Make a test for each combination of the values that the markers list."""
    if "_playthrough" not in metafunc.fixturenames:
        return
    marks = reversed(list(metafunc.definition.iter_markers("playtest")))
    marked = {name: value for mark in marks for name, value in mark.kwargs.items()}
    axes = {name: marked[name] for name in _VARIED if _is_varied(name, marked.get(name))}
    if axes:
        variants = [dict(zip(axes, row, strict=True)) for row in itertools.product(*axes.values())]
        ids = [
            "-".join(it if isinstance(it, str) else f"{name}{it}" for name, it in v.items())
            for v in variants
        ]
        metafunc.parametrize("playtest_variant", variants, ids=ids, indirect=True)


def command_to_repeat(item: pytest.Item) -> str:
    """Return the command that runs this one test again, from the same folder."""
    here = item.config.invocation_params.dir
    file = item.path.relative_to(here) if item.path.is_relative_to(here) else item.path
    words = ["pytest", f"{file.as_posix()}::{item.nodeid.partition('::')[2]}"]
    for option in OPTIONS.values():
        value = item.config.getoption(f"playtest_{option.name}")
        if value is None or option.name in _NOT_REPEATED:
            continue
        if option.kind == "bool":
            words.append(f"--playtest-{'' if value else 'no-'}{option.dashed}")
        else:
            values = value if option.kind == "lines" else [value]
            words += [f"--playtest-{option.dashed}={each}" for each in values]
    return command_line(words)


def _read(config: pytest.Config) -> tuple[dict[str, Any], dict[str, Any]]:
    if _READ not in config.stash:
        ini, typed = {}, {}
        for name, option in OPTIONS.items():
            key = f"playtest_{name}"
            if (value := config.getoption(key)) is not None:
                flag = f"--playtest-{option.dashed}"
                typed[name] = checked(name, value, flag, config.invocation_params.dir)
                if option.kind != "lines":
                    continue
            try:
                value = config.getini(key)
            except (TypeError, ValueError, pytest.UsageError) as error:
                raise SetupError(f"{key} takes {option.takes}: {error}") from None
            if value not in (None, ""):
                ini[name] = checked(name, value, key, root_of(config))
        config.stash[_READ] = ini, typed
    return config.stash[_READ]


def _markers(item: pytest.Item) -> list[Mapping[str, Any]]:
    """Return the options of each marker, from the module's down to that of a `pytest.param`."""
    marks = list(item.iter_markers("playtest"))[::-1]
    if any(mark.args for mark in marks):
        raise SetupError(f"{_MARKER} takes only named options, such as seed=3.")
    of_param = getattr(getattr(item, "callspec", None), "marks", ())
    return [mark.kwargs for mark in sorted(marks, key=lambda mark: mark in of_param)]


def _is_varied(name: str, value: Any) -> bool:
    return name in _VARIED and isinstance(value, list | tuple | range)


def _checked_all(given: Mapping[str, Any], source: str, root: Path) -> dict[str, Any]:
    if not isinstance(given, Mapping):
        raise SetupError(f'{source} must return a dict of options, such as {{"game": folder}}.')
    known = [name for name in OPTIONS if name not in _FOR_THE_WHOLE_SESSION]
    for name in given:
        if name in _FOR_THE_WHOLE_SESSION:
            raise SetupError(
                f"{source} cannot set {name}, which applies to all tests together. "
                f"Use --playtest-{OPTIONS[name].dashed}."
            )
        if name not in known:
            from difflib import get_close_matches

            close = get_close_matches(str(name), known, n=1)
            cure = f"Did you mean {close[0]}?" if close else f"It has: {', '.join(known)}."
            raise SetupError(f"{source} has no option {name!r}. {cure}")
    return {name: checked(name, v, f"{name} in {source}", root) for name, v in given.items()}


def _capped(below: Mapping[str, Any], above: Mapping[str, Any]) -> dict[str, Any]:
    """Merge in options from test code, which can lower the budget but never raise it."""
    from pytest_playtest.core.settings import Settings

    merged = overlaid(below, above)
    if "budget" in above:
        cap = below.get("budget", Settings.model_fields["budget"].default)
        merged["budget"] = min(cap, above["budget"])
    return merged
