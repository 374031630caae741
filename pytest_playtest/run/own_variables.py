"""A test may give the game any variable, except what would hand it one of our keys."""

from pytest_playtest.assist import environment
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.secrets import OUR_SECRETS, SHORTEST_SECRET
from pytest_playtest.core.settings import Settings


def refuse_our_secrets(settings: Settings) -> None:
    """Raise a SetupError if a variable in `env` is one of them by its name, or holds one."""
    __tracebackhide__ = True
    for ours in OUR_SECRETS if settings.env else ():
        secret = environment.read(ours, settings.root).get_secret_value()
        for name, value in settings.env.items():
            holds_it = len(secret) >= SHORTEST_SECRET and secret in value
            if name.upper() == ours or holds_it:
                raise SetupError(
                    f"env cannot give the game {name}: it {'holds' if holds_it else 'is named as'} "
                    f"playtest's own {ours}. Give the game a key of its own, under another name."
                )
