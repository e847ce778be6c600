"""Reads an order in plain words into a pack's typed goals, or asks back. See docs/orders.md."""

from hireling.planning.orders.glosses import prefix
from hireling.planning.orders.reader import Reading, is_stop, read_order

__all__ = ["Reading", "is_stop", "prefix", "read_order"]
