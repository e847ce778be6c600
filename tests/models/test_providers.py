"""Each provider's own wire format, against local stand-ins."""

import json
import sys

import pytest

from hireling.errors import ModelError, UsageError
from hireling.models import Image, Message, ToolSpec, open_model
from tests.support.chat_server import JsonServer, Raw

pytestmark = [pytest.mark.anyio, pytest.mark.filterwarnings("ignore:Model .* is deprecated")]
KEY = "sk-test-0123456789"
HELLO = [Message("system", "Be brief."), Message("user", "How many?")]
SCHEMA = {"type": "object", "properties": {"count": {"type": "integer"}, "extra": {"type": "object"}}}
TOOLS = [ToolSpec("dig", "Dig a hole.", SCHEMA)]


def anthropic(name, arguments):
    return {
        "id": "m1",
        "type": "message",
        "role": "assistant",
        "model": "claude-sonnet-5",
        "content": [{"type": "tool_use", "id": "c1", "name": name, "input": arguments}],
        "stop_reason": "tool_use",
        "usage": {"input_tokens": 1000, "output_tokens": 50},
    }


def google(name, arguments):
    part = {"functionCall": {"name": name, "args": arguments}, "thoughtSignature": "c2lnbmVk"}
    return {
        "modelVersion": "gemini-3.5-flash",
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 1000, "candidatesTokenCount": 50, "totalTokenCount": 1050},
    }


def openai(name, arguments):
    call = {"type": "function_call", "id": "f1", "call_id": "c1", "name": name, "arguments": json.dumps(arguments)}
    usage = {"input_tokens": 1000, "output_tokens": 50, "total_tokens": 1050}
    usage |= {"input_tokens_details": {"cached_tokens": 0}, "output_tokens_details": {"reasoning_tokens": 0}}
    head = {"id": "r1", "object": "response", "created_at": 1_800_000_000, "model": "gpt-5", "status": "completed"}
    return {**head, "output": [call], "usage": usage}


PROVIDERS = {
    "anthropic:claude-sonnet-5": (anthropic, "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"),
    "google:gemini-3.5-flash": (google, "GOOGLE_API_KEY", "GOOGLE_GEMINI_BASE_URL"),
    "openai:gpt-5": (openai, "OPENAI_API_KEY", "OPENAI_BASE_URL"),
}


@pytest.fixture(params=PROVIDERS)
def provider(request, monkeypatch, start):
    """A run on the provider, whose stand-in answers with `lines`: each a `Raw`, or a tool's name and arguments."""
    wire, key_name, url_name = PROVIDERS[request.param]
    lines = []

    def answer(body):
        line = lines.pop(0)
        return line if isinstance(line, Raw) else wire(*line)

    with JsonServer(answer) as server:
        monkeypatch.setenv(key_name, KEY)
        monkeypatch.setenv(url_name, server.origin)
        yield start(open_model(request.param)), lines, server


async def test_structured_output_is_priced(provider):
    run, lines, server = provider
    lines.append(("reply", {"count": 3, "extra": {"a": 1}}))
    assert await run.mind.ask("count", HELLO, SCHEMA, max_tokens=50) == {"count": 3, "extra": {"a": 1}}
    usage = run.budget.usage
    assert (run.mind.model.priced, usage.input_tokens, usage.output_tokens) == (True, 1000, 50)
    assert 0.0001 < usage.cost_usd < 0.01
    assert '"additionalProperties": false' not in json.dumps(server.requests[0].body)


async def test_a_tool_call_goes_back_with_its_result_picture_and_signature(provider):
    run, lines, server = provider
    lines += [("dig", {"count": 1}), ("dig", {"count": 2})]
    call = await run.mind.call("turn", HELLO, TOOLS)
    result = Message("tool", "Dug it.", (Image("image/png", "UElDVFVS"),), tool_call_id=call.id)
    second = await run.mind.call("turn", [*HELLO, Message("assistant", tool_call=call), result], TOOLS)
    assert (call.arguments, second.arguments) == ({"count": 1}, {"count": 2})
    sent = json.dumps(server.requests[1].body)
    assert all(piece in sent for piece in ("Be brief.", "Dug it.", "UElDVFVS", call.id))
    assert ("c2lnbmVk" in sent) == run.mind.model.name.startswith("google")


async def test_every_retry_is_counted_and_a_refused_key_ends_them(provider, pauses):
    run, lines, server = provider
    lines.append(Raw(429, {"error": {"message": "Slow down"}}, {"Retry-After": "7"}))
    lines += [Raw(0), Raw(401, {"error": {"message": f"Bad key {KEY}"}})]
    with pytest.raises(ModelError, match=r"refused the key.*_API_KEY") as caught:
        await run.mind.ask("count", HELLO, SCHEMA)
    assert KEY not in str(caught.value)
    assert (pauses, len(server.requests), run.budget.usage.model_calls) == ([7, 2], 3, 3)


@pytest.mark.parametrize("spec", PROVIDERS)
def test_a_missing_key_is_named(spec):
    with pytest.raises(UsageError, match=f"needs {PROVIDERS[spec][1]}"):
        open_model(spec)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pydantic_ai.providers.anthropic", None)
    with pytest.raises(UsageError, match=r"hireling\[anthropic\]"):
        open_model("anthropic:claude-sonnet-5")


def test_a_model_without_a_price_says_so(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert not open_model("openai:home-made").priced


def test_a_hosted_planner_can_stand_beside_a_local_model(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    with JsonServer([]) as server:
        assert open_model("anthropic:claude-sonnet-5", server.url, main=False).priced
        assert not open_model("mistral:7b", server.url, main=False).priced
