"""Crafter, Danijar Hafner's open-world survival game, played from the view that a player has."""
