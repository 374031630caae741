"""The texts for a game's secret fields: where they come from, and how they stay out of files.

Everywhere but in memory, "$" and the name of a variable stand in the place of such a text. The
hooks do the same to all that they send and record.
"""

from collections.abc import Mapping

from pydantic import SecretStr

from pytest_playtest.core import secrets
from pytest_playtest.core.failure import Failure
from pytest_playtest.core.observation import Observation
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.skills import PLAYER_NAME, Arguments
from pytest_playtest.core.steps import Decision
from pytest_playtest.engine.failures import setup_error

# No other variable can be named, so that no file can have an API key typed into a game.
PREFIX = "PLAYTEST_SECRET_"

_SHORTEST = 4


def for_the_hooks(settings: Settings) -> dict[str, str]:
    """The text of each variable. One that was typed in this run outranks the environment's."""
    __tracebackhide__ = True
    given = {k: v for k, v in secrets.variables(settings.root).items() if k.startswith(PREFIX)}
    typed = {mask[1:]: text for text, mask in _masks(settings).items() if mask.startswith("$")}
    return {name: text for name, text in (given | typed).items() if text}


def note(settings: Settings, masks: Mapping[str, str]) -> None:
    """Take in the texts that the hooks hide, each with what they show in its place."""
    __tracebackhide__ = True
    others = [it for it in settings.masks if it[1] not in masks.values()]
    settings.masks[:] = [*others, *((SecretStr(text), mask) for text, mask in masks.items())]


def hidden(settings: Settings, text: str) -> str:
    """The text with every secret in it hidden."""
    __tracebackhide__ = True
    for secret, mask in _masks(settings).items():
        text = text.replace(secret, mask) if len(secret) >= _SHORTEST else text
    return text


def by_variable(settings: Settings, decision: Decision, seen: Observation) -> Decision:
    """The same decision, but naming a variable if it types into a secret field."""
    __tracebackhide__ = True
    action = decision.action
    variable = next((it.secret for it in seen.options if it.id == action.target), "")
    text = action.arguments.text if variable and action.skill == "type" else ""
    is_only_a_guess = text == PLAYER_NAME
    if not text or text.startswith(f"${PREFIX}"):
        return decision
    if not is_only_a_guess:
        settings.masks.append((SecretStr(text), f"${variable}"))
    elif variable not in for_the_hooks(settings):
        return decision
    named = action.given(Arguments(text=f"${variable}"))
    why = hidden(settings, decision.rationale)
    return decision.model_copy(update={"action": named, "rationale": why})


def unset(variable: str) -> Failure:
    """A secret was to be typed, and its variable has no value."""
    cause = f"a secret field takes its text from {variable}, which is not set"
    cure = f"set {variable} in the environment, or in the .env file beside pytest.ini"
    return setup_error("secret", cause, cure)


def _masks(settings: Settings) -> dict[str, str]:
    return {secret.get_secret_value(): mask for secret, mask in settings.masks}
