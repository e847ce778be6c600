"""Writing and checking packs."""
