"""Reads keys and addresses from the environment or .env, and keeps keys out of other text.

A value is a SecretStr from the moment it is read, so no traceback can show it. Nothing is ever
copied into os.environ.
"""

import ipaddress
import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urlsplit

from pydantic import SecretStr

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.secrets import OUR_SECRETS, SHORTEST_SECRET, variables
from pytest_playtest.core.settings import Settings

# Servers echo parts of keys too. A shorter run of characters could be in any word.
_TELLING_LENGTH = 8


def read(name: str, root: Path) -> SecretStr:
    """A variable's value, empty if it has none. The environment wins over `root`/.env."""
    # Some tools pass a file's quotes on as part of the value.
    return SecretStr(variables(root).get(name, "").strip().strip("\"'").strip())


def fits_a_header(key: SecretStr) -> bool:
    """Whether it can be sent. An HTTP client's complaint about one that cannot would quote it."""
    return re.fullmatch(r"[!-~]+", key.get_secret_value()) is not None


def scheme(url: SecretStr) -> str | None:
    """Which of "http" and "https" an address uses, or None if it is not a sound one."""
    try:
        parts = urlsplit(url.get_secret_value())
        is_sound = parts.hostname and parts.port != 0 and parts.scheme in ("http", "https")
    except ValueError:
        return None
    return parts.scheme if is_sound and not re.search(r"[\s\\]", url.get_secret_value()) else None


def without_login(url: SecretStr) -> str:
    """A sound address, less its user name, password and query."""
    parts = urlsplit(url.get_secret_value())
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}{parts.path}"


def is_loopback(url: SecretStr) -> bool:
    """Whether an address is on this machine."""
    try:
        host = urlsplit(url.get_secret_value()).hostname or ""
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def scrubbed(text: str, keys: Iterable[SecretStr], limit: int = 300) -> str:
    """A server's words as one short line, less any word that holds a part of a key."""
    parts = {
        value[start : start + _TELLING_LENGTH]
        for value in map(SecretStr.get_secret_value, keys)
        for start in range(len(value) - _TELLING_LENGTH + 1)
    }
    words = "".join(c if c.isprintable() else " " for c in text[: limit * 10]).split()
    line = " ".join("[key]" if any(part in word for part in parts) else word for word in words)
    return line[:limit]


def refuse_our_secrets(settings: Settings) -> None:
    """Raise a SetupError if a variable in `env` is one of our keys by its name, or holds one."""
    __tracebackhide__ = True
    for ours in OUR_SECRETS if settings.env else ():
        secret = read(ours, settings.root).get_secret_value()
        for name, value in settings.env.items():
            holds_it = len(secret) >= SHORTEST_SECRET and secret in value
            if name.upper() == ours or holds_it:
                raise SetupError(
                    f"env cannot give the game {name}: it {'holds' if holds_it else 'is named as'} "
                    f"playtest's own {ours}. Give the game a key of its own, under another name."
                )
