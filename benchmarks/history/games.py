"""The games and their labelled commits, as games/NAME/game.toml lists them."""

import tomllib
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent


class Label(StrEnum):
    """What a commit means for the play, going by its diff against the recorded commit."""

    HARMLESS = "harmless"
    """A person could play the same steps, or fewer, to the same goal."""
    CHANGED = "changed"
    """The game is sound, but the steps must change."""
    BROKEN = "broken"
    """The goal cannot be reached on this play's way, or a script error is raised on it."""


@dataclass(frozen=True)
class Commit:
    """One real commit, labelled before anything was run on it."""

    label: Label
    why: str
    stops_after: str = ""
    """Of a broken one: the last of the judge's stages that a player can still reach."""
    blocker: bool = False
    """Of a broken one: whether a real fault stops the story, and not a setting for debugging."""
    relabelled: str = ""
    """The first label, if a run proved it wrong, and how."""


@dataclass(frozen=True)
class Game:
    """One outside game, with one play of it."""

    name: str
    source: str
    commit: str
    """Where the play was recorded."""
    goal: str
    """The judge's stage that counts."""
    played: str
    ending: str
    """What shows a player that the goal was reached."""
    hide: list[str]
    """The paths, from /root, of the nodes that show the ending."""
    commits: dict[str, Commit]
    hide_from: str = ""
    """The judge's stage at which hiding begins, if those nodes show earlier things too."""
    copy: str = ""
    """How the checkouts differ from the commits."""
    known_error: str = ""
    """A script error that every player meets, as a pattern for `allow_errors`."""

    @property
    def folder(self) -> Path:
        """Holds game.toml, judge.gd and play/."""
        return HERE / "games" / self.name

    @property
    def all_commits(self) -> list[str]:
        """The recorded one, and then the labelled ones."""
        return [self.commit, *self.commits]


def read_games() -> dict[str, Game]:
    """By name."""
    games = {}
    for file in sorted(HERE.glob("games/*/game.toml")):
        fields = tomllib.loads(file.read_text("utf-8"))
        commits = {
            commit: Commit(label=Label(about.pop("label")), **about)
            for commit, about in fields.pop("commits", {}).items()
        }
        games[file.parent.name] = Game(name=file.parent.name, commits=commits, **fields)
    return games
