"""Gengo: shut in a room, the player must name a hidden new Japanese era."""
