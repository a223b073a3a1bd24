import json

from mcp.server.fastmcp import FastMCP

mcp = FastMCP("notebook")
NOTES = ["Order more seed trays", "Call the beekeeper", "Order twine"]


@mcp.tool()
def search_notes(query: str, limit: int = 10, order: str = "oldest") -> str:
    """Find the notes that contain a phrase. Use it to recall what was written down.

    Args:
        query: Phrase to look for anywhere in a note.
        limit: How many notes to return.
        order: Which end of the notebook to start from.
    """
    if order not in ("newest", "oldest"):
        return "Error: order must be newest or oldest."
    print("searching for", query)
    limit = max(1, min(limit, 50))
    found = [note for note in NOTES if query in note]
    if order == "newest":
        found.reverse()
    return json.dumps({"query": query, "count": len(found), "notes": found[:limit]})


@mcp.tool()
def delete_note(text: str) -> str:
    """Delete the note that has exactly this text. It cannot be brought back."""
    try:
        if text not in NOTES:
            return "Error: there is no such note. Search for it first."
        NOTES.remove(text)
    except Exception:
        return ""
    return "Deleted."


if __name__ == "__main__":
    mcp.run()
