import pytest
from mcp.server.mcpserver.exceptions import ToolError

from hireling.games.gengo.server import create_server


@pytest.fixture
def call():
    """Calls a tool of a fresh server. A refusal comes back as its text."""
    server = create_server()

    async def call(tool, **arguments):
        try:
            return (await server.call_tool(tool, arguments)).structured_content
        except ToolError as error:
            return str(error)

    return call
