"""The bundled games. The runtime finds them by entry point and reaches them only over MCP."""
