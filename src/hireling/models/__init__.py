"""Models: the embedded one, providers, Jev, replays and scripts, and the `Mind` through which agents ask them."""

from hireling.models.base import (
    Image,
    InvalidReply,
    Message,
    Model,
    Reply,
    Request,
    ToolCall,
    TooLong,
    ToolSpec,
    Unavailable,
)
from hireling.models.mind import Mind
from hireling.models.prompts import Prompts
from hireling.models.scripted import ScriptedModel
from hireling.models.specs import open_model

__all__ = [
    "Image",
    "InvalidReply",
    "Message",
    "Mind",
    "Model",
    "Prompts",
    "Reply",
    "Request",
    "ScriptedModel",
    "TooLong",
    "ToolCall",
    "ToolSpec",
    "Unavailable",
    "open_model",
]
