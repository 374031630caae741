"""Sends a run's figures to the team's dashboard, if there is one."""

from pathlib import Path
from typing import Any

from pydantic import SecretStr

from pytest_playtest.core import background, environment
from pytest_playtest.core.summary import Summary

URL_VARIABLE = "PLAYTEST_DASHBOARD_URL"
TOKEN_VARIABLE = "PLAYTEST_DASHBOARD_TOKEN"
DEADLINE_SECONDS = 3.0
# Only these fields are sent, since the rest of a summary quotes the game's text.
FIELDS = {
    "run_id",
    "format",
    "stop",
    "passed",
    "mode",
    "seed",
    "assisted",
    "implemented_story_completed",
    "gameplay_seconds",
    "wall_seconds",
    "decisions",
    "api_calls",
    "estimated_usd",
    "budget_usd",
}


def send_summary(summary: Summary, root: Path) -> str | None:
    """POST the summary's figures, and return a warning if that failed. It never raises."""
    url, token = environment.read(URL_VARIABLE, root), environment.read(TOKEN_VARIABLE, root)
    if not url or not token:
        return None
    scheme = environment.scheme(url)
    if scheme != "https" and not (scheme and environment.is_loopback(url)):
        problem = f"{URL_VARIABLE} must start with https://, unless it is on this machine"
    elif not environment.fits_a_header(token):
        problem = f"{TOKEN_VARIABLE} has a space or a non-ASCII character in it"
    else:
        payload = summary.model_dump(mode="json", include=FIELDS)
        result = background.within(
            DEADLINE_SECONDS, lambda: _post(url, token, payload), waiting=lambda: None
        )
        problem = f"no answer within {DEADLINE_SECONDS:g} s" if result is None else result
    return f"The dashboard was not updated: {problem}." if problem else None


def _post(url: SecretStr, token: SecretStr, payload: dict[str, Any]) -> str:
    """Return what went wrong, or "". The server's reply is left out: it could echo the token."""
    import httpx

    headers = {"Authorization": f"Bearer {token.get_secret_value()}"}
    try:
        # A proxy from the environment would see the token of a plain HTTP request.
        trust_env = not environment.is_loopback(url)
        with httpx.Client(timeout=DEADLINE_SECONDS, trust_env=trust_env) as client:
            background.mute_client_logs()
            address = url.get_secret_value()
            with client.stream("POST", address, json=payload, headers=headers) as reply:
                return "" if reply.is_success else f"HTTP {reply.status_code}"
    except Exception as error:  # noqa: BLE001 - nothing here may change a test's result.
        return type(error).__name__
