"""Reads keys and tokens, and keeps them away from the programs that we start."""

import io
import json
import os
import re
from collections.abc import Mapping
from pathlib import Path

OUR_SECRETS = ("TYPESAFE_API_KEY", "OPENAI_API_KEY", "PLAYTEST_DASHBOARD_TOKEN")

# The first half also matches at the end of a longer word, as in PGPASSWORD.
_SECRET_NAME = re.compile(
    r"(TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL|(API|ACCESS|PRIVATE|SECRET)KEY)S?(_|\d|$)"
    r"|(^|_)(KEYS?|PASS|PAT|AUTH|JWT|DSN|WEBHOOK)(_|\d|$)",
    re.IGNORECASE,
)
_PASSWORD_IN_URL = re.compile(r"://[^/\s:@]*:[^/\s@]+@")
# A shorter value, such as "1" or "true", also occurs in many texts that are no secret.
SHORTEST_SECRET = 8
# A game cannot start without these, so they stay even if they contain a password like "postgres".
_ESSENTIAL = frozenset({"PATH", "HOME", "USER", "DISPLAY", "XAUTHORITY", "SYSTEMROOT"})


def variables(root: Path) -> dict[str, str]:
    """Return the variables of `root`/.env, overridden by those of the environment."""
    try:
        data = (root / ".env").read_bytes()
    except OSError:
        return dict(os.environ)
    from dotenv import dotenv_values

    text = data.decode(json.detect_encoding(data), errors="replace")
    written = dotenv_values(stream=io.StringIO(text, newline=None))
    return {name: value or "" for name, value in written.items()} | os.environ


def without_secrets(environ: Mapping[str, str]) -> dict[str, str]:
    """Return the environment without the variables that are named like a secret or contain one."""
    named = {name for name in environ if _SECRET_NAME.search(name)}
    values = {environ[name].strip() for name in named}
    secrets = [value for value in values if len(value) >= SHORTEST_SECRET]

    def has_secret(value: str) -> bool:
        return any(secret in value for secret in secrets) or bool(_PASSWORD_IN_URL.search(value))

    return {
        name: value
        for name, value in environ.items()
        if name.upper() in _ESSENTIAL or not (name in named or has_secret(value))
    }
