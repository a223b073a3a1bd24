import { FastMCP } from "fastmcp";
import { z } from "zod";

const server = new FastMCP({ name: "notebook", version: "1.0.0" });
const notes = ["Order more seed trays", "Call the beekeeper", "Order twine"];

server.addTool({
  name: "search_notes",
  description: "Find the notes that contain a phrase. Use it to recall what was written down.",
  parameters: z.object({
    query: z.string().describe("Phrase to look for"),
    limit: z.number().default(10).describe("How many notes to return (1-50)"),
    order: z.string().describe("Where to start; one of: newest, oldest"),
  }),
  execute: async ({ query, limit, order }, { log }) => {
    log.info("searching", { query });
    const found = notes.filter((note) => note.includes(query));
    if (order === "newest") {
      found.reverse();
    }
    return JSON.stringify({ query, count: found.length, notes: found.slice(0, limit) });
  },
});

server.addTool({
  name: "delete_note",
  description: "Delete the note that has exactly this text. It cannot be brought back.",
  parameters: z.object({ text: z.string() }),
  execute: async ({ text }) => {
    if (!notes.includes(text)) {
      return "Error: there is no such note. Search for it first.";
    }
    notes.splice(notes.indexOf(text), 1);
    return "Deleted.";
  },
});

await server.start({ transportType: "stdio" });
