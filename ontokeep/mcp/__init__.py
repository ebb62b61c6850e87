"""The door of `ontokeep mcp`: the tools of an agent, over the Model Context Protocol."""

from ontokeep.mcp.server import server

__all__ = ["server"]
