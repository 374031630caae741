"""Writes a walkthrough and the test that follows it."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pytest_playtest.core.errors import SetupError
from pytest_playtest.engine.cache import write_whole
from pytest_playtest.walkthroughs import files
from pytest_playtest.walkthroughs.steps import Walkthrough

_NAME = re.compile(r"[^\W_][\w -]{0,79}")
_WIDTH = 100


def files_for(name: str, folder: Path) -> tuple[Path, Path]:
    """The walkthrough's, and the test's."""
    if not _NAME.fullmatch(name) or name == "none":
        raise SetupError(f"--name cannot be {name!r}. It takes letters, digits, spaces, - and _.")
    return folder / f"{name}{files.SUFFIX}", folder / f"test_{_identifier(name)}.py"


def free_name(name: str, folder: Path) -> str:
    """This one, or the first with a number after it, so that nothing is overwritten."""
    names = (name if number == 1 else f"{name}_{number}" for number in range(1, 10_000))
    return next(it for it in names if not any(map(Path.exists, files_for(it, folder))))


def write_test(
    test: Path, file: Path, walkthrough: Walkthrough, options: Mapping[str, Any]
) -> None:
    """A short test, with the options that its walkthrough needs."""
    given = {"walkthrough": file.name.removesuffix(files.SUFFIX), **options}
    arguments = [f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in given.items()]
    marker = f"@pytest.mark.playtest({', '.join(arguments)})"
    if len(marker) > _WIDTH:
        marker = "\n".join(["@pytest.mark.playtest(", *(f"    {it}," for it in arguments), ")"])
    lines = ["import pytest", "", "", marker, f"def {test.stem}(bot):"]
    lines += [
        f"    bot.reach({json.dumps(it, ensure_ascii=False)})" for it in walkthrough.milestones
    ]
    try:
        write_whole(test, "\n".join(lines) + "\n")
    except OSError as error:
        raise SetupError(f"Cannot write {test}: {error.strerror}. Choose another --into.") from None


def is_ours(test: Path) -> bool:
    """Whether a test holds no more than a recording writes, so that nothing is lost with it."""
    ours = re.compile(
        r"import pytest|@pytest\.mark\.playtest\(.*|    \w+=.*,|\)|"
        r"def \w+\(bot\):|    bot\.reach\(\".*\"\)|"
    )
    text = test.read_text(encoding="utf-8-sig", errors="replace")
    return "walkthrough=" in text and all(map(ours.fullmatch, text.splitlines()))


def _identifier(name: str) -> str:
    return re.sub(r"\W+", "_", name)
