import json
import socket
import time
from dataclasses import replace
from email.utils import formatdate

import pytest

from hireling.errors import ModelError, UsageError
from hireling.models import Image, Message, Reply, Request, ToolCall, TooLong, ToolSpec, Unavailable, open_model
from tests.support.chat_server import ChatServer, Raw

pytestmark = pytest.mark.anyio
HELLO = [Message("user", "こんにちは")]
SCHEMA = {"type": "object", "properties": {"count": {"type": "integer"}}}
TOOLS = [ToolSpec("dig", "Dig a hole.", SCHEMA)]
KEY = "sk-test-0123456789"


async def test_a_structured_request_goes_out_with_its_key_and_is_metered(start, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with ChatServer([{"count": 3}]) as server:
        run = start(open_model("mistral:7b", server.url + "/"))
        assert await run.mind.ask("count", HELLO, SCHEMA, max_tokens=9) == {"count": 3}
    (request,) = server.requests
    assert request.headers["authorization"] == f"Bearer {KEY}"
    assert request.body == {
        "model": "mistral:7b",
        "messages": [{"role": "user", "content": "こんにちは"}],
        "response_format": {"type": "json_schema", "json_schema": {"name": "reply", "schema": SCHEMA}},
        "max_tokens": 9,
    }
    usage = run.budget.usage
    assert (usage.model_calls, usage.input_tokens, usage.output_tokens, usage.cost_usd) == (1, 10, 5, None)


async def test_a_tool_call_and_its_result_with_a_picture_go_back_as_written(start):
    with ChatServer(
        [ToolCall("dig", '{"x": '), ToolCall("dig", {"at": "a-1 --deep"}, "c1"), ToolCall("dig")]
    ) as server:
        mind = start(open_model("any", server.url)).mind
        call = await mind.call("turn", HELLO, TOOLS)
        result = Message("tool", "Dug.", (Image("image/png", "AAAA"),), tool_call_id=call.id)
        await mind.call("turn", [*HELLO, Message("assistant", tool_call=call), result], TOOLS)
    assert call.arguments == {"at": "a-1 --deep"}
    assert "a JSON object" in server.requests[1].body["messages"][-1]["content"]
    body = server.requests[2].body
    _, made, told, shown = body["messages"]
    assert json.loads(made["tool_calls"][0]["function"]["arguments"]) == call.arguments
    assert told == {"role": "tool", "content": "Dug.", "tool_call_id": "c1"}
    assert shown["content"][0]["image_url"]["url"] == "data:image/png;base64,AAAA"
    assert (body["tool_choice"], body["tools"][0]["function"]["parameters"]) == ("required", SCHEMA)


async def test_a_reply_that_hit_the_length_limit_is_not_used(start):
    with ChatServer([Reply("Thr", cut_off=True), "Three."]) as server:
        assert await start(open_model("any", server.url)).mind.write("count", HELLO) == "Three."


async def test_a_busy_server_gets_the_pause_it_asks_for(start, pauses):
    date = formatdate(time.time() + 100, usegmt=True)
    busy = [Raw(429, headers={"Retry-After": "7"}), Raw(0), Raw(503, headers={"Retry-After": date})]
    with ChatServer([*busy, "Yes."]) as server:
        run = start(open_model("any", server.url))
        assert await run.mind.write("ask", HELLO) == "Yes."
    assert pauses == [7, 2, pytest.approx(80, abs=20)]
    assert run.budget.usage.model_calls == len(run.events()) == 4


async def test_a_server_that_stays_busy_is_given_up_with_the_cause(start, pauses):
    with ChatServer(lambda body: Raw(429, {"error": {"message": "Slow down"}})) as server:
        with pytest.raises(Unavailable, match=r"429: Slow down.*6 tries"):
            await start(open_model("any", server.url)).mind.write("ask", HELLO)
        assert (len(server.requests), pauses) == (6, [1, 2, 4, 8, 16])


@pytest.mark.parametrize(
    ("line", "kind", "words"),
    [
        (Raw(401, {"error": {"message": f"Bad key {KEY}"}}), ModelError, "refused the key.*OPENAI_API_KEY"),
        (Raw(429, {"error": {"code": "insufficient_quota"}}), ModelError, "out of credit"),
        (Raw(429, headers={"Retry-After": "3600"}), Unavailable, "pause of 3600 s"),
        (Raw(400, "The maximum context length is 8"), TooLong, "too long"),
        (Raw(404, "No such model"), ModelError, "not found.*/v1"),
        (Raw(200, "<html>Log in</html>"), ModelError, "no chat completion"),
        (Raw(200, {"choices": []}), ModelError, "no chat completion"),
        (Raw(200, {"error": {"code": 402, "message": "Pay"}}), ModelError, "out of credit"),
    ],
)
async def test_a_lasting_error_fails_at_once_and_is_never_an_answer(start, monkeypatch, line, kind, words):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with ChatServer([line, "Yes."]) as server:
        run = start(open_model("any", server.url))
        with pytest.raises(kind, match=words) as caught:
            await run.mind.write("ask", HELLO)
    (event,) = run.events()
    assert "reply" not in event.data
    assert KEY not in f"{caught.value} {event}"


async def test_a_redirect_takes_the_key_nowhere(start, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with ChatServer(["Yes."]) as other:
        moved = Raw(307, headers={"Location": f"{other.url}/chat/completions"})
        with ChatServer([moved]) as server, pytest.raises(ModelError, match="307"):
            await start(open_model("any", server.url)).mind.write("ask", HELLO)
    assert not other.requests


async def test_local_traffic_passes_no_proxy_and_bears_no_other_key(start, monkeypatch):
    with ChatServer(["Proxied."]) as proxy, ChatServer(["Direct."]) as server:
        for name, value in {"http_proxy": proxy.origin, "no_proxy": "", "ANTHROPIC_API_KEY": KEY}.items():
            monkeypatch.setenv(name, value)
        assert await start(open_model("anthropic:any", server.url)).mind.write("ask", HELLO) == "Direct."
    assert "authorization" not in server.requests[0].headers


@pytest.mark.parametrize(
    ("asked", "sign", "complaint", "instead"),
    [
        ({"schema": SCHEMA}, "response_format", "response_format is unavailable", "JSON of this schema"),
        ({"max_tokens": 9}, "max_tokens", "Use 'max_completion_tokens'", "max_completion_tokens"),
        ({"tools": TOOLS}, "tool_choice", "tool_choice must be auto", "Dig a hole"),
        ({"messages": [Message("user", "Look", (Image("image/png", "AA"),))]}, "image_url", "No image input", "Look"),
    ],
)
async def test_what_a_server_refuses_is_left_out_from_then_on(start, pauses, asked, sign, complaint, instead):
    with ChatServer(lambda body: Raw(400, complaint) if sign in json.dumps(body) else "Yes.") as server:
        mind = start(open_model("any", server.url)).mind
        for _ in range(2):
            assert (await mind.complete(replace(Request("ask", HELLO), **asked))).text == "Yes."
    assert len(server.requests) == 3
    assert instead in json.dumps(server.requests[2].body)


async def test_a_passing_failure_takes_no_feature_away(start, pauses):
    look = [Message("user", "Look", (Image("image/png", "AA"),))]
    with ChatServer([Raw(429, "Too many images a minute"), Raw(500, "Oops"), "Yes."]) as server:
        await start(open_model("vision-1", server.url)).mind.write("ask", look)
    assert server.requests[2].body == server.requests[0].body


def test_a_dead_server_is_reported_on_opening_without_its_password():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(ModelError, match=r"Nothing answers at http://127.0.0.1:\d+ .*Start the server"):
            open_model("any", f"http://me:hunter22@127.0.0.1:{deaf.getsockname()[1]}/v1")


@pytest.mark.parametrize("url", ["localhost:11434", "ftp://127.0.0.1", "http://", "http://127.0.0.1:99999", "http://["])
def test_a_malformed_base_url_is_refused(url):
    with pytest.raises(UsageError, match="not an http"):
        open_model("any", url)
