"""The games of the corpus, as games.toml lists them."""

import re
import sys
import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent


@dataclass(frozen=True)
class Game:
    """One outside game, with the goal that counts."""

    name: str
    source: str
    commit: str
    goal: str
    seconds: int
    adapter: Path
    copy: str = ""
    known_error: str = ""
    """A script error that every player meets, as a pattern for `allow_errors`."""

    @property
    def adapter_lines(self) -> int:
        """Those of the adapter and of the skills that it names."""
        text = self.adapter.read_text("utf-8")
        skills = [self.adapter.with_name(name) for name in re.findall(r'"(\w+\.gd)"', text)]
        return sum(len(file.read_text("utf-8").splitlines()) for file in (self.adapter, *skills))


def read_games(file: str = "games.toml") -> dict[str, Game]:
    """By name, in the file's order."""
    games = {}
    for name, fields in tomllib.loads((HERE / file).read_text("utf-8")).items():
        adapter = ROOT / fields.pop("adapter", HERE / "adapters" / f"{name}.gd")
        games[name] = Game(name=name, adapter=adapter, **fields)
    return games


def checked_out(checkouts: Path, asked: list[str] | None, known: Collection[str]) -> list[str]:
    """The games asked for, or else all that have a folder. Exits if one is missing."""
    names = asked or [name for name in known if (checkouts / name).is_dir()]
    if missing := [name for name in names or known if not (checkouts / name).is_dir()]:
        sys.exit(f"{checkouts} has no folder for {', '.join(missing)}. See games.toml.")
    return names
