"""Calculates what requests cost, in whole nano-dollars so that sums are exact."""

import math
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

NANO = 10**9
# A service adds tokens of its own to a request.
_MARGIN_TOKENS = 1000
_MOST_CREDIBLE_TOKENS = 10**9


class Usage(NamedTuple):
    """The token counts of a request. Cache reads and writes are also counted in `input`."""

    input: int
    output: int
    cached: int = 0
    written: int = 0

    @classmethod
    def reported(
        cls, sent: object, received: object, cached: object = 0, written: object = 0
    ) -> "Usage | None":
        """Returns a server's counts, or None if they are missing or impossible."""
        counts = [
            count
            for count in (sent, received, cached or 0, written or 0)
            if type(count) is int and 0 <= count <= _MOST_CREDIBLE_TOKENS
        ]
        if len(counts) < len(cls._fields):
            return None
        usage = cls(*counts)
        return usage if usage.input >= max(usage.cached + usage.written, 1) else None


@dataclass(frozen=True)
class Price:
    """A model's price: the one that the user stated, else the one in genai-prices."""

    model: str
    stated: tuple[float, float] | None = None
    address: str | None = field(default=None, repr=False)
    """The URL of the service that charges. Without one, the price is that of the model's maker."""

    def is_known(self) -> bool:
        """Returns whether the cost of a request can be calculated. Some models list no price."""
        try:
            is_priced = self.of(Usage(1000, 1000)) > 0
        except LookupError:
            return False
        return is_priced or self.stated is not None or self.model.endswith(":free")

    def per_million(self) -> tuple[float, float]:
        """Returns the dollars for a million input tokens, and for a million output tokens."""
        return self.of(Usage(1000, 0)) / 10**6, self.of(Usage(0, 1000)) / 10**6

    def of(self, usage: Usage) -> int:
        """Returns the cost of a request in nano-dollars."""
        if self.stated is not None:
            per_input, per_output = (Decimal(str(dollars)) for dollars in self.stated)
            return math.ceil((usage.input * per_input + usage.output * per_output) * NANO / 10**6)
        import genai_prices

        tokens = genai_prices.Usage(
            input_tokens=usage.input,
            output_tokens=usage.output,
            cache_read_tokens=usage.cached or None,
            cache_write_tokens=usage.written or None,
        )
        price = genai_prices.calc_price(tokens, self.model, provider_api_url=self.address)
        return math.ceil(price.total_price * NANO)

    def at_worst(self, request_bytes: int, output_tokens: int) -> int:
        """Returns the most that a request can cost, given that no token is shorter than a byte."""
        tokens = request_bytes + _MARGIN_TOKENS
        return max(self.of(Usage(tokens, output_tokens, written=count)) for count in (0, tokens))
