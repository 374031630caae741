"""Reads keys and tokens, and keeps them away from the programs that we start."""

import io
import json
import os
import re
from collections.abc import Mapping
from pathlib import Path

OUR_SECRETS = ("TYPESAFE_API_KEY", "OPENAI_API_KEY", "PLAYTEST_DASHBOARD_TOKEN")

# The ending catches those, and PGPASSWORD.
_SECRET_NAME = re.compile(
    r"(TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL|(API|ACCESS|PRIVATE|SECRET)KEY)S?(_|\d|$)"
    r"|(^|_)(KEYS?|PASS|PAT|AUTH|JWT|DSN|WEBHOOK)(_|\d|$)",
    re.IGNORECASE,
)
_PASSWORD_IN_URL = re.compile(r"://[^/\s:@]*:[^/\s@]+@")
# A value such as "1" or "true" is in many innocent variables too.
SHORTEST_SECRET = 8
# A game cannot start without these, and a placeholder such as "postgres" may well be part of them.
_ESSENTIAL = frozenset({"PATH", "HOME", "USER", "DISPLAY", "XAUTHORITY", "SYSTEMROOT"})


def variables(root: Path) -> dict[str, str]:
    """Those of the environment, on top of those of `root`/.env."""
    try:
        data = (root / ".env").read_bytes()
    except OSError:
        return dict(os.environ)
    from dotenv import dotenv_values

    text = data.decode(json.detect_encoding(data), errors="replace")
    written = dotenv_values(stream=io.StringIO(text, newline=None))
    return {name: value or "" for name, value in written.items()} | os.environ


def without_secrets(environ: Mapping[str, str]) -> dict[str, str]:
    """The environment less every variable that is named like a secret or holds one."""
    named = {name for name in environ if _SECRET_NAME.search(name)}
    values = {environ[name].strip() for name in named}
    secrets = [value for value in values if len(value) >= SHORTEST_SECRET]

    def holds_secret(value: str) -> bool:
        return any(secret in value for secret in secrets) or bool(_PASSWORD_IN_URL.search(value))

    return {
        name: value
        for name, value in environ.items()
        if name.upper() in _ESSENTIAL or not (name in named or holds_secret(value))
    }
