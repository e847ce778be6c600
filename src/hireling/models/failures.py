"""A server's refusal as an error that says whether to try again, and what to mend."""

import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

from hireling.errors import ModelError
from hireling.models.base import TooLong, Unavailable
from hireling.runtime.secrets import Secrets

CONTEXT_FULL = re.compile(r"context.(length|size|window)|prompt is too long|too many tokens", re.IGNORECASE)


class BadRequest(ModelError):
    """The server takes offence at something in the request."""


class ServerFault(Unavailable):
    """Status 500, which llama.cpp also gives for a request that it cannot serve."""


def failure(model: str, status: int, body: object, retry_after: float | None, key_name: str) -> ModelError:
    said = f"HTTP {status}: {quote(body)}"
    if status in (401, 403) or "API_KEY_INVALID" in str(body):
        return ModelError(f"{model} refused the key ({said}). Set {key_name} to one that it accepts.")
    if status == 402 or "insufficient_quota" in str(body):
        return ModelError(
            f"{model} says that the account is out of credit ({said}). Add some, or choose another model."
        )
    if status in (408, 409, 429) or status >= 500:
        kind = ServerFault if status == 500 else Unavailable
        return kind(f"{model} is busy or failing ({said}).", retry_after)
    if status == 413 or CONTEXT_FULL.search(str(body)):
        return TooLong(f"The prompt is too long for {model} ({said}). Choose a model with a longer context.")
    if status in (404, 405) or status < 400:
        return ModelError(f"{model} was not found ({said}). Check its name, and that a base URL ends in /v1.")
    return BadRequest(f"{model} refused the request ({said}).")


def quote(body: object) -> str:
    """The gist of an error's body, on one line and without any key that the server echoed."""
    while isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
        body = inner
    return " ".join(Secrets().hide(str(body)).split())[:300]


def seconds_to_wait(retry_after: str) -> float | None:
    """A Retry-After header holds seconds or a date."""
    with suppress(ValueError):
        return float(retry_after)
    with suppress(ValueError):
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    return None
