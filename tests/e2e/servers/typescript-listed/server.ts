import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema, type Tool } from "@modelcontextprotocol/sdk/types.js";

const server = new Server({ name: "notebook", version: "1.0.0" }, { capabilities: { tools: {} } });
const notes = ["Order more seed trays", "Call the beekeeper", "Order twine"];

const tools: Tool[] = [
  {
    name: "search_notes",
    description: "Find the notes that contain a phrase. Use it to recall what was written down.",
    inputSchema: {
      type: "object",
      properties: {
        query: { type: "string", description: "Phrase to look for" },
        limit: { type: "integer", description: "How many notes to return (1-50)" },
        order: { type: "string", description: "Where to start; one of: newest, oldest" },
      },
    },
  },
  {
    name: "delete_note",
    description: "Delete the note that has exactly this text. It cannot be brought back.",
    inputSchema: { type: "object", properties: { text: { type: "string" } } },
  },
];

server.setRequestHandler(ListToolsRequestSchema, async () => ({ tools }));

server.setRequestHandler(CallToolRequestSchema, async (request) => {
  const args = request.params.arguments ?? {};
  switch (request.params.name) {
    case "search_notes": {
      const found = notes.filter((note) => note.includes(String(args.query)));
      if (args.order === "newest") {
        found.reverse();
      }
      const result = { query: args.query, count: found.length, notes: found.slice(0, Number(args.limit)) };
      return { content: [{ type: "text", text: JSON.stringify(result) }] };
    }
    case "delete_note": {
      if (!notes.includes(String(args.text))) {
        return { content: [{ type: "text", text: "Error: there is no such note. Search for it first." }] };
      }
      notes.splice(notes.indexOf(String(args.text)), 1);
      return { content: [{ type: "text", text: "Deleted." }] };
    }
    default:
      throw new Error(`Unknown tool: ${request.params.name}`);
  }
});

await server.connect(new StdioServerTransport());
