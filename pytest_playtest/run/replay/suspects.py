"""Searches a game's scripts for what could keep it from repeating itself."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from pytest_playtest.core.settings import Settings
from pytest_playtest.engine.project import gdscript
from pytest_playtest.engine.project.sources import visible_files
from pytest_playtest.engine.stand_ins import CLOCK_SIGN, DICE_SIGN

_MOST_NAMED = 3


class Source(StrEnum):
    """Something that a seed does not govern."""

    GENERATOR = "a generator of its own"
    CLOCK = "the wall clock"
    THREAD = "a thread"
    NETWORK = "the network"


# No stand-in reaches these. The spellings with capitals are those of C#.
_ALWAYS = {
    Source.GENERATOR: r"generate_random_bytes|\bnew Random\(\)|\bRandomize\(|new RandomNumberGen",
    Source.CLOCK: r"\bTime\.(?:GetTicks|Get\w+FromSystem)|\bDateTime\.(?:Utc)?Now",
    Source.THREAD: r"\bThread\.new|\bWorkerThreadPool\.add|\bTask\.Run\b",
    Source.NETWORK: r"\b(?:StreamPeerTCP|PacketPeerUDP|\w*(?:WebSocket|ENet)\w*Peer)\.new",
}
_REQUESTS = r"\bHTTP(?:Request|Client)\b"


class Suspect(NamedTuple):
    """A line of a script that uses a source."""

    source: Source
    file: str
    line: int
    code: str
    script: str


def find_suspects(settings: Settings) -> list[Suspect]:
    """Every such line in the game, less those that stand-ins or containment see to."""
    signs = list(_ALWAYS.items())
    signs += [(Source.GENERATOR, DICE_SIGN)] * (not settings.stand_ins)
    signs += [(Source.CLOCK, CLOCK_SIGN)] * (settings.real_clock or not settings.stand_ins)
    signs += [(Source.NETWORK, _REQUESTS)] * settings.network
    return [
        Suspect(source, file, line, code, script)
        for file, script in _scripts(settings.game)
        for source, sign in signs
        for line, code in gdscript.lines_with(re.compile(sign), script, file)
    ]


def what_may_not_repeat(settings: Settings) -> list[str]:
    """Each source that the game uses, with its first place."""
    first = {it.source: it for it in reversed(find_suspects(settings))}
    return [f"{it.source}, at {it.file}:{it.line}" for it in first.values()]


def tells_time(suspects: Iterable[Suspect]) -> bool:
    """Whether the game can notice how fast it is played."""
    return any(suspect.source != Source.GENERATOR for suspect in suspects)


def likely_sources(suspects: Iterable[Suspect], value: str) -> str:
    """The lines most likely to have made this value differ, one to a line of text."""
    owner, _, variable = re.sub(r"\[.*?\]", "", value).rpartition(".")
    named = re.compile(rf"\b{re.escape(variable)}\b")
    node = _squashed(owner.partition(".")[0].rpartition("/")[2])

    def distance(suspect: Suspect) -> tuple[bool, ...]:
        in_line, in_script = named.search(suspect.code), named.search(suspect.script)
        is_owner = _squashed(Path(suspect.file).stem) == node
        return "/addons/" in suspect.file, not is_owner, not in_script, not in_line

    ranked = sorted(suspects, key=distance)
    nearest = [it for it in ranked if distance(it) == distance(ranked[0])][:_MOST_NAMED]
    lines = [f"{it.source}, at {it.file}:{it.line}" for it in nearest]
    return "\n".join(lines) or "none found: no script uses a thread, or a clock with no stand-in"


def _squashed(name: str) -> str:
    return name.replace("_", "").lower()


def _scripts(game: Path) -> Iterator[tuple[str, str]]:
    for file in visible_files(game):
        if file.suffix in (".gd", ".cs"):
            with suppress(OSError):
                text = file.read_text("utf-8-sig", errors="replace")
                yield f"res://{file.relative_to(game).as_posix()}", text
