"""From the text of `--model` to a model. Each kind is imported only when it is chosen."""

from pathlib import Path

from hireling.errors import UsageError, suggest
from hireling.models.base import Model
lazy from hireling.models.chat import ChatModel
lazy from hireling.models.embedded.model import EmbeddedModel
lazy from hireling.models.jev import JevModel
lazy from hireling.models.providers import ProviderModel
lazy from hireling.models.replay import ReplayModel

FORMS = ("embedded", "gguf:FILE", "PROVIDER:MODEL", "replay:RUN", "jev", "jev:cloudflare")
HOSTED = ("anthropic", "google", "openai", "openrouter")


def open_model(spec: str, base_url: str | None = None, *, main: bool = True) -> Model:
    """The model that `spec` names. Nothing is downloaded or loaded yet, but what is sure to fail fails now.

    A base URL takes any name but Hireling's own, since local names have colons too (`mistral:7b`). For a planner
    or a selector, `main=False` lets a well-known provider be named beside a main model that is served locally.
    """
    kind, colon, rest = spec.partition(":")
    if not spec.strip() or (colon and not rest):
        raise UsageError(f"The model {spec!r} lacks a name. Write one of: {', '.join(FORMS)}.")
    if spec == "embedded" or (kind == "gguf" and rest):
        return EmbeddedModel(spec, Path(rest) if rest else None)
    if kind == "replay" and rest:
        return ReplayModel(rest)
    if spec in ("jev", "jev:cloudflare"):
        return JevModel(cloudflare=bool(rest))
    if base_url and (main or not rest or kind not in HOSTED):
        return ChatModel(spec.removeprefix("openai:"), base_url)
    if spec.endswith(".gguf"):
        raise UsageError(f"Unknown model {spec!r}. Did you mean 'gguf:{spec}'?")
    if rest and kind != "jev":
        return ProviderModel(spec)
    raise UsageError(f"Unknown model {spec!r}. {suggest(spec, FORMS)} A bare name needs --base-url URL.")
