import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "notebook", version: "1.0.0" });
const notes = ["Order more seed trays", "Call the beekeeper", "Order twine"];

server.registerTool(
  "search_notes",
  {
    description: "Find the notes that contain a phrase. Use it to recall what was written down.",
    inputSchema: z.object({
      query: z.string().describe("Phrase to look for"),
      limit: z.number().int().default(10).describe("How many notes to return"),
      order: z.string().default("oldest").describe("Where to start; one of: newest, oldest"),
    }),
  },
  async ({ query, limit, order }) => {
    console.log("searching for", query);
    const found = notes.filter((note) => note.includes(query));
    if (order === "newest") {
      found.reverse();
    }
    const page = found.slice(0, Math.max(1, Math.min(limit, 50)));
    return {
      content: [{ type: "text", text: JSON.stringify({ query, count: found.length, notes: page }) }],
    };
  },
);

server.registerTool(
  "delete_note",
  {
    description: "Delete the note that has exactly this text. It cannot be brought back.",
    inputSchema: z.object({ text: z.string() }),
  },
  async ({ text }) => {
    if (!notes.includes(text)) {
      return { content: [{ type: "text", text: "Error: there is no such note. Search for it first." }] };
    }
    notes.splice(notes.indexOf(text), 1);
    return { content: [{ type: "text", text: "Deleted." }] };
  },
);

await server.connect(new StdioServerTransport());
