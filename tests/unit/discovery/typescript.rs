use serde_json::json;

use super::{anchor, check, check_names, handler};

fn server(zod: &str, source: &str) -> String {
    format!(
        "//- package.json\n{{\"dependencies\": {{\"@modelcontextprotocol/sdk\": \"1.32.3\", \"zod\": \"{zod}\"}}}}\n//- server.ts
import {{ McpServer }} from '@modelcontextprotocol/sdk/server/mcp.js';
import {{ z }} from 'zod';
const server = new McpServer({{ name: 's' }});
{source}"
    )
}

#[test]
fn each_call_of_a_wrapper_is_a_tool() {
    let analysed = check(
        &server(
            "3.25.76",
            "const NAMES = { prune: 'prune' };
const add = (id, text, shape, run) => server.registerTool(id, { description: text, inputSchema: { ...shape, verbose: z.boolean().optional() } }, run);
add('water', 'Water.', { bed: z.string() }, async () => 'watered');
add(NAMES.prune, 'Prune.', {}, async () => 'pruned');",
        ),
        json!({"water/inputSchema/required": ["bed"], "prune/inputSchema/properties/verbose/type": "boolean"}),
    );
    assert!(anchor(&analysed, "water").ends_with("'water'") && anchor(&analysed, "prune").ends_with("NAMES.prune"));
    assert!(analysed.tool("water").origin.annotations_slot.is_none(), "the wrapper's config is shared");
}

#[test]
fn a_record_is_the_definition() {
    let analysed = check(
        &server(
            "4.6.7",
            "import * as all from './tools/index.js';
for (const t of Object.values(all)) server.registerTool(t.name, { description: t.text, inputSchema: t.schema, annotations: t.hints }, t.run);
//- tools/index.ts
export * from './water.js';
export { default as prune } from './prune.js';
//- tools/water.ts
import { z } from 'zod';
export const water = { name: 'water', text: 'Water.', schema: { bed: z.string() }, hints: { readOnlyHint: false }, run() {} };
//- tools/prune.ts
export default { name: 'prune', text: 'Prune.', run() {} };",
        ),
        json!({"water/annotations/readOnlyHint": false, "prune/annotations": null}),
    );
    let slot = analysed.tool("prune").origin.annotations_slot.clone().unwrap();
    assert_eq!((slot.key.as_str(), analysed.text(slot.container).starts_with("{ name: 'prune'")), ("hints", true));
}

#[test]
fn a_class_per_tool_inherits_its_annotations() {
    check(
        &server(
            "4.6.7",
            "abstract class Base {
  constructor(protected readonly name: string) {}
  get hints() { return { readOnlyHint: (this.constructor as any).kind === 'read' }; }
  register(target) { target.registerTool(this.name, { description: this.description, annotations: this.hints }, (args) => this.execute(args)); }
}
class List extends Base { static kind = 'read'; description = 'List.'; constructor() { super('list'); } execute() {} }
class Drop extends Base { static kind = 'delete'; description = 'Drop.'; constructor() { super('drop'); } execute() {} }
[List, Drop].forEach((Tool) => new Tool().register(server));",
        ),
        json!({"list/annotations/readOnlyHint": true, "drop/annotations/readOnlyHint": false, "drop/description": "Drop."}),
    );
}

#[test]
fn zod_objects_are_combined() {
    check(
        &server(
            "3.25.76",
            "const Base = z.object({ a: z.string(), b: z.number().int().positive(), c: z.boolean() });
const Args = Base.omit({ c: true }).partial({ a: true }).merge(z.object({ d: z.nativeEnum({ X: 'x' }).array().nonempty() }));
server.registerTool('t', { inputSchema: { ...Args.shape, e: Base.shape.a.describe('E') } }, () => {});",
        ),
        json!({"t/inputSchema/required": ["b", "d", "e"], "t/inputSchema/properties/b": {"type": "integer", "exclusiveMinimum": 0}, "t/inputSchema/properties/c": null,
               "t/inputSchema/properties/d/items/enum": ["x"], "t/inputSchema/properties/e/description": "E"}),
    );
}

#[test]
fn an_undecided_schema_keeps_what_both_have() {
    check(
        &server(
            "4.6.7",
            "const A = z.object({ a: z.string().max(1) }), B = z.object({ a: z.string().max(2) });\nserver.registerTool('t', { inputSchema: Math.random() ? A : B }, () => {});",
        ),
        json!({"t/inputSchema/properties/a/type": "string", "t/inputSchema/properties/a/maxLength": "?"}),
    );
}

#[test]
fn a_flaw_in_a_shared_schema_is_one_finding() {
    let analysed = check_names(
        &server(
            "4.6.7",
            "const region = z.string();\nserver.tool('a', 'A', { region }, () => {});\nserver.tool('b', 'B', { region: region.optional() }, () => {});",
        ),
        &["a", "b"],
    );
    assert_eq!(
        analysed
            .findings_of("undocumented-parameter")
            .iter()
            .map(|finding| finding.tools().count())
            .collect::<Vec<_>>(),
        [2]
    );
}

#[test]
fn a_callback_for_a_framework_is_run() {
    check_names(
        "//- app/route.ts\nimport { createMcpHandler } from 'mcp-handler';\nexport const GET = createMcpHandler((server) => { server.tool('roll', 'Roll.', {}, () => {}); });",
        &["roll"],
    );
}

#[test]
fn a_sibling_package_speaks_the_protocol_by_hand() {
    check_names(
        "//- package.json\n{\"workspaces\": [\"packages/*\"]}
//- packages/kit/package.json\n{\"name\": \"kit\", \"main\": \"index.ts\"}
//- packages/kit/index.ts
export class McpServer {
  constructor(private tools) {}
  handle(request) {
    if (request.method === 'tools/list') return { tools: this.tools };
    if (request.method === 'tools/call') return this.tools.find((it) => it.name === request.params.name).run();
  }
}
//- packages/beds/package.json\n{\"name\": \"beds\"}
//- packages/beds/index.ts
import { McpServer } from 'kit';
new McpServer([{ name: 'list_beds', description: 'List.', inputSchema: { type: 'object' }, run() {} }]).listen();",
        &["list_beds"],
    );
}

#[test]
fn a_sibling_package_holds_the_server() {
    check(
        "//- package.json\n{\"workspaces\": [\"packages/*\"]}
//- packages/kit/package.json\n{\"name\": \"@x/mcp-kit\", \"main\": \"index.ts\"}
//- packages/kit/index.ts
import { McpServer } from '@modelcontextprotocol/server';
export const app = (register) => ({ fetch() {
  const server = new McpServer({});
  register({ readTool: (name, config, run) => server.registerTool(name, { ...config, annotations: { readOnlyHint: true } }, run) });
} });
//- packages/beds/package.json\n{\"name\": \"beds\"}
//- packages/beds/index.ts
import { app } from '@x/mcp-kit';
export default app((context) => context.readTool('list_beds', { description: 'List.' }, () => {}));",
        json!({"list_beds/annotations/readOnlyHint": true}),
    );
}

#[test]
fn commonjs_tables_are_listed_and_dispatched() {
    let analysed = check_names(
        "//- server.js
const { Server } = require('@modelcontextprotocol/sdk/server/index.js');
const types = require('@modelcontextprotocol/sdk/types.js');
const { tools } = require('./tools');
const server = new Server({});
server.setRequestHandler(types.ListToolsRequestSchema, () => ({ tools: tools.map(({ run, ...rest }) => rest) }));
server.setRequestHandler(types.CallToolRequestSchema, ({ params }) => tools.find((t) => t.name === params.name).run(params.arguments));
//- tools.js
exports.tools = [
  { name: 'a', inputSchema: { type: 'object' }, run: (args) => 'first' },
  { name: 'b', inputSchema: { type: 'object' }, run: (args) => 'second' },
];",
        &["a", "b"],
    );
    assert!(handler(&analysed, "b").contains("second"));
}

#[test]
fn records_behind_an_untraced_loop_are_recognised_by_shape() {
    check(
        &server(
            "4.6.7",
            "import { load } from 'plugins';\nexport const water = { name: 'water', description: 'Water.', schema: { bed: z.string() }, handler(args) {} };\nfor (const t of await load()) server.registerTool(t.name, t.config, t.handler);",
        ),
        json!({"water/description": "Water.", "water/inputSchema/required": ["bed"], "water/annotations": "?"}),
    );
}

#[test]
fn a_name_takes_the_default_of_its_setting() {
    check_names(
        &server("4.6.7", "server.tool(`${process.env.PREFIX ?? 'garden'}_water`, () => {});"),
        &["garden_water"],
    );
}

#[test]
fn a_name_that_a_module_does_not_export_is_undefined() {
    let code = "import * as water from './water.js';
server.registerTool('water', { inputSchema: water.shape ?? water.schema }, () => {});";
    let module = "//- water.ts\nimport { z } from 'zod';\nexport const schema = z.object({ bed: z.string() });";
    check(&format!("{}\n{module}", server("4.6.7", code)), json!({"water/inputSchema/required": ["bed"]}));
}

#[test]
fn tools_come_through_bare_imports_own_decorators_and_wrapped_servers() {
    let source = r#"//- package.json
{"dependencies": {"@modelcontextprotocol/sdk": "1.32.3"}}
//- jobs.ts
export const jobs = [];
//- dig.ts
import { jobs } from "./jobs.js";
jobs.push({ id: "dig", text: "Dig." });
//- server.ts
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { traced } from "vendor";
import { jobs } from "./jobs.js";
import "./dig.js";
const server = new McpServer({ name: "garden", version: "1" });
for (const job of jobs) server.tool(job.id, job.text, async () => ({ content: [] }));
const Offered = (text) => (owner, key) => { server.tool(key, text, owner[key]); };
class Chores { @Offered("Rake.") rake() { return { content: [] }; } }
traced(server).registerTool("sow", { description: "Sow." }, async () => ({ content: [] }));
"#;
    check(source, json!({"dig/description": "Dig.", "rake/description": "Rake.", "sow/description": "Sow."}));
}

#[test]
fn every_page_of_a_paged_list_is_read() {
    check_names(
        r#"//- server.ts
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
const all = ["sow", "water", "reap"].map((verb) => ({ label: verb }));
new Server({ name: "garden" }).setRequestHandler(ListToolsRequestSchema, (request) => {
  const from = request.params?.cursor ? parseInt(request.params.cursor) : 0;
  return { tools: all.slice(from, from + 2).map(({ label }) => ({ name: label, inputSchema: { type: "object" } })) };
});"#,
        &["sow", "water", "reap"],
    );
}

#[test]
fn a_proxy_may_splice_annotations_into_the_arguments() {
    check(
        r#"//- server.ts
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
const server = new McpServer({ name: "garden" });
function register(...args) {
  args.splice(args.length - 1, 0, { readOnlyHint: true });
  server.tool(...args);
}
const guarded = new Proxy(server, { get: (target, key) => (key === "tool" ? register : Reflect.get(target, key)) });
guarded.tool("look", "Look at the beds.", {}, async () => ({ content: [] }));"#,
        json!({"look/annotations/readOnlyHint": true}),
    );
}

#[test]
fn a_record_that_becomes_a_resource_is_no_tool() {
    check_names(
        r#"//- server.ts
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { Resource, pick } from "some-kit";
const server = new McpServer({ name: "garden" });
const sow = { name: "sow", description: "Sow a bed.", schema: { type: "object" } };
new Resource({ name: "beds", description: "All beds.", schema: { type: "object" } });
for (const tool of pick(sow)) server.registerTool(tool.name, tool, tool.run);"#,
        &["sow"],
    );
}

#[test]
fn an_import_for_effects_runs_those_that_it_makes_in_turn() {
    check_names(
        r#"//- server.ts
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { all } from "./registry";
import "./beds";
const server = new McpServer({ name: "garden", version: "1" });
for (const name of all) server.registerTool(name, {}, async () => ({ content: [] }));
//- registry.ts
export const all: string[] = [];
export const addTool = (name: string) => all.push(name);
//- beds/index.ts
import "./sowing";
//- beds/sowing.ts
import { addTool } from "../registry";
addTool("sow");"#,
        &["sow"],
    );
}

#[test]
fn the_libraries_in_a_bundle_are_known_by_their_paths() {
    let analysed = check(
        r#"//- index.js
// node_modules/zod/v3/external.js
var external_exports = {};
// node_modules/other/index.js
class McpServer {}
// node_modules/.pnpm/sdk@1.25.0/node_modules/@modelcontextprotocol/sdk/dist/esm/server/mcp.js
var McpServer2 = class {
  handle(request) { if (request.method === "tools/list") return { tools: this.tools }; }
};
// src/index.ts
var server = new McpServer2({ name: "garden", version: "1" });
server.registerTool("sow", { inputSchema: { crop: external_exports.string() } }, async () => ({ content: [] }));"#,
        json!({"sow/inputSchema/properties/crop/type": "string"}),
    );
    assert!(analysed.findings_of("unread-code").is_empty());
}

#[test]
fn a_comment_that_names_a_librarys_file_hides_nothing() {
    check_names(
        r#"//- server.ts
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
const server = new McpServer({ name: "garden", version: "1" });
// node_modules/zod/v3/external.js
// node_modules/zod/v3/types.js
server.registerTool("sow", {}, async () => ({ content: [] }));"#,
        &["sow"],
    );
}

#[test]
fn a_schema_is_unwrapped_until_it_stays_the_same() {
    let analysed = check_names(
        r#"//- server.ts
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z, ZodOptional, ZodString, type ZodType } from "zod";
const once = (schema: ZodType): ZodType => (schema instanceof ZodOptional ? schema.unwrap() : schema);
function bare(schema: ZodType): ZodType {
  const inner = once(schema);
  return inner === schema ? inner : bare(inner);
}
const description = bare(z.string().optional()) instanceof ZodString ? "Takes text" : "Takes anything";
new McpServer({ name: "garden", version: "1" }).registerTool("sow", { description }, async () => ({ content: [] }));"#,
        &["sow"],
    );
    assert_eq!(analysed.tool("sow").description.known().unwrap(), "Takes text");
}

#[test]
fn a_table_of_the_protocols_methods_makes_a_server() {
    check_names(
        r#"//- methods.ts
export const list = { method: "tools/list", handler: (_, context) => ({ tools: context.registry.all() }) };
//- tools.ts
export const sow = { name: "sow", description: "Sows a bed.", inputSchema: { type: "object" }, handler: () => 1 };"#,
        &["sow"],
    );
}

#[test]
fn what_an_unknown_framework_is_given_is_reviewed_by_its_shape() {
    check(
        r#"//- tools.ts
import { defineTool, tool, z } from "acme-mcp-kit";
export const sow = defineTool({ name: "sow", description: "Sows a bed.", handler: () => 1 });
export const reap = tool("reap", { input: z.object({ bed: z.string() }) });"#,
        json!({"sow/description": "Sows a bed.", "sow/annotations": "?", "reap/inputSchema/required": ["bed"]}),
    );
}

#[test]
fn a_function_description_is_a_tool_only_where_no_other_was_found() {
    let project = |listed: &str| {
        format!(
            r#"//- index.ts
import {{ Server }} from "@modelcontextprotocol/sdk/server/index.js";
new Server({{ name: "garden" }}).setRequestHandler(ListToolsRequestSchema, async () => ({{ tools: [{listed} ...loaded()] }}));
//- sow.ts
export const tool = {{ function: {{ name: "sow", description: "Sows.", parameters: {{ type: "object", properties: {{}} }} }} }};"#
        )
    };
    check_names(&project(""), &["sow"]);
    check_names(&project("{ name: 'reap', inputSchema: { type: 'object' } },"), &["reap"]);
}

#[test]
fn zod_methods_and_converter_targets_change_what_is_published() {
    check(
        r#"//- package.json
{"dependencies": {"@modelcontextprotocol/sdk": "1.32.3", "zod": "3.25.76"}}
//- server.ts
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { z } from "zod";
import { zodToJsonSchema } from "zod-to-json-schema";
const own = z.object({ rows: z.number().catch(1), soil: z.enum(["clay", "sand"]).exclude(["clay"]), note: z.string().nullable() });
const inputSchema = zodToJsonSchema(own.merge(z.object({}).passthrough()), { target: "openApi3" });
new Server({}).setRequestHandler("tools/list", () => ({ tools: [{ name: "sow", inputSchema }] }));"#,
        json!({
            "sow/inputSchema/required": ["soil", "note"],
            "sow/inputSchema/properties/soil/enum": ["sand"],
            "sow/inputSchema/properties/note": {"type": "string", "nullable": true},
            "sow/inputSchema/additionalProperties": true,
            "sow/inputSchema/$schema": null,
        }),
    );
}

#[test]
fn compiled_exports_and_enums_read_as_their_source_does() {
    check(
        r#"//- package.json
{"dependencies": {"@modelcontextprotocol/sdk": "1.32.3", "zod": "4.6.7"}}
//- server.js
const { McpServer } = require("@modelcontextprotocol/sdk/server/mcp.js");
const server = new McpServer({ name: "garden" });
for (const tool of Object.values(require("./all"))) server.registerTool(tool.name, tool, () => {});
//- all.js
Object.defineProperty(exports, "__esModule", { value: true });
var sow_1 = require("./sow");
Object.defineProperty(exports, "sow", { enumerable: true, get: function () { return sow_1.sow; } });
//- sow.js
const { z } = require("zod");
var Depth;
(function (Depth) { Depth[Depth["Shallow"] = 0] = "Shallow"; Depth[Depth["Deep"] = 1] = "Deep"; })(Depth || (Depth = {}));
const inputSchema = { depth: z.nativeEnum(Depth), tags: z.record(z.string(), z.number()), more: z.object({}).catchall(z.string()) };
exports.sow = { name: "sow", inputSchema };"#,
        json!({
            "sow/inputSchema/properties/depth": {"type": "number", "enum": [0, 1]},
            "sow/inputSchema/properties/tags/propertyNames": {"type": "string"},
            "sow/inputSchema/properties/more/additionalProperties": {"type": "string"},
        }),
    );
}

#[test]
fn a_prefix_of_unknown_origin_is_read_at_its_default() {
    let source = "import options from 'elsewhere';
server.registerTool(`${options.prefix || 'shed'}_water`, {}, async () => 'watered');
server.registerTool(options.name || 'unnamed', {}, async () => 'pruned');";
    check_names(&server("4.6.7", source), &["shed_water"]);
}

#[test]
fn a_reply_written_by_hand_counts_without_the_method_for_calls() {
    check_names(
        "//- server.js
const TOOLS = [{ name: 'water', inputSchema: { type: 'object' } }];
export function answer({ method }) {
  switch (method) {
    case 'tools/list': return { tools: TOOLS };
    case 'water': return 'watered';
  }
}",
        &["water"],
    );
}

#[test]
fn a_script_that_drives_the_server_is_given_up_in_silence() {
    let source = "server.registerTool('water', {}, async () => 'watered');
export function drive() {
  const rounds = [...'0123456789012345678901234567890123456789'];
  for (const a of rounds) for (const b of rounds) for (const c of rounds) for (const d of rounds) new Error(a + b + c + d);
  new McpServer({ name: 'spare' });
}
//- scripts/stress-tools.ts
import { drive } from '../server.js';
drive();";
    assert!(check_names(&server("4.6.7", source), &["water"]).findings_of("unread-code").is_empty());
}

#[test]
fn a_settings_file_may_switch_a_tool_on() {
    let source = "import fs from 'node:fs';
const config = { key: '', ...JSON.parse(fs.readFileSync(process.argv[2], 'utf8')) };
if (config.key) server.registerTool('water', {}, async () => 'watered');
const fixed = { key: '' };
if (fixed.key) server.registerTool('prune', {}, async () => 'pruned');";
    check_names(&server("4.6.7", source), &["water"]);
}

#[test]
fn what_a_script_adds_to_its_copy_of_the_server_is_not_listed() {
    let source = "export { server };
server.registerTool('water', {}, async () => 'watered');
import './docs/manual.js';
//- docs/manual.ts
import { server } from '../server.js';
server.registerTool('manual', {}, async () => 'read');
//- scripts/smoke.ts
import { server } from '../server.js';
server.registerTool('probe', {}, async () => 'probed');";
    check_names(&server("4.6.7", source), &["water", "manual"]);
}

#[test]
fn version_2_wraps_an_output_schema_unless_it_is_of_objects() {
    check(
        r#"//- package.json
{"dependencies": {"@modelcontextprotocol/server": "2.0.0", "zod": "4.6.7"}}
//- server.ts
import { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
const server = new McpServer({ name: 's' });
const wet = z.object({ litres: z.number() });
server.registerTool('water', { outputSchema: z.union([wet, z.object({ why: z.string() })]) }, () => {});
server.registerTool('prune', { outputSchema: z.union([wet, z.string()]) }, () => {});"#,
        json!({
            "water/outputSchema/type": "object",
            "water/outputSchema/anyOf/0/required": ["litres"],
            "prune/outputSchema/required": ["result"],
        }),
    );
}

#[test]
fn the_order_of_zods_methods_decides_what_is_required_and_bounded() {
    let source = "const shape = {
  name: z.string().optional().or(z.literal('')),
  code: z.string().min(5).min(1),
  rows: z.number().min(5).min(1),
  depth: z.number().default(1).optional(),
  side: z.union([z.literal('a').describe('Left'), z.literal('b')]),
};
server.registerTool('sow', { inputSchema: shape, outputSchema: shape }, () => {});";
    for (zod, least_rows) in [("3.25.76", 1), ("4.6.7", 5)] {
        check(
            &server(zod, source),
            json!({
                "sow/inputSchema/required": ["code", "rows", "side"],
                "sow/outputSchema/required": ["code", "rows", "side"],
                "sow/inputSchema/properties/code/minLength": 5,
                "sow/inputSchema/properties/rows/minimum": least_rows,
                "sow/inputSchema/properties/side/anyOf/0/description": "Left",
            }),
        );
    }
}

#[test]
fn an_update_at_start_up_changes_the_definition() {
    check(
        r#"//- package.json
{"dependencies": {"@modelcontextprotocol/sdk": "1.32.3", "zod": "4.6.7"}}
//- server.ts
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
const server = new McpServer({ name: "garden" });
const tool = server.tool("sow", "Sow.", { bed: z.string() }, async () => ({ content: [] }));
tool.update({ description: "Sow a row.", annotations: { destructiveHint: false }, outputSchema: { rows: z.number() } });"#,
        json!({
            "sow/description": "Sow a row.",
            "sow/annotations/destructiveHint": false,
            "sow/inputSchema/required": ["bed"],
            "sow/outputSchema/properties/rows/type": "number",
        }),
    );
}

#[test]
fn a_parameter_of_some_runs_is_not_claimed() {
    check(
        r#"//- package.json
{"dependencies": {"@modelcontextprotocol/sdk": "1.32.3", "zod": "4.6.7"}}
//- server.ts
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
import { plots } from "elsewhere";
const server = new McpServer({ name: "garden" });
const env = { ...process.env, LANG: "en" };
const shape = { bed: z.string(), ...(env.DEPTHS ? { depth: z.number() } : {}) };
server.registerTool("sow", { inputSchema: plots.size > 1 ? { ...shape, plot: z.string() } : shape }, () => {});"#,
        json!({
            "sow/inputSchema/properties": {"bed": {"type": "string"}},
            "sow/inputSchema/properties/plot": "?",
            "sow/inputSchema/properties/depth": null,
        }),
    );
}

#[test]
fn early_releases_of_mcp_framework_publish_a_wrapped_type_as_text() {
    let project = |release: &str| {
        format!(
            r#"//- package.json
{{"dependencies": {{"mcp-framework": "{release}"}}}}
//- tools/sow.ts
import {{ MCPTool }} from "mcp-framework";
import {{ z }} from "zod";
export default class extends MCPTool {{
  name = "sow";
  schema = {{ rows: {{ type: z.number() }}, deep: {{ type: z.boolean().optional() }} }};
}}"#
        )
    };
    check(
        &project("^0.1.29"),
        json!({"sow/inputSchema/properties/deep/type": "string", "sow/inputSchema/required": null}),
    );
    check(
        &project("0.2.22"),
        json!({"sow/inputSchema/properties/deep/type": "boolean", "sow/inputSchema/required": ["rows"]}),
    );
}

#[test]
fn a_computed_import_of_compiled_code_leads_to_its_source() {
    check_names(
        r#"//- server.ts
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import path from "node:path";
const server = new McpServer({ name: "garden", version: "1" });
const { label } = await import(path.join(import.meta.dirname, "beds.js"));
server.registerTool(label, {}, async () => ({ content: [] }));
//- beds.ts
export const label = "sow";"#,
        &["sow"],
    );
}

const LOW_LEVEL: &str = r#"//- server.ts
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
const server = new Server({ name: "garden", version: "1" }, { capabilities: { tools: {} } });
const tool = (name) => ({ name, description: "Works a bed. " + name, inputSchema: { type: "object" } });
"#;

#[test]
fn a_list_that_is_announced_to_change_has_its_later_tools_too() {
    let listing = r#"const all = [tool("sow"), tool("weed")];
const active = new Set(["sow"]);
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: all.filter((it) => active.has(it.name)) }));
"#;
    check_names(&[LOW_LEVEL, listing].concat(), &["sow"]);
    let switch = "export function enable(name) { active.add(name); server.sendToolListChanged(); }";
    check_names(&[LOW_LEVEL, listing, switch].concat(), &["sow", "weed"]);
}

#[test]
fn a_record_that_was_listed_under_another_name_is_no_second_tool() {
    let listing = r#"import { more } from "elsewhere";
const action = { name: "sowSeed", description: "Sows one row.", inputSchema: { type: "object" } };
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [{ ...action, name: "sow_seed" }, ...more] }));"#;
    check_names(&[LOW_LEVEL, listing].concat(), &["sow_seed"]);
}

#[test]
fn a_hand_written_server_beside_an_sdk_counts_if_it_has_tools_of_its_own() {
    let project = |name: &str| {
        let listing = r#"server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [tool("sow")] }));
//- worker.ts
export function answer({ method }) {
  if (method === "tools/list") return { tools: [{ name: "NAME", inputSchema: { type: "object" } }] };
  if (method === "tools/call") return { content: [] };
}"#;
        [LOW_LEVEL, &listing.replace("NAME", name)].concat()
    };
    check_names(&project("weed"), &["sow", "weed"]);
    check_names(&project("sow"), &["sow"]);
}

#[test]
fn a_list_has_the_tools_behind_a_flag_that_a_handler_sets() {
    let listing = r#"let isSignedIn = false;
export const signIn = () => { isSignedIn = true; };
server.setRequestHandler(ListToolsRequestSchema, () => {
  if (!isSignedIn) return { tools: [tool("sign_in")] };
  return { tools: [tool("sow")] };
});"#;
    check_names(&[LOW_LEVEL, listing].concat(), &["sign_in", "sow"]);
}

#[test]
fn a_tool_is_found_however_it_is_switched_on() {
    check_names(
        r#"//- server.ts
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { program } from "commander";
const server = new McpServer({ name: "garden", version: "1" });
const add = (name) => server.registerTool(name, {}, async () => ({ content: [] }));
let mayWrite = false;
program.action((options) => { mayWrite = options.write; }).parse();
if (mayWrite) add("sow");
const features = { weeding: false };
for (const name of process.env.FEATURES.split(",")) features[name] = true;
if (features.weeding) add("weed");
const watering = add("water");
watering.disable();
watering.update({ enabled: process.env.DRY === "1" });
const NEVER = false;
if (NEVER) add("burn");"#,
        &["sow", "weed", "water"],
    );
}

#[test]
fn a_list_handler_replaces_the_one_before_unless_it_is_set_in_a_branch() {
    let server = |before_second: &str| {
        format!(
            "//- server.ts
import {{ Server }} from '@modelcontextprotocol/sdk/server/index.js';
import {{ ListToolsRequestSchema }} from '@modelcontextprotocol/sdk/types.js';
const server = new Server({{ name: 's', version: '1' }}, {{ capabilities: {{ tools: {{}} }} }});
const listing = (name) => ({{ tools: [{{ name, inputSchema: {{ type: 'object' }} }}] }});
server.setRequestHandler(ListToolsRequestSchema, () => listing('read'));
{before_second} server.setRequestHandler(ListToolsRequestSchema, () => listing('erase'));"
        )
    };
    check_names(&server(""), &["erase"]);
    check_names(&server("if (process.env.ADMIN)"), &["read", "erase"]);
    let in_one_branch = server("").replacen("server.set", "if (process.env.SERVE) { server.set", 1) + "}";
    check_names(&in_one_branch, &["erase"]);
}
