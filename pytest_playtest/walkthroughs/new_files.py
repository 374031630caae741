"""Chooses the name of a new walkthrough, and writes its files and the test that follows it."""

import itertools
import json
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.observation import FPS
from pytest_playtest.core.user_files import AlreadyThere, refuse_existing, write_files
from pytest_playtest.model.steps import Walkthrough
from pytest_playtest.walkthroughs import files

_NAME = re.compile(r"[^\W_][\w -]{0,79}")
_FOLLOWS = re.compile(r"""\bwalkthrough\s*=\s*["']([^"']+)["']""")
_WIDTH = 100


def check_name(name: str, folder: Path, *, force: bool, with_report: bool = False) -> None:
    """Raises a SetupError if a walkthrough and its test cannot be written under this name."""
    if not _NAME.fullmatch(name) or name == "none":
        raise SetupError(f"--name cannot be {name!r}. It takes letters, digits, spaces, - and _.")
    file = folder / f"{name}{files.SUFFIX}"
    test = file_of_test(file)
    # "act 1" and "act-1" would both have test_act_1.py, and --force is meant for only one of them.
    text = test.read_text("utf-8", errors="replace") if test.is_file() else ""
    followed = [Path(it).stem for it in _FOLLOWS.findall(text)]
    if followed and name not in followed:
        raise SetupError(
            f'--name cannot be {name!r}: {test} is the test of "{followed[0]}". Choose another.'
        )
    paths = [file, files.clips_of(file), test, *[file.with_suffix(".md")] * with_report]
    try:
        refuse_existing([] if force else paths)
    except AlreadyThere as error:
        raise SetupError(f"{error} Choose another --name, or add --force.") from None


def keep(
    name: str,
    folder: Path,
    walkthrough: Walkthrough,
    options: Mapping[str, Any] | None = None,
    *,
    then: Sequence[str] = (),
    remark: str = "",
    report: str = "",
    force: bool = False,
) -> Path:
    """Writes a walkthrough's files together, and returns its path. A name in use gets a number.

    The test gets the marker `options` and ends with the statements `then`; with None, no test is
    written. `remark` is a comment at the walkthrough's top, and `report` the text of NAME.md, if it
    is to have one. `force` replaces the files that have this name.
    """
    file, numbers = folder / f"{name}{files.SUFFIX}", itertools.count(2)
    while True:
        contents = files.contents(file, walkthrough, remark)
        if options is not None:
            contents[file_of_test(file)] = _test(file, walkthrough, options, then)
        if report:
            contents[file.with_suffix(".md")] = report
        with suppress(AlreadyThere):
            write_files(contents, force=force and file.stem == name)
            return file
        file = file.with_stem(f"{name}_{next(numbers)}")


def file_of_test(walkthrough: Path) -> Path:
    """Returns the path of the test that is written beside a walkthrough."""
    return walkthrough.with_name(re.sub(r"\W+", "_", f"test_{walkthrough.stem}") + ".py")


def as_a_name(text: str) -> str:
    """Turns any text into a valid name for a walkthrough."""
    name = re.sub(r"[\W_]+", "_", text).strip("_")[:60]
    return "story" if name in ("", "none") else name


def marker_options(logged: dict[str, object]) -> dict[str, object]:
    """Returns the marker options that a test needs to play the game as the logged run did."""
    names = ("env", "allow_errors", "language", "network", "export")
    options = {name: logged[name] for name in names if logged.get(name)}
    options |= {"seed": logged["seed"]} if logged["seed"] != 1 else {}
    options |= {"fps": logged["fps"]} if logged.get("fps", FPS) != FPS else {}
    options |= {} if logged.get("adapter") else {"adapter": "none"}
    return options


def _test(
    file: Path, walkthrough: Walkthrough, options: Mapping[str, Any], then: Sequence[str]
) -> str:
    paths = {name: value for name, value in options.items() if isinstance(value, Path)}
    given = {"walkthrough": file.stem, **options}
    arguments = [f"{name}={_literal(it)}" for name, it in given.items() if name not in paths]
    marker = f"@pytest.mark.playtest({', '.join(arguments)})"
    if len(marker) > _WIDTH:
        marker = "\n".join(["@pytest.mark.playtest(", *(f"    {it}," for it in arguments), ")"])
    lines = _fixture_for(paths, file.parent) if paths else ["import pytest"]
    lines += ["", "", marker, f"def {file_of_test(file).stem}(bot):"]
    lines += [f"    bot.reach({_literal(it)})" for it in walkthrough.milestones]
    lines += [f"    {statement}" for statement in then]
    return "\n".join(lines) + "\n"


def _fixture_for(paths: Mapping[str, Path], folder: Path) -> list[str]:
    """Returns a fixture that sets the paths. A marker would overrule --playtest-game and bisect."""
    lines = ["from pathlib import Path", "", "import pytest", "", "", "@pytest.fixture"]
    lines += ["def playtest_options(playtest_options):", "    return playtest_options | {"]
    for name, path in paths.items():
        with suppress(ValueError):  # A path on another drive has no relative form.
            path = Path(os.path.relpath(path, folder))  # noqa: PLW2901
        lines.append(f'        "{name}": Path(__file__).parent / {_literal(path.as_posix())},')
    return [*lines, "    }"]


def _literal(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
