"""A server that takes and gives JSON."""

import ipaddress
import json
import os
import socket
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any
from urllib.request import getproxies

import httpx2
from pydantic_core import from_json

from hireling.errors import ModelError, UsageError
from hireling.models.base import Unavailable
from hireling.models.failures import failure, quote, seconds_to_wait

CONNECT_SECONDS = 10.0
REPLY_SECONDS = 600.0


class Endpoint:
    """The key goes to this address alone: a redirect is never followed."""

    def __init__(self, label: str, url: str, key_name: str, *, key: str = "", timeout: float | None = REPLY_SECONDS):
        self._label = label
        self._url = _parse(url)
        self._key_name = key_name
        self._key = key or os.environ.get(key_name, "").strip()
        self._timeout = httpx2.Timeout(timeout, connect=CONNECT_SECONDS)
        if not (self._key.isascii() and self._key.isprintable()):
            raise UsageError(f"{key_name} holds characters that no key has. Set it again.")

    def probe(self) -> None:
        """Fail now if nothing listens. No request is sent."""
        if not self._is_local and self._url.scheme in getproxies():
            return
        port = self._url.port or (443 if self._url.scheme == "https" else 80)
        try:
            socket.create_connection((self._url.host, port), CONNECT_SECONDS).close()
        except OSError as error:
            cause = error.strerror or error
            raise ModelError(
                f"Nothing answers at {self.address} ({cause}). Start the server, or mend the URL."
            ) from None

    async def post(self, path: str, body: dict[str, Any], **query: str) -> Any:
        url = _below(self._url, path, **query)
        try:
            response = await self._client.post(url, content=json.dumps(body).encode())
        except httpx2.HTTPError as error:
            cause = quote(error) or type(error).__name__
            raise Unavailable(f"No reply from {self._label} at {self.address} ({cause}).") from None
        try:
            answer = from_json(response.content)
        except ValueError:
            answer = response.text
        if not response.is_success:
            pause = seconds_to_wait(response.headers.get("retry-after", ""))
            raise failure(self._label, response.status_code, answer, pause, self._key_name)
        if isinstance(answer, dict) and (fault := answer.get("error")):  # gateways pass a failure on under status 200
            code = fault.get("code") if isinstance(fault, dict) else None
            raise failure(self._label, code if isinstance(code, int) else 502, answer, None, self._key_name)
        return answer

    async def aclose(self) -> None:
        if client := self.__dict__.pop("_client", None):
            await client.aclose()

    @cached_property
    def _client(self) -> httpx2.AsyncClient:
        headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {self._key}"} if self._key else {})
        # The environment names proxies, which must not see local traffic, and certificates.
        trust_env = self._url.scheme == "https" or not self._is_local
        return httpx2.AsyncClient(headers=headers, timeout=self._timeout, trust_env=trust_env)

    @property
    def address(self) -> str:
        return f"{self._url.scheme}://{self._url.netloc.decode()}"

    @property
    def _is_local(self) -> bool:
        with suppress(ValueError):
            return ipaddress.ip_address(self._url.host).is_loopback
        return self._url.host == "localhost"


@lru_cache(maxsize=32)
def _below(base: httpx2.URL, path: str, **query: str) -> httpx2.URL:
    """Kept, since building one is a tenth of the work of a request."""
    return base.copy_with(path=base.path.rstrip("/") + path).copy_merge_params(query)


def _parse(text: str) -> httpx2.URL:
    with suppress(httpx2.InvalidURL):
        url = httpx2.URL(text.strip())
        if url.scheme in ("http", "https") and url.host and "%" not in url.host and (url.port or 0) < 2**16:
            return url
    raise UsageError("The model's base URL is not an http(s) URL. Write it like http://127.0.0.1:11434/v1.")
