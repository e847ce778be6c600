"""The console: a page, and the REST API behind it."""

from hireling.web.server import serve, watching

__all__ = ["serve", "watching"]
