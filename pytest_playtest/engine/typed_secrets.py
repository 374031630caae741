"""Supplies the texts that are typed into a game's secret fields, and masks them in all output.

Outside memory, such a text is replaced by its mask: "$" and the name of its environment variable.
The hooks mask everything that they send and record in the same way.
"""

from collections.abc import Mapping

from pydantic import SecretStr

from pytest_playtest.core import secrets
from pytest_playtest.core.decisions import Decision
from pytest_playtest.core.failure import Failure
from pytest_playtest.core.observation import Observation
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.skills import PLAYER_NAME, Arguments
from pytest_playtest.engine.failures import setup_error

# Only variables with this prefix can be typed, so that no test can type an API key into a game.
PREFIX = "PLAYTEST_SECRET_"

_SHORTEST = 4  # A shorter text is not masked, as it would match inside ordinary words.


def for_the_hooks(settings: Settings) -> dict[str, str]:
    """Return each secret by its variable. A text typed in this run overrides the environment."""
    __tracebackhide__ = True
    given = {k: v for k, v in secrets.variables(settings.root).items() if k.startswith(PREFIX)}
    typed = {mask[1:]: text for text, mask in _masks(settings).items() if mask.startswith("$")}
    return {name: text for name, text in (given | typed).items() if text}


def add_masks(settings: Settings, masks: Mapping[str, str]) -> None:
    """Remember the secrets that the hooks reported, each with its mask."""
    __tracebackhide__ = True
    others = [it for it in settings.masks if it[1] not in masks.values()]
    settings.masks[:] = [*others, *((SecretStr(text), mask) for text, mask in masks.items())]


def hidden(settings: Settings, text: str) -> str:
    """Return the text with every secret replaced by its mask."""
    __tracebackhide__ = True
    for secret, mask in _masks(settings).items():
        text = text.replace(secret, mask) if len(secret) >= _SHORTEST else text
    return text


def by_variable(settings: Settings, decision: Decision, seen: Observation) -> Decision:
    """Return the decision, with any text for a secret field replaced by the field's variable."""
    __tracebackhide__ = True
    action = decision.action
    variable = next((it.secret for it in seen.options if it.id == action.target), "")
    text = action.arguments.text if variable and action.skill == "type" else ""
    if not text or text.startswith(f"${PREFIX}"):
        return decision
    if text != PLAYER_NAME:  # That name is the bot's guess for any field, and no secret.
        settings.masks.append((SecretStr(text), f"${variable}"))
    elif variable not in for_the_hooks(settings):
        return decision
    masked = action.given(Arguments(text=f"${variable}"))
    return decision.but(action=masked, rationale=hidden(settings, decision.rationale))


def unset_failure(variable: str) -> Failure:
    """Return the failure for a secret field whose variable has no value."""
    cause = f"a secret field takes its text from {variable}, which is not set"
    cure = f"set {variable} in the environment, or in the .env file beside pytest.ini"
    return setup_error("secret", cause, cure)


def _masks(settings: Settings) -> dict[str, str]:
    return {secret.get_secret_value(): mask for secret, mask in settings.masks}
