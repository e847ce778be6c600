"""From the text of `--model` to a model."""

from hireling.errors import UsageError
from hireling.models.base import Model


def open_model(spec: str, base_url: str | None = None) -> Model:
    """The model that `spec` names. Nothing is downloaded or loaded yet, but what is sure to fail fails now."""
    from hireling.models.scripted import ScriptedModel

    if spec == "embedded":
        return ScriptedModel([], name=spec, capable=False)
    raise UsageError(f"Unknown model {spec!r}.")
