"""One list of calls as the replies of any turn-by-turn agent's model."""

from hireling.models import ScriptedModel, ToolCall

AGENTS = ["single", "memory", "tools", "sdk"]
RIGHT = ToolCall("guess_era", {"kanji": "令和", "reading": "れいわ"})
WRONG = ToolCall("guess_era", {"kanji": "平成", "reading": "へいせい"})
GIVE_UP = ToolCall("give_up", {"reason": "enough"})


def call(tool, /, **arguments):
    return ToolCall(tool, arguments)


def action(call):
    return {"tool": call.name, "arguments": call.arguments}


def option(call, benefit=5, risk=0):
    return {"action": action(call), "benefit": benefit, "risk": risk}


def reply(agent, line):
    if not isinstance(line, ToolCall) or agent in ("tools", "sdk"):
        return line
    return {"reason": "why not", **({"action": action(line)} if agent == "single" else {"options": [option(line)]})}


def scripted(agent, calls, audit=lambda request: {"verdict": "approve"}, **settings):
    """`calls` is a list, or a function from the request to a call."""
    turns = (lambda request: reply(agent, calls(request))) if callable(calls) else [reply(agent, c) for c in calls]
    return ScriptedModel({"turn": turns, "audit": audit}, **settings)


def said(request):
    return "\n".join(message.text for message in request.messages)


def turn_requests(model):
    return [request for request in model.requests if request.purpose == "turn"]
