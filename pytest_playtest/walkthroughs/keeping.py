"""Writes a walkthrough and the test that follows it."""

import json
import re
from collections.abc import Mapping, Sequence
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


def as_a_name(text: str) -> str:
    """One that a walkthrough can have."""
    name = re.sub(r"[\W_]+", "_", text).strip("_")[:60]
    return "story" if name in ("", "none") else name


def marker_options(logged: dict[str, object]) -> dict[str, object]:
    """Those of a run's settings without which its game would play otherwise."""
    options = {
        name: logged[name] for name in ("env", "allow_errors", "language") if logged.get(name)
    }
    options |= {"seed": logged["seed"]} if logged["seed"] != 1 else {}
    options |= {} if logged.get("adapter") else {"adapter": "none"}
    return options


def write_test(
    test: Path,
    file: Path,
    walkthrough: Walkthrough,
    options: Mapping[str, Any],
    then: Sequence[str] = (),
) -> None:
    """A short test, with the options that its walkthrough needs. It ends with `then`."""
    given = {"walkthrough": file.name.removesuffix(files.SUFFIX), **options}
    arguments = [f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in given.items()]
    marker = f"@pytest.mark.playtest({', '.join(arguments)})"
    if len(marker) > _WIDTH:
        marker = "\n".join(["@pytest.mark.playtest(", *(f"    {it}," for it in arguments), ")"])
    lines = ["import pytest", "", "", marker, f"def {test.stem}(bot):"]
    lines += [
        f"    bot.reach({json.dumps(it, ensure_ascii=False)})" for it in walkthrough.milestones
    ]
    lines += [f"    {statement}" for statement in then]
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
