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


def read(name: str, root: Path) -> SecretStr:
    """Return a variable's value, or an empty secret. The environment overrides `root`/.env."""
    # Some tools pass a file's quotes on as part of the value.
    return SecretStr(variables(root).get(name, "").strip().strip("\"'").strip())


def fits_a_header(key: SecretStr) -> bool:
    """Return whether a key is valid in an HTTP header. A client's error would quote a bad key."""
    return re.fullmatch(r"[!-~]+", key.get_secret_value()) is not None


def scheme(url: SecretStr) -> str | None:
    """Return "http" or "https" for a valid web address, and None for any other."""
    try:
        parts = urlsplit(url.get_secret_value())
        is_valid = parts.hostname and parts.port != 0 and parts.scheme in ("http", "https")
    except ValueError:
        return None
    return parts.scheme if is_valid and not re.search(r"[\s\\]", url.get_secret_value()) else None


def without_login(url: SecretStr) -> str:
    """Return a valid address without its user name, password and query."""
    parts = urlsplit(url.get_secret_value())
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}{parts.path}"


def is_loopback(url: SecretStr) -> bool:
    """Return whether an address is on this machine."""
    try:
        host = urlsplit(url.get_secret_value()).hostname or ""
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def scrubbed(text: str, keys: Iterable[SecretStr], limit: int = 300) -> str:
    """Return a server's text as one short line, masking each word with a part of a key in it."""
    parts = {
        value[start : start + SHORTEST_SECRET]
        for value in map(SecretStr.get_secret_value, keys)
        for start in range(len(value) - SHORTEST_SECRET + 1)
    }
    words = "".join(c if c.isprintable() else " " for c in text[: limit * 10]).split()
    line = " ".join("[key]" if any(part in word for part in parts) else word for word in words)
    return line[:limit]


def refuse_our_secrets(settings: Settings) -> None:
    """Raise a SetupError if a variable in `env` has the name or value of one of playtest's keys."""
    __tracebackhide__ = True
    for ours in OUR_SECRETS if settings.env else ():
        secret = read(ours, settings.root).get_secret_value()
        for name, value in settings.env.items():
            has_it = len(secret) >= SHORTEST_SECRET and secret in value
            if name.upper() == ours or has_it:
                raise SetupError(
                    f"env cannot give the game {name}: it {'holds' if has_it else 'is named as'} "
                    f"playtest's own {ours}. Give the game a key of its own, under another name."
                )
