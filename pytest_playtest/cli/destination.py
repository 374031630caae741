"""Decides where a new walkthrough and its test will be written, before anything is played."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from pytest_playtest.cli.pytest_config import find_tests
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.settings import Settings
from pytest_playtest.run.options import PLAYTHROUGHS, make_settings
from pytest_playtest.walkthroughs.files import SUFFIX
from pytest_playtest.walkthroughs.new_files import check_name


class Destination(NamedTuple):
    """The name and folder of a walkthrough and its test."""

    name: str
    folder: Path
    force: bool
    options: dict[str, Any]
    """The game and the adapter, if the test must name them because pytest would not find them."""

    @property
    def file(self) -> Path:
        """The path of the walkthrough."""
        return self.folder / f"{self.name}{SUFFIX}"


def destination(
    settings: Settings, typed: Mapping[str, Any], default: str, *, with_report: bool = False
) -> Destination:
    """Validate --name and --into. A `default` name that is in use gets a number later."""
    name, into, force = typed.get("name"), typed.get("into"), typed.get("force", False)
    here = Path.cwd()
    root = settings.root if here.is_relative_to(settings.root) else here
    folder = (here / into if into else root / PLAYTHROUGHS).resolve()
    nearest = next(filter(os.path.exists, (folder, *folder.parents)))
    if not nearest.is_dir():
        raise SetupError(f"--into cannot be {folder}: a file is in the way. It takes a folder.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise SetupError(f"{nearest} cannot be written to. Choose another folder with --into.")
    if (name is not None or force) and typed.get("resume") is None:
        check_name(default if name is None else name, folder, force=force, with_report=with_report)
    return Destination(name or default, folder, force, _options_to_name(folder, settings))


def _options_to_name(folder: Path, settings: Settings) -> dict[str, Any]:
    game = adapter = None
    with suppress(SetupError):  # pytest would find no game there, or several.
        root, configured = find_tests(None, folder)
        adapter = make_settings(root, configured | {"game": settings.game}).adapter
        game = make_settings(root, configured).game
    options: dict[str, Any] = {} if game == settings.game else {"game": settings.game}
    if adapter != settings.adapter:
        options["adapter"] = settings.adapter or "none"
    return options
