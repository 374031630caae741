"""Keeps the panel of a watched run up to date, from the run's log."""

from typing import Any

from pytest_playtest.core import events
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.text import one_line
from pytest_playtest.engine.session import Session


class PanelStatus:
    """Builds the panel's status from log events. It is sent with the next command to the game."""

    def __init__(self, session: Session, settings: Settings) -> None:
        self._session = session
        self._levels = settings.helpers
        self._given_up: set[str] = set()
        self._stuck = False
        self._status: dict[str, Any] = {"actions": 0, "usd": 0.0, "budget": settings.budget}

    def follow(self, event: events.Event) -> None:
        """Update the status with the next event."""
        status = self._status
        if isinstance(event, events.Decided):
            reason = one_line(event.rationale.replace(" <- ", " \u2190 "))
            stuck = self._stuck and event.level == "deterministic"
            status["reason"] = f"Stuck: {reason}" if stuck else reason[:1].upper() + reason[1:]
            status["action"] = one_line(event.choice.replace(":", " ", 1))
            status["level"] = event.level
            status["actions"] += 1
        elif isinstance(event, events.Called):
            status["usd"] += event.usd
        elif isinstance(event, events.Stuck):
            self._stuck = True
        elif isinstance(event, events.Escalated):
            self._given_up.add(event.level)
        if isinstance(event, events.Progressed | events.Handled) or getattr(event, "helped", False):
            self._stuck = False
            self._given_up.clear()
        status["next"] = next((level for level in self._levels if level not in self._given_up), "")
        self._session.extras["panel"] = status
