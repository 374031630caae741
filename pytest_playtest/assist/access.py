"""Reads and checks the API key, address, model name and price of each model service."""

import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pydantic import SecretStr

from pytest_playtest.assist.prices import Price
from pytest_playtest.core import environment
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.settings import Helper, Settings

DEADLINE_VARIABLE = "PLAYTEST_CALL_SECONDS"


class Service(NamedTuple):
    """A model service: the environment variables that configure it, and their defaults."""

    title: str
    key_variable: str
    url_variable: str
    model_variable: str
    url: str
    model: str
    own_models: re.Pattern[str]
    """Matches the models that only this service runs. At another address they cost the same."""
    seconds: float


SERVICES: dict[Helper, Service] = {
    "jev": Service(
        title="Jev",
        key_variable="TYPESAFE_API_KEY",
        url_variable="TYPESAFE_BASE_URL",
        model_variable="TYPESAFE_DEFAULT_MODEL",
        url="https://api.typesafe.ai",
        model="jev-1.14.0",
        own_models=re.compile("jev-"),
        seconds=15,
    ),
    "gpt": Service(
        title="GPT",
        key_variable="OPENAI_API_KEY",
        url_variable="OPENAI_BASE_URL",
        model_variable="OPENAI_TEXT_MODEL",
        url="https://api.openai.com/v1",
        model="gpt-5.6-luna",
        own_models=re.compile(r"(ft:)?(gpt-\d|chatgpt-|o\d)"),
        seconds=60,
    ),
}


@dataclass(frozen=True)
class Access:
    """Everything that is needed to call one model."""

    level: Helper
    key: SecretStr
    url: SecretStr
    """It is secret because it may contain a proxy's password."""
    model: str
    price: Price
    seconds: float


def check_keys(settings: Settings) -> None:
    """Raises SetupError if a model that is turned on is not set up correctly."""
    for level in settings.helpers:
        access_to(level, settings)


def access_to(level: Helper, settings: Settings) -> Access:
    """Reads and checks the set-up of one escalation level, "jev" or "gpt"."""
    service, root = SERVICES[level], settings.root
    key = environment.read(service.key_variable, root)
    if not key:
        raise SetupError(
            f"{service.title} needs {service.key_variable}, which is not set or is empty. "
            f"Set it in the environment or in {root / '.env'}."
        )
    if not environment.fits_a_header(key):
        raise SetupError(
            f"{service.key_variable} has a space, a line break or a non-ASCII character in it. "
            "Copy the key again."
        )
    url = environment.read(service.url_variable, root) or SecretStr(service.url)
    if environment.scheme(url) is None:
        raise SetupError(f"{service.url_variable} must be an address such as {service.url}.")
    model = environment.read(service.model_variable, root).get_secret_value() or service.model
    price = _price(level, model, url, settings)
    return Access(level, key, url, model, price, _timeout_seconds(service, root))


def _price(level: Helper, model: str, url: SecretStr, settings: Settings) -> Price:
    """Returns the price. For an unknown address, free or paid, the user must state it."""
    service = SERVICES[level]
    stated = settings.price if level == "gpt" else None
    if stated and min(stated) < 0:
        raise SetupError("--playtest-price cannot be negative. Give 0,0 for a free model.")
    if (price := Price(model, stated, environment.without_login(url))).is_known():
        return price
    if service.own_models.match(model) and (price := Price(model)).is_known():
        return price
    cure = f"Change {service.model_variable}"
    if level == "gpt":
        cure += (
            ", or state its dollars per million tokens with --playtest-price IN,OUT: "
            "0,0 for a model that runs on your own machine"
        )
    raise SetupError(
        f'No price is known for "{model}" at {service.url_variable}, so no budget could be kept. '
        f"{cure}."
    )


def _timeout_seconds(service: Service, root: Path) -> float:
    text = environment.read(DEADLINE_VARIABLE, root).get_secret_value()
    try:
        seconds = float(text or service.seconds)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= 3600:
        raise SetupError(f'{DEADLINE_VARIABLE} must be seconds, up to 3600, and not "{text}".')
    return seconds
