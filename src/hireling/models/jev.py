"""Jev, TypeSafe's model that chooses among options, reached directly or through Cloudflare."""

import os
from typing import Any
from urllib.parse import quote as escape

from hireling.errors import ModelError, UsageError
from hireling.models.base import Reply, Request
from hireling.models.endpoint import Endpoint
from hireling.models.failures import quote
from hireling.models.prices import price
from hireling.models.prompts import compact_json

MODEL = "jev-latest"
MOST_OPTIONS = 255
REPLY_SECONDS = 10.0
QUESTION = "Which option is best now?"


class JevModel:
    capable = False
    takes_images = False
    latency = 0.0

    def __init__(self, *, cloudflare: bool = False) -> None:
        self.name = "jev:cloudflare" if cloudflare else "jev"
        self.priced = not cloudflare and price("typesafe", MODEL, 0, 0) is not None
        self._cloudflare = cloudflare
        if cloudflare:
            key_name = "CLOUDFLARE_API_TOKEN"
            api = os.environ.get("CLOUDFLARE_BASE_URL") or "https://api.cloudflare.com/client/v4"
            url = f"{api.rstrip('/')}/accounts/{escape(self._setting('CLOUDFLARE_ACCOUNT_ID'), safe='')}"
        else:
            key_name = "TYPESAFE_API_KEY"
            url = (os.environ.get("TYPESAFE_BASE_URL") or "https://api.typesafe.ai").rstrip("/").removesuffix("/v1")
        self._endpoint = Endpoint(self.name, url, key_name, key=self._setting(key_name), timeout=REPLY_SECONDS)

    async def complete(self, request: Request) -> Reply:
        task = _task(request)
        if self._cloudflare:
            body = await self._endpoint.post("/ai/run", {"model": "typesafe/jev", "input": task})
        else:
            body = await self._endpoint.post("/v1/systemone", {"model": MODEL, **task})
        try:
            while "answers" not in body:  # Cloudflare may wrap the answer, and wrap it again
                body = body["result"]
            answer, usage = body["answers"]["next"], body.get("usage") or {}
            tokens = int(usage.get("input_tokens", 0)), int(usage.get("output_tokens", 0))
            cost = price("typesafe", MODEL, *tokens) if self.priced else None
            text = compact_json({"choice": answer["choice"]})
            return Reply(text, None, *tokens, cost, probabilities=dict(answer.get("probabilities") or {}))
        except LookupError, TypeError, AttributeError, ValueError:
            raise ModelError(f"{self.name} sent no choice ({quote(body)}).") from None

    async def aclose(self) -> None:
        await self._endpoint.aclose()

    def _setting(self, variable: str) -> str:
        if value := os.environ.get(variable, "").strip():
            return value
        raise UsageError(f"{self.name} needs {variable}. Set it in the environment.")


def _task(request: Request) -> dict[str, Any]:
    if not request.options:
        raise UsageError("Jev only chooses among options. Name it with --selector, and a chat model with --model.")
    if len(request.options) > MOST_OPTIONS:
        raise ModelError(f"Jev takes {MOST_OPTIONS} options at most, and this choice has {len(request.options)}.")
    messages = request.messages[:-1]  # the last one lists the options for chat models
    instructions = "\n\n".join(message.text for message in messages if message.role == "system") or QUESTION
    state = "\n\n".join(message.text for message in messages if message.role != "system")
    question = {"type": "choice", "instructions": instructions, "criteria": dict(request.options)}
    return {"state": state, "questions": {"next": question}}
