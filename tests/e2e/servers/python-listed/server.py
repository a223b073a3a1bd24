import json

import anyio
from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.types import TextContent, Tool

server = Server("notebook")
NOTES = ["Order more seed trays", "Call the beekeeper", "Order twine"]


@server.list_tools()
async def list_tools() -> list[Tool]:
    return [
        Tool(
            name="search_notes",
            description="Find the notes that contain a phrase. Use it to recall what was written down.",
            inputSchema={
                "type": "object",
                "properties": {
                    "query": {"type": "string", "description": "Phrase to look for"},
                    "limit": {"type": "integer", "description": "How many notes to return (1-50)"},
                    "order": {"type": "string", "description": "Where to start; one of: newest, oldest"},
                },
                "required": ["query", "limit", "order"],
            },
        ),
        Tool(
            name="delete_note",
            description="Delete the note that has exactly this text. It cannot be brought back.",
            inputSchema={"type": "object", "properties": {"text": {"type": "string"}}},
        ),
    ]


@server.call_tool()
async def call_tool(name: str, arguments: dict) -> list[TextContent]:
    if name == "search_notes":
        found = [note for note in NOTES if arguments["query"] in note]
        if arguments["order"] == "newest":
            found.reverse()
        result = {"query": arguments["query"], "count": len(found), "notes": found[: arguments["limit"]]}
        return [TextContent(type="text", text=json.dumps(result))]
    if name == "delete_note":
        if arguments["text"] not in NOTES:
            return [TextContent(type="text", text="Error: there is no such note. Search for it first.")]
        NOTES.remove(arguments["text"])
        return [TextContent(type="text", text="Deleted.")]
    raise ValueError(f"Unknown tool: {name}")


async def main() -> None:
    async with stdio_server() as (reader, writer):
        await server.run(reader, writer, server.create_initialization_options())


anyio.run(main)
