"""Keeps a game's saves in its profile and its requests on this machine, and says what escapes."""

import re

from pytest_playtest.core.settings import Settings
from pytest_playtest.engine.project import gdscript
from pytest_playtest.engine.project.gdscript import Instances, Members, Redirect
from pytest_playtest.engine.project.private_copy import PlayableCopy

_FOLDERS = Members(
    "containment/folders.gd", ("get_executable_path", "get_system_dir", "shell_open"), "OS"
)
_REQUESTS = (
    Instances("containment/containment.gd", ("HTTPClient",), "contain_client"),
    Instances("containment/containment.gd", ("HTTPRequest",), "contain_request"),
)

# Each is what the game does, and the names that show it.
_ALWAYS_OPEN = {
    "uses Steam, so it can change your achievements and cloud saves": ("steamInit", "steamInitEx"),
    "starts other programs": ("OS.execute", "OS.execute_with_pipe", "OS.create_process"),
}
_OPEN_NETWORK = {
    "opens sockets of its own": (
        *("StreamPeerTCP", "PacketPeerUDP", "WebSocketPeer", "WebSocketMultiplayerPeer"),
        *("ENetConnection", "ENetMultiplayerPeer", "WebRTCPeerConnection", "UPNP"),
    ),
    "sets a proxy of its own": ("set_http_proxy", "set_https_proxy"),
}
_UNREAD = "has C# or an extension, which can save anywhere and use the network"


def redirects(settings: Settings) -> list[Redirect]:
    """The calls that are contained, whether or not stand-ins are on."""
    return [_FOLDERS, *(() if settings.network else _REQUESTS)]


def not_contained(copy: PlayableCopy, settings: Settings) -> list[str]:
    """What the game does that reaches past its profile all the same, each with its first place."""
    ways = _ALWAYS_OPEN | ({} if settings.network else _OPEN_NETWORK)
    texts = copy.texts_with(*(name for names in ways.values() for name in names))
    found = [_UNREAD] if copy.has_unread_code else []
    for what, names in ways.items():
        sign = re.compile(rf"\b(?:{'|'.join(map(re.escape, names))})\b")
        places = (
            f"res://{file}:{line}"
            for file, text in texts.items()
            for line, _ in gdscript.lines_with(sign, text, file)
        )
        if place := next(places, None):
            found.append(f"{what} ({place})")
    return found
