"""Makes the in-process MCP server that a pack names."""

import importlib
import importlib.util
import inspect
import sys
from pathlib import Path
from typing import Any

from hireling.errors import HirelingError, UsageError


def resolve(reference: str, folder: Path | None) -> Any:
    """What `module:name` or `file.py:name` points to. A file is run anew, so that runs share no world."""
    source, _, name = reference.rpartition(":")
    try:
        if not source.endswith(".py"):
            return getattr(importlib.import_module(source), name)
        path = (folder or Path()) / source
        spec = importlib.util.spec_from_file_location(f"hireling_pack_{path.stem}", path)
        assert spec and spec.loader
        sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
        if str(path.parent) not in sys.path:
            sys.path.append(str(path.parent))  # the server may import the game beside it
        spec.loader.exec_module(module)
        return getattr(module, name)
    except HirelingError:
        raise
    except Exception as error:
        raise UsageError(f"The pack's server {reference!r} cannot be loaded: {error!r}.") from error


def make_server(reference: str, folder: Path | None, **offered: Any) -> Any:
    """The server itself, or what its factory makes from those of the `offered` arguments that it takes."""
    found = resolve(reference, folder)
    if not callable(found):
        return found
    taken = inspect.signature(found).parameters
    try:
        return found(**{name: value for name, value in offered.items() if name in taken and value is not None})
    except (ValueError, ImportError) as error:
        raise UsageError(str(error)) from error
