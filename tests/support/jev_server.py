"""A stand-in for Jev on 127.0.0.1, in its documented wire format, direct and as Cloudflare serves it.

    with JevServer(lambda state, options: next(iter(options))) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        model = open_model("jev")

A script is a list of choices, or a function of the state and the options. `Raw` stands for a failure.
"""

import time

from tests.support.chat_server import JsonServer, Raw

KEYS = {"/v1/systemone": "typesafe-key-123", "/client/v4/accounts/account-1/ai/run": "cloudflare-token-123"}


class JevServer(JsonServer):
    def __init__(self, script, *, delay=0.0, wrappers=1):
        """`delay` is in wall seconds. `wrappers` is how many times Cloudflare wraps the answer in `result`."""

        def choose(body):
            task = body.get("input", body)
            (question,) = task["questions"].values()
            return script(task["state"], question["criteria"])

        super().__init__(choose if callable(script) else script)
        self._delay, self._wrappers = delay, wrappers
        direct, cloudflare = KEYS.values()
        self.environment = {
            "TYPESAFE_BASE_URL": self.origin,
            "TYPESAFE_API_KEY": direct,
            "CLOUDFLARE_BASE_URL": f"{self.origin}/client/v4",
            "CLOUDFLARE_ACCOUNT_ID": "account-1",
            "CLOUDFLARE_API_TOKEN": cloudflare,
        }

    def wrap(self, choice, request):
        if request.path not in KEYS:
            return Raw(404, {"error": "Not found"})
        if request.headers.get("authorization") != f"Bearer {KEYS[request.path]}":
            return Raw(401, {"error": "Bad key"})
        time.sleep(self._delay)
        through_cloudflare = request.path.endswith("/ai/run")
        ((name, question),) = (request.body["input"] if through_cloudflare else request.body)["questions"].items()
        if question["type"] != "choice" or not question["instructions"] or not 0 < len(question["criteria"]) <= 255:
            return Raw(422, {"error": "Bad question"})
        others = [option for option in question["criteria"] if option != choice]
        probabilities = {option: 0.1 / len(others) for option in others} | {choice: 0.9 if others else 1.0}
        answer = {"type": "choice", "choice": choice, "confidence": 0.8, "probabilities": probabilities}
        body = {"model": "jev-1.13.0", "answers": {name: answer}, "usage": {"input_tokens": 100, "output_tokens": 0}}
        for _ in range(self._wrappers if through_cloudflare else 0):
            body = {"result": body, "success": True, "errors": []}
        return Raw(200, body)
