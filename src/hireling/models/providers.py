"""Hosted providers, through pydantic-ai."""

import base64
import json
import re
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress

from pydantic_ai import BinaryContent, ModelSettings, ToolDefinition, exceptions
from pydantic_ai import messages as wire
from pydantic_ai.direct import model_request
from pydantic_ai.models import ModelRequestParameters, infer_model
from pydantic_ai.output import OutputObjectDefinition

from hireling.errors import ModelError, UsageError
from hireling.models.base import Message, Reply, Request, ToolCall, Unavailable
from hireling.models.endpoint import REPLY_SECONDS
from hireling.models.failures import failure, quote
from hireling.models.prices import price
from hireling.models.prompts import compact_json
from hireling.models.replies import parse_arguments
from hireling.models.specs import HOSTED

OUTPUT_TOOL = "reply"
SHORT_REPLY, LONG_REPLY = 8192, 16384
"""In tokens. Providers count hidden reasoning too, so a request's own limit would leave no room for an answer."""


class ProviderModel:
    capable = True
    takes_images = True
    latency = 0.0

    def __init__(self, spec: str) -> None:
        self.name = spec
        provider = spec.partition(":")[0]
        try:
            self._model = infer_model(spec)
        except ImportError as error:
            extra = f"hireling[{provider}]" if provider in ("anthropic", "google") else f"pydantic-ai-slim[{provider}]"
            raise UsageError(f'{spec} needs a library that is not installed. Run: pip install "{extra}"') from error
        except (exceptions.UserError, ValueError) as error:
            raise UsageError(_explain(spec, str(error))) from error
        self._key_name = f"{provider.upper()}_API_KEY" if provider in HOSTED else f"the key of {provider}"
        self.priced = price(self._model.system, self._model.model_name, 0, 0) is not None
        self._entered: AsyncExitStack | None = None

    async def complete(self, request: Request) -> Reply:
        if self._entered is None:
            self._entered = AsyncExitStack()
            await self._entered.enter_async_context(self._model)
        limit = SHORT_REPLY if request.max_tokens else LONG_REPLY
        settings = ModelSettings(max_tokens=limit, max_retries=0, timeout=REPLY_SECONDS)
        history = _history(request.messages, self._model.system)
        try:
            response = await model_request(
                self._model, history, model_settings=settings, model_request_parameters=_parameters(request)
            )
        except exceptions.ModelHTTPError as error:
            raise failure(self.name, error.status_code, error.body, error.retry_after, self._key_name) from None
        except (exceptions.ModelRequestRejectedError, exceptions.ContentFilterError, exceptions.UserError) as error:
            raise ModelError(f"{self.name} refused the request ({quote(error)}).") from None
        except exceptions.AgentRunError as error:
            raise Unavailable(f"No reply from {self.name} ({quote(error)}).") from None
        return self._reply(response, request)

    async def aclose(self) -> None:
        if entered := self._entered:
            self._entered = None
            await entered.aclose()

    def _reply(self, response: wire.ModelResponse, request: Request) -> Reply:
        text, call = response.text or "", None
        if response.tool_calls:
            part = response.tool_calls[0]
            arguments = parse_arguments(part.args)
            if arguments is None:
                text = f"{part.tool_name}({part.args})"
            elif request.tools:
                signature = json.dumps(part.provider_details) if part.provider_details else ""
                call = ToolCall(part.tool_name, arguments, part.tool_call_id, signature)
            else:
                text = compact_json(arguments)
        tokens = response.usage.input_tokens, response.usage.output_tokens
        cost = price(self._model.system, self._model.model_name, *tokens)
        with suppress(LookupError):  # this one knows of cached tokens too, but not of every name that a reply bears
            cost = float(response.cost().total_price)
        return Reply(text, call, *tokens, cost, cut_off=response.finish_reason == "length")


def _explain(spec: str, fault: str) -> str:
    if variable := re.search(r"Set the `(\w+)` environment variable", fault):
        return f"{spec} needs {variable[1]}. Set it in the environment, or leave out --model to use the embedded model."
    if fault.startswith("Unknown"):
        return f"{fault.rstrip('.?')}{'?' if '?' in fault else '.'} For a model on your own server, add --base-url URL."
    return f"Cannot use {spec}: {quote(fault)}"


def _parameters(request: Request) -> ModelRequestParameters:
    """Nothing is strict: strict modes rewrite a schema, and close the objects that are meant to take any key."""
    if request.tools:
        tools = [_tool(tool.name, tool.description, dict(tool.parameters)) for tool in request.tools]
        return ModelRequestParameters(function_tools=tools, allow_text_output=request.tool_choice == "auto")
    if not request.schema:
        return ModelRequestParameters()
    if request.schema.get("type") != "object":  # a tool's arguments must be one
        return ModelRequestParameters(
            output_mode="prompted", output_object=OutputObjectDefinition(dict(request.schema))
        )
    output = _tool(OUTPUT_TOOL, "Give your reply.", dict(request.schema))
    return ModelRequestParameters(output_mode="tool", output_tools=[output], allow_text_output=False)


def _tool(name: str, description: str, schema: dict[str, object]) -> ToolDefinition:
    return ToolDefinition(name=name, description=description, parameters_json_schema=schema, strict=False)


def _history(messages: Sequence[Message], provider: str) -> list[wire.ModelMessage]:
    history: list[wire.ModelMessage] = []
    tool_names = {message.tool_call.id: message.tool_call.name for message in messages if message.tool_call}
    for message in messages:
        if message.role == "assistant":
            history.append(wire.ModelResponse(_said(message, provider), provider_name=provider))
        else:
            history.append(wire.ModelRequest(_told(message, tool_names)))
    return history


def _said(message: Message, provider: str) -> list[wire.ModelResponsePart]:
    parts: list[wire.ModelResponsePart] = [wire.TextPart(message.text)] if message.text else []
    if call := message.tool_call:
        details = json.loads(call.signature) if call.signature else None
        parts.append(
            wire.ToolCallPart(call.name, call.arguments, call.id, provider_name=provider, provider_details=details)
        )
    return parts


def _told(message: Message, tool_names: dict[str, str]) -> list[wire.ModelRequestPart]:
    images = [BinaryContent(base64.b64decode(image.data), media_type=image.media_type) for image in message.images]
    if message.role == "system":
        return [wire.SystemPromptPart(message.text)]
    if call_id := message.tool_call_id:
        result = wire.ToolReturnPart(tool_names.get(call_id, ""), message.text, call_id)
        return [result, wire.UserPromptPart(images)] if images else [result]
    return [wire.UserPromptPart([message.text, *images] if images else message.text)]
