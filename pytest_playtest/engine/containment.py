"""Keeps a game's saves in its profile and its requests on this machine, and lists the leaks."""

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

# What cannot be contained: the words of the warning, and the names in a script that reveal it.
_LEAKS = {
    "uses Steam, so it can change your achievements and cloud saves": ("steamInit", "steamInitEx"),
    "starts other programs": ("OS.execute", "OS.execute_with_pipe", "OS.create_process"),
}
_NETWORK_LEAKS = {
    "opens sockets of its own": (
        *("StreamPeerTCP", "PacketPeerUDP", "WebSocketPeer", "WebSocketMultiplayerPeer"),
        *("ENetConnection", "ENetMultiplayerPeer", "WebRTCPeerConnection", "UPNP"),
    ),
    "sets a proxy of its own": ("set_http_proxy", "set_https_proxy"),
}
_COMPILED_CODE = "has C# or an extension, which can save anywhere and use the network"


def redirects(settings: Settings) -> list[Redirect]:
    """Return the redirects that contain the game. They apply with stand-ins off too."""
    return [_FOLDERS, *(() if settings.network else _REQUESTS)]


def not_contained(copy: PlayableCopy, settings: Settings) -> list[str]:
    """Describe each thing that the game does outside its profile, with its first file and line."""
    leaks = _LEAKS | ({} if settings.network else _NETWORK_LEAKS)
    texts = copy.texts_with(*(name for names in leaks.values() for name in names))
    found = [_COMPILED_CODE] if copy.has_compiled_code else []
    for what, names in leaks.items():
        pattern = re.compile(rf"\b(?:{'|'.join(map(re.escape, names))})\b")
        places = (
            f"res://{file}:{line}"
            for file, text in texts.items()
            for line, _ in gdscript.lines_with(pattern, text, file)
        )
        if place := next(places, None):
            found.append(f"{what} ({place})")
    return found
