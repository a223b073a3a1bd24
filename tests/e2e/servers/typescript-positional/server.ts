import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "notebook", version: "1.0.0" });
const notes = ["Order more seed trays", "Call the beekeeper", "Order twine"];

function reply(text: string) {
  return { content: [{ type: "text" as const, text }] };
}

server.tool(
  "search_notes",
  "Find the notes that contain a phrase. Use it to recall what was written down.",
  {
    query: z.string().describe("Phrase to look for"),
    limit: z.number().default(10).describe("How many notes to return (1-50)"),
    order: z.string().describe("Where to start; one of: newest, oldest"),
  },
  async ({ query, limit, order }) => {
    const found = notes.filter((note) => note.includes(query));
    if (order === "newest") {
      found.reverse();
    }
    const result = { query, count: found.length, notes: found.slice(0, limit) };
    return reply(JSON.stringify(result, null, 2));
  },
);

server.tool(
  "delete_note",
  "Delete the note that has exactly this text. It cannot be brought back.",
  { text: z.string() },
  async ({ text }) => {
    if (!notes.includes(text)) {
      return reply("Error: there is no such note. Search for it first.");
    }
    notes.splice(notes.indexOf(text), 1);
    return reply("Deleted.");
  },
);

await server.connect(new StdioServerTransport());
