"""Asks a GPT model, or any server that speaks Chat Completions, for a short plan."""

import json
import re
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from pytest_playtest.assist.access import SERVICES
from pytest_playtest.assist.adviser import Advice, Adviser
from pytest_playtest.assist.prices import Usage
from pytest_playtest.assist.prompt import TASK, Prompt
from pytest_playtest.core import background, environment
from pytest_playtest.core.frozen import Frozen

if TYPE_CHECKING:
    import httpx2

MAX_LATER_STEPS = 5
_REPLY_FORMAT = (
    "Reply in JSON. `reason` is one sentence. `first` is one of the ids in `actions`. "
    f"`then` is up to {MAX_LATER_STEPS} more ids, in order, that you are sure will be offered "
    "afterwards; leave it empty to look again first. Lines that need no reply are paged for you."
)
# Only these models accept `reasoning_effort`. Others reject the request.
_REASONING_MODEL = re.compile(r"(gpt-[5-9]|o[1-9])(?!.*-(chat|pro))")
_OPENAI = re.compile(r"https://[^/]*\.(openai|azure)\.com(/|$)")
_OPENROUTER = re.compile(r"https://([^/]*\.)?openrouter\.ai(/|$)")


class _Plan(Frozen):
    reason: str = ""
    first: str
    then: tuple[str, ...] = ()


class Gpt(Adviser):
    """The client for GPT. It parses replies itself, as the library drops a bad reply's usage."""

    # Reasoning tokens count against this cap, so a much smaller one might leave no answer.
    max_output_tokens = 2000

    def _request(self, prompt: Prompt) -> dict[str, Any]:
        fields = {
            "reason": {"type": "string", "maxLength": 300},
            "first": {"type": "string", "enum": list(prompt.actions)},
            "then": {
                "type": "array",
                "items": {"type": "string", "maxLength": 120},
                "maxItems": MAX_LATER_STEPS,
            },
        }
        schema = {
            "type": "object",
            "properties": fields,
            "required": list(fields),
            "additionalProperties": False,
        }
        state = json.dumps(prompt.state | {"actions": prompt.notes}, ensure_ascii=False)
        return {
            "model": self._access.model,
            "messages": [
                {"role": "system", "content": f"{TASK} {_REPLY_FORMAT}"},
                {"role": "user", "content": state},
            ],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "plan", "strict": True, "schema": schema},
            },
            **self._limits(),
        }

    def _limits(self) -> dict[str, Any]:
        """Returns the request fields that limit the cost, in the form that this server obeys."""
        model, address = self._access.model, environment.without_login(self._access.url)
        if _OPENROUTER.match(address):
            # OpenRouter chooses among providers, some of which charge more or ignore the cap.
            for_input, for_output = self._access.price.per_million()
            most = {"prompt": for_input, "completion": for_output}
            hosts = {"max_price": most, "require_parameters": True}
            return {"max_tokens": self.max_output_tokens, "extra_body": {"provider": hosts}}
        if not (_OPENAI.match(address) or SERVICES["gpt"].own_models.match(model)):
            # Ollama ignores OpenAI's newer name for the cap, and Gemini rejects its other fields.
            return {"max_tokens": self.max_output_tokens}
        return {
            "max_completion_tokens": self.max_output_tokens,
            "store": False,
            # Without this the account's own tier applies, which may cost double.
            "service_tier": "default",
            **({"reasoning_effort": "low"} if _REASONING_MODEL.match(model) else {}),
        }

    def _send(self, request: dict[str, Any], http: "httpx2.Client") -> Advice:
        from openai import OpenAI

        client = OpenAI(
            api_key=self._access.key.get_secret_value(),
            base_url=self._access.url.get_secret_value(),
            max_retries=0,
            timeout=self._access.seconds,
            http_client=http,
        )
        background.mute_client_logs()
        reply = json.loads(client.chat.completions.with_raw_response.create(**request).content)
        usage = Usage.reported(
            _at(reply, "usage", "prompt_tokens"),
            _at(reply, "usage", "completion_tokens"),
            _at(reply, "usage", "prompt_tokens_details", "cached_tokens"),
            _at(reply, "usage", "prompt_tokens_details", "cache_write_tokens"),
        )
        total = Usage.reported(_at(reply, "usage", "total_tokens"), 0)
        if usage and total:  # Gemini bills reasoning as output, but counts it only in the total.
            usage = usage._replace(output=max(usage.output, total.input - usage.input))
        choice = _at(reply, "choices", 0)
        if refusal := _at(choice, "message", "refusal"):
            return Advice(usage=usage, error=f"refused: {refusal}")
        if _at(choice, "finish_reason") == "length":
            return Advice(usage=usage, error="the reply was cut off")
        try:
            plan = _Plan.model_validate_json(str(_at(choice, "message", "content")))
        except ValidationError:
            return Advice(usage=usage, error="the reply is not a plan")
        steps = (plan.first, *plan.then[:MAX_LATER_STEPS])
        return Advice(steps, plan.reason.strip() or "GPT gave no reason", usage=usage)


def _at(value: Any, *path: str | int) -> Any:
    """Returns the value at a path in JSON of any shape, or None if there is none."""
    try:
        for key in path:
            value = value[key]
    except (LookupError, TypeError):
        return None
    return value
