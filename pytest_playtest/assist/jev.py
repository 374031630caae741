"""Asks Jev, TypeSafe's System One model, to pick one action."""

from typing import TYPE_CHECKING, Any

from pytest_playtest.assist.adviser import Advice, Adviser
from pytest_playtest.assist.prices import Usage
from pytest_playtest.assist.prompt import TASK, Prompt
from pytest_playtest.core import background

if TYPE_CHECKING:
    import httpx2

# These are low because two equally good actions halve the confidence, and a mistake is cheap.
MIN_CONFIDENCE = 0.15
MIN_CHANCE = 0.2


class Jev(Adviser):
    """The client for Jev. It always picks an action, so it is also asked whether any may help."""

    def _request(self, prompt: Prompt) -> dict[str, Any]:
        hope = "Could one of the `actions` bring the player nearer to what `wanted` names?"
        return {
            "model": self._access.model,
            "state": prompt.state | {"actions": list(prompt.actions)},
            "questions": {
                "action": {"type": "choice", "instructions": TASK, "criteria": prompt.notes},
                "hope": {"type": "noul", "instructions": hope},
            },
        }

    def _send(self, request: dict[str, Any], http: "httpx2.Client") -> Advice:
        from typesafe_sdk import RetryPolicy, TypeSafeClient

        client = TypeSafeClient(
            api_key=self._access.key.get_secret_value(),
            base_url=self._access.url.get_secret_value(),
            retry=RetryPolicy(max_retries=0),
            timeout=self._access.seconds,
            compression=False,
            http_client=http,
        )
        background.mute_client_logs()
        reply = client.system_one(request["state"], request["questions"], model=request["model"])
        usage = Usage.reported(reply.usage.input_tokens, reply.usage.output_tokens or 0)
        answer = reply.choices.get("action")
        if answer is None or not 0 <= answer.confidence <= 1:
            return Advice(usage=usage, error="the reply has no sound choice in it")
        hope = reply.nouls.get("hope")
        return Advice(
            steps=(answer.choice,),
            reason=f"Jev's choice, with confidence {answer.confidence:.2f}",
            unsure=answer.confidence < MIN_CONFIDENCE or bool(hope and hope.noul < MIN_CHANCE),
            usage=usage,
        )
