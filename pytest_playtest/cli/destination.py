"""Where `record` and `shrink` will write, checked before anything is played."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from pytest_playtest.cli.pytest_config import tests_of
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.settings import Settings
from pytest_playtest.run.options import PLAYTHROUGHS, make_settings
from pytest_playtest.walkthroughs.files import SUFFIX
from pytest_playtest.walkthroughs.keeping import check_name


class Destination(NamedTuple):
    """The name and folder of a walkthrough and its test."""

    name: str
    folder: Path
    force: bool
    options: dict[str, Any]
    """For the test: the game and the adapter, where pytest would not find them itself."""

    @property
    def file(self) -> Path:
        """That of the walkthrough."""
        return self.folder / f"{self.name}{SUFFIX}"


def destination(
    settings: Settings, typed: Mapping[str, Any], usual: str, *, with_report: bool = False
) -> Destination:
    """Check --name and --into. The `usual` name is never refused, since it can take a number."""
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
        check_name(usual if name is None else name, folder, force=force, with_report=with_report)
    return Destination(name or usual, folder, force, _not_found_from(folder, settings))


def _not_found_from(folder: Path, settings: Settings) -> dict[str, Any]:
    game = adapter = None
    with suppress(SetupError):  # pytest would find no game there, or several.
        root, configured = tests_of(None, folder)
        adapter = make_settings(root, configured | {"game": settings.game}).adapter
        game = make_settings(root, configured).game
    options: dict[str, Any] = {} if game == settings.game else {"game": settings.game}
    if adapter != settings.adapter:
        options["adapter"] = settings.adapter or "none"
    return options
