"""The gate, the journal, the clock, packs and the MCP connection. Nothing here knows a model or a game."""
