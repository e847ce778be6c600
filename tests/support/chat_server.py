"""A scriptable OpenAI-compatible server on 127.0.0.1.

    with ChatServer(["hello", {"a": 1}, ToolCall("dig", {"x": 1}), Raw(429, headers={"Retry-After": "1"})]) as server:
        model = open_model("any", server.url)

A script is a list of lines, or a function from the request's JSON body to a line.
"""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from hireling.models import Reply, ToolCall


@dataclass
class Raw:
    """A response as it is: a body that is not text is sent as JSON. Status 0 drops the connection."""

    status: int
    body: object = ""
    headers: dict = field(default_factory=dict)


@dataclass
class Received:
    path: str
    headers: dict
    body: dict


class JsonServer:
    """Keeps the last thousand requests in `requests`. Subclasses say in `wrap` how a line goes on the wire."""

    def __init__(self, script):
        lines = None if callable(script) else iter(script)
        self._speak = script if lines is None else lambda body: next(lines, Raw(400, "The script has ended."))
        self.requests = []
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _handler(self._answer))
        self.origin = f"http://127.0.0.1:{self._http.server_port}"
        self.url = f"{self.origin}/v1"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def wrap(self, line, request):
        return Raw(200, line)

    def _answer(self, request):
        self.requests.append(request)
        del self.requests[:-1000]
        line = self._speak(request.body)
        return line if isinstance(line, Raw) else self.wrap(line, request)


class ChatServer(JsonServer):
    """A line is text, a dict (sent as JSON text), a `ToolCall`, a `Reply` or `Raw`. Usage is 10 in and 5 out."""

    def wrap(self, line, request):
        if not request.path.endswith("/v1/chat/completions"):
            return Raw(404, "Not found")
        if not isinstance(line, Reply):
            call = line if isinstance(line, ToolCall) else None
            line = Reply("" if call else line if isinstance(line, str) else json.dumps(line), call, 10, 5)
        message, finish = {"role": "assistant", "content": line.text or None}, "stop"
        if call := line.tool_call:
            arguments = call.arguments if isinstance(call.arguments, str) else json.dumps(call.arguments)
            function = {"name": call.name, "arguments": arguments}
            number = len(request.body["messages"])
            message["tool_calls"] = [{"id": call.id or f"call_{number}", "type": "function", "function": function}]
            finish = "tool_calls"
        used, written = line.input_tokens, line.output_tokens
        completion = {
            "id": "chat-1",
            "object": "chat.completion",
            "created": 1_800_000_000,
            "model": request.body["model"],
            "choices": [{"index": 0, "message": message, "finish_reason": "length" if line.cut_off else finish}],
            "usage": {"prompt_tokens": used, "completion_tokens": written, "total_tokens": used + written},
        }
        return Raw(200, completion)


def _handler(answer):
    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def handle(self):
            with suppress(ConnectionError):  # a client may give up
                super().handle()

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            raw = answer(Received(self.path, {name.lower(): value for name, value in self.headers.items()}, body))
            if not raw.status:
                self.close_connection = True
                return
            is_text = isinstance(raw.body, str)
            content = (raw.body if is_text else json.dumps(raw.body)).encode()
            self.send_response(raw.status)
            headers = {"Content-Type": "text/plain" if is_text else "application/json", "Content-Length": len(content)}
            for name, value in (headers | raw.headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    return Handler
