"""The base of the model clients. It makes one paid request, and accounts for its cost.

The highest possible cost is reserved before a request is sent, and is charged in full unless the
real cost is known. No API key may appear in any text that leaves this module.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from http import HTTPStatus
from typing import TYPE_CHECKING, Any

from pydantic import SecretStr

from pytest_playtest.assist.access import SERVICES, Access
from pytest_playtest.assist.budget import Budget
from pytest_playtest.assist.prices import NANO, Usage
from pytest_playtest.assist.prompt import Prompt
from pytest_playtest.core import background, environment
from pytest_playtest.core.events import Called
from pytest_playtest.core.log import EventLog

if TYPE_CHECKING:
    import httpx2

_NO_CREDIT = ("insufficient_quota", "credit_balance_exhausted", "_limit_exceeded")


@dataclass(frozen=True)
class Advice:
    """The result of one request: the ids of the actions to take, or an error."""

    steps: tuple[str, ...] = ()
    reason: str = ""
    unsure: bool = False
    usage: Usage | None = None
    error: str | None = None
    free: bool = False
    """Whether it is certain that nothing was billed."""
    is_final: bool = False
    """Whether asking again in this run would end the same way."""
    busy: bool = False
    """Whether the service is overloaded, so that the next request should wait."""
    usd: float = 0


class Adviser(ABC):
    """A client that asks one model what the bot should do next."""

    max_output_tokens = 0

    def __init__(
        self, access: Access, keys: Sequence[SecretStr], budget: Budget, log: EventLog
    ) -> None:
        self.level = access.level
        self._access = access
        self._keys = keys
        self._budget = budget
        self._log = log
        self._http: httpx2.Client | None = None
        self._largest_overrun = 0

    @abstractmethod
    def _request(self, prompt: Prompt) -> dict[str, Any]:
        """Returns the body of the request."""

    @abstractmethod
    def _send(self, request: dict[str, Any], http: "httpx2.Client") -> Advice:
        """Sends the request once, with no retries. It runs in a background thread."""

    def ask(self, prompt: Prompt, waiting: Callable[[], None]) -> Advice | None:
        """Returns advice whose first step is available, an error, or None if money is short."""
        request = self._request(prompt)
        size = len(json.dumps(request, ensure_ascii=False).encode())
        worst = self._access.price.at_worst(size, self.max_output_tokens)
        reserved = max(worst, self._largest_overrun)
        if not self._budget.reserve(reserved):
            return None
        advice = Advice(error="abandoned")
        answer = None
        try:
            seconds = self._access.seconds
            answer = background.within(seconds, lambda: self._send_safely(request, prompt), waiting)
            advice = answer or Advice(error=f"no answer within {seconds:g} s")
        finally:
            if answer is None:
                self.close()
            usd = self._settle(advice, reserved)
        return replace(advice, usd=usd)

    def close(self) -> None:
        """Closes the connection, which also ends a request that is in progress."""
        http, self._http = self._http, None
        if http is not None:
            with suppress(OSError):
                http.close()

    def _settle(self, advice: Advice, reserved: int) -> float:
        usage = advice.usage
        cost = 0 if advice.free else self._access.price.of(usage) if usage else reserved
        if cost > reserved:
            self._largest_overrun = cost
        self._log.write(
            Called(
                level=self.level,
                model=self._access.model,
                usd=cost / NANO,
                error=advice.error,
                input_tokens=usage.input if usage else None,
                output_tokens=usage.output if usage else None,
            )
        )
        self._budget.settle(reserved, cost)
        return cost / NANO

    def _send_safely(self, request: dict[str, Any], prompt: Prompt) -> Advice:
        """Sends the request. Exceptions are caught and texts scrubbed, as either may have a key."""
        import httpx2

        sent: list[object] = []
        try:
            if self._http is None:
                # A server on this machine must not be reached through the environment's proxy.
                self._http = httpx2.Client(trust_env=not environment.is_loopback(self._access.url))
            self._http.event_hooks = {"request": [sent.append]}
            advice = self._send(request, self._http)
        except Exception as error:  # noqa: BLE001 - A bad reply may raise any exception.
            advice = self._failure(error, was_sent=bool(sent))
        if not advice.error and advice.steps[0] not in prompt.actions:
            advice = Advice(usage=advice.usage, error="chose an action that was not offered")
        return replace(
            advice,
            reason=environment.scrubbed(advice.reason, self._keys),
            error=advice.error and environment.scrubbed(advice.error, self._keys),
        )

    def _failure(self, error: Exception, was_sent: bool) -> Advice:
        import httpx2

        service = SERVICES[self.level]
        malformed = httpx2.LocalProtocolError, httpx2.UnsupportedProtocol
        if not was_sent or isinstance(error.__cause__, malformed):
            words = f"the request could not be made ({type(error).__name__}) and cost nothing"
            cure = "run `pip check`, and look at the proxy settings"
            return Advice(error=f"{words}: {cure}", free=True, is_final=True)
        if isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout):
            return Advice(error=f"cannot connect: check {service.url_variable}", free=True)
        if isinstance(error.__cause__, httpx2.TimeoutException):
            return Advice(error=f"no answer within {self._access.seconds:g} s")
        if isinstance(error.__cause__, httpx2.TransportError):
            return Advice(error="the connection broke")
        status = getattr(error, "status_code", None) or getattr(error, "status", None)
        if not isinstance(status, int) or status < HTTPStatus.MULTIPLE_CHOICES:
            return Advice(error=f"unreadable reply ({type(error).__name__})")
        code = str(getattr(error, "code", ""))
        has_no_credit = code.endswith(_NO_CREDIT) and not code.startswith("rate")
        if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            # The server's message is left out, since it quotes part of the key.
            words = f"HTTP {status}: {service.key_variable} was refused"
            return Advice(error=words, free=True, is_final=True)
        if status == HTTPStatus.PAYMENT_REQUIRED or has_no_credit:
            words = f"HTTP {status}: the account has no credit"
            return Advice(error=words, free=True, is_final=True)
        is_outage = status >= HTTPStatus.INTERNAL_SERVER_ERROR
        body = getattr(error, "body", None)
        if isinstance(body, dict):
            body = body.get("message") or body.get("detail") or body
        return Advice(
            error=f"HTTP {status}: {body or 'no reason given'}",
            free=not is_outage and status != HTTPStatus.REQUEST_TIMEOUT,
            is_final=status == HTTPStatus.NOT_FOUND or status < HTTPStatus.BAD_REQUEST,
            busy=is_outage or status == HTTPStatus.TOO_MANY_REQUESTS,
        )
