"""One exchange with a service through its official SDK. Loaded only when a call is to be made."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import aiohttp
import httpx2

from hypocast.models.access import without_key
from hypocast.models.endpoints import Endpoint
from hypocast.models.failures import Cause, Failure
from hypocast.models.formats.apis import PATHS
from hypocast.models.formats.complaints import brief
from hypocast.models.formats.messages import join_stream
from hypocast.settings.models import Api
from hypocast.settings.simulator import SimulatorSettings
from hypocast.simulator.messages import CALL_KEY_HEADER
from hypocast.simulator.transport import simulated_transport

# Given no key at all, the SDKs would take one from the environment and send it to any address.
_NO_KEY = "none"
_TIMEOUT = httpx2.Timeout(None, connect=30)
_LIMITS = httpx2.Limits(max_connections=0, keepalive_expiry=4)


@dataclass(frozen=True)
class Exchange:
    request: str
    sent_at: datetime
    status: int
    headers: Mapping[str, str]
    text: str


class Connection:
    """Uses the SDKs' raw interface, so that the ledger holds exactly what was sent and received."""

    def __init__(
        self, api: Api, endpoint: Endpoint, key: str, simulator: SimulatorSettings
    ) -> None:
        sdk: Any
        if api == "anthropic":
            import anthropic

            sdk, client = anthropic, anthropic.AsyncAnthropic
            url, self._path = endpoint.url.removesuffix("/v1"), f"/v1{PATHS[api]}"
        else:
            import openai

            sdk, client = openai, openai.AsyncOpenAI  # type: ignore[assignment]
            url, self._path = endpoint.url, PATHS[api]
        if endpoint.embedded:
            http = httpx2.AsyncClient(transport=simulated_transport(simulator), trust_env=False)
        else:
            # A redirect would carry the key elsewhere, and a proxy cannot reach this machine.
            http = sdk.DefaultAioHttpClient(
                limits=_LIMITS, follow_redirects=False, trust_env=not endpoint.nearby
            )
        routed = endpoint.host == "openrouter"
        self._client = client(
            api_key=key or _NO_KEY,
            base_url=url,
            http_client=http,
            max_retries=0,
            timeout=_TIMEOUT,
            default_headers={"X-OpenRouter-Metadata": "enabled"} if routed else None,
        )
        self._sdk = sdk
        self._key = key

    async def send(self, body: str, call_key: str, timeout_s: float) -> Exchange | Failure:
        sent_at = datetime.now(UTC)
        try:
            async with asyncio.timeout(timeout_s):
                response = await self._client.post(
                    self._path,
                    cast_to=httpx2.Response,
                    content=body.encode(),
                    options={"headers": {CALL_KEY_HEADER: call_key}},
                )
        except self._sdk.APIStatusError as error:
            response = error.response
        except (self._sdk.APIConnectionError, httpx2.HTTPError, aiohttp.ClientError) as error:
            reason = brief(without_key(str(error.__cause__ or error), self._key))
            return Failure(Cause.PASSING, f"the connection failed: {reason or 'no reason given'}")
        except TimeoutError:
            return Failure(Cause.TIMEOUT, f"no reply within `timeout_s` ({timeout_s:g} s)")
        text = response.content.decode(errors="replace")
        if response.headers.get("content-type", "").startswith("text/event-stream"):
            text = join_stream(text)
        text = without_key(text, self._key)
        return Exchange(body, sent_at, response.status_code, response.headers, text)

    async def close(self) -> None:
        await self._client.close()
