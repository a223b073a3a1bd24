//! Descriptions show what the evaluator makes of an expression.

use super::check_names;
use serde_json::json;

use super::check;

#[track_caller]
fn python(setup: &str, expression: &str, expected: &str) {
    let source = format!(
        "//- server.py\nimport os\nfrom fastmcp import FastMCP\nmcp = FastMCP()\n{setup}\n@mcp.tool(description={expression})\ndef t(): pass\n//- prompts/t.md\nFrom a file."
    );
    check(&source, json!({"t/description": expected}));
}

#[track_caller]
fn typescript(setup: &str, expression: &str, expected: &str) {
    let source = format!(
        "//- server.ts\nimport {{ McpServer }} from '@modelcontextprotocol/sdk/server/mcp.js';\n{setup}\n\
         new McpServer({{}}).registerTool('t', {{ description: {expression} }}, () => {{}});\n//- t.json\n{{\"text\": \"From JSON\"}}"
    );
    check(&source, json!({"t/description": expected}));
}

#[track_caller]
fn rust(setup: &str, expression: &str, expected: &str) {
    let source = format!(
        "//- src/main.rs\nuse rmcp::{{ServerHandler, model::*}};\n{setup}\nstruct S;\nimpl ServerHandler for S {{\n\
         fn list_tools(&self) -> Result<ListToolsResult> {{ Ok(ListToolsResult::with_all_items(vec![Tool::new(\"t\", {expression}, x())])) }} }}\n\
         //- src/t.md\nFrom a file."
    );
    check(&source, json!({"t/description": expected}));
}

#[test]
fn text_is_assembled() {
    python("A = 'a'\nN = 2 * 3", "f'{A}-{N}' + ', '.join(x.upper() for x in ['b', 'c'])", "a-6B, C");
    python("", "'{} {b}'.format('a', b=1) + '%s!' % 'c'", "a 1c!");
    python("import textwrap", "textwrap.dedent('''\n    a\n      b\n''').strip()", "a\n  b");
    typescript("const A = 'a'; enum E { B = 'b' }", "`${A} ${E.B} ` + [1, 2].map((n) => n * 2).join('/')", "a b 2/4");
    typescript("", "'aB cD'.replace(/([A-Z])/g, '_$1').toLowerCase()", "a_b c_d");
    typescript("", "JSON.stringify({ b: [1, 0.5, null], a: 'x' })", r#"{"b":[1,0.5,null],"a":"x"}"#);
    typescript("", "JSON.stringify({ a: [] }, null, 2)", "{\n  \"a\": []\n}");
    python("", "', '.join(sorted({'c', 'b', 'a'} - {'b'}))", "a, c");
    rust("const A: &str = concat!(\"a\", \"b\");", "format!(\"{A} {}\", 1 + 1)", "ab 2");
    rust("fn text() -> String { let mut s = String::from(\"a\"); s.push_str(\"b\"); s }", "text()", "ab");
}

#[test]
fn items_are_sorted_by_their_keys_or_claim_no_order() {
    python("", "str([k for k, _ in sorted({'c': 1, 'b': 2}.items())])", "['b', 'c']");
    python("D = {'a': 1, 'b': 2, 'c': 2}", "''.join(sorted(D, key=D.get, reverse=True))", "bca");
    python("import elsewhere", "str(sorted([3, 1], key=elsewhere.rank))", "?");
    typescript("", "[3, 10, 1].sort((a, b) => a - b).join() + ' ' + [3, 10, 1].sort().join()", "1,3,10 1,10,3");
    typescript("", "['a1', 'a_b'].toSorted((a, b) => a.localeCompare(b)).join()", "a_b,a1");
    typescript("const all = ['a', 'b']; all.reverse();", "all.join()", "b,a");
}

#[test]
fn numbers_are_read_from_the_defaults_of_settings() {
    python("", "f\"{int(os.getenv('MOST', '5'))} {float('2')}\"", "5 2.0");
    typescript("", "`${Number(process.env.MOST) || 50} ${parseInt(process.env.LEAST ?? '3', 10)}`", "50 3");
    typescript("", "`${parseInt('11', 2)}`", "?");
}

#[test]
fn collections_are_built_as_the_standard_library_builds_them() {
    let grouped = "from collections import defaultdict\nG = defaultdict(list)\nG['a'].append('b')\nG.get('c')";
    python(grouped, "','.join([*G, *G['a']])", "a,b");
    python("from collections import defaultdict", "defaultdict(str, {'a': 'b'})['a']", "b");
    typescript("const text = 'a';", "text.trim === undefined ? 'no' : 'yes'", "?");
    python("", "''.join(f'{n}{k}' for n, k in enumerate(dict.fromkeys('aab'), start=1))", "1a2b");
    python("import itertools as i", "''.join(i.chain.from_iterable(i.product('ab', 'c')))", "acbc");
    python("from enum import Enum\nclass F(Enum):\n    A = 'a'\n    USUAL = 'a'", "''.join(f.value for f in F)", "a");
    python("", "'a/b/c'.rsplit('/', 1)[0] + 'd.e'.rpartition('.')[2]", "a/be");
    python("import json", "json.dumps({'a': [1, 'b,\\n'], 'c': {}})", r#"{"a": [1, "b,\n"], "c": {}}"#);
    typescript("", "Array.from(new Map([['a', 1]]), ([key, n]) => key + n).join()", "a1");
    typescript("", r"'get all'.replace(/\b\w/g, (first) => first.toUpperCase())", "Get All");
    typescript("", "[{ schema: 1, id: 'a' }, 2, () => 3].filter((it) => it.schema).map((it) => it.id).join()", "a");
}

#[test]
fn the_odd_forms_of_loop_keep_their_meaning() {
    typescript("let n = 0; do { n += 2; } while (n < 3); do { n += 1; } while (false);", "`${n}`", "5");
    python("for p in 'a':\n    found = 'hit'\n    break\nelse:\n    found = 'miss'", "found", "?");
    python("for p in 'a':\n    if p == 'z':\n        break\nelse:\n    p = 'miss'", "p", "miss");
}

#[test]
fn functions_loops_and_classes_are_followed() {
    python(
        "def f(n, *rest, sep='-'):\n    out = []\n    for r in rest:\n        if r != n:\n            out.append(r)\n    return sep.join(out)",
        "f('b', 'a', 'b', 'c')",
        "a-c",
    );
    python(
        "class A:\n    def __init__(self, x): self.x = x\n    @property\n    def y(self): return self.x + '!'\nclass B(A):\n    def __init__(self): super().__init__('b')",
        "B().y",
        "b!",
    );
    typescript(
        "function f({ a, b = 'b' }) { switch (a) { case 1: return b; default: return 'c'; } }",
        "f({ a: 1 }) + f({ a: 2 })",
        "bc",
    );
    rust(
        "enum K { A, B }\nimpl K { fn text(&self) -> &str { match self { K::A => \"a\", K::B => \"b\" } } }",
        "K::B.text()",
        "b",
    );
}

#[test]
fn text_is_loaded_from_the_project() {
    python(
        "from pathlib import Path",
        "(Path(__file__).parent / 'prompts' / 't.md').read_text().strip()",
        "From a file.",
    );
    typescript("import data from './t.json';", "data.text", "From JSON");
    rust("", "include_str!(\"t.md\").trim()", "From a file.");
}

#[test]
fn a_file_outside_the_project_is_not_read() {
    let fixture = "//- outside.txt\nPrivate.\n//- app/requirements.txt\nfastmcp\n//- app/server.py
from pathlib import Path
from fastmcp import FastMCP
@FastMCP().tool(description=(Path(__file__).parent.parent / 'outside.txt').read_text())
def t(): pass";
    check(fixture, json!({"t/description": "?"}));
}

#[test]
fn a_setting_is_read_at_its_default() {
    python("", "'a' if os.environ.get('X') else 'b'", "b");
    python("text = 'a'\nif os.getenv('X'):\n    text += 'b'", "text", "a");
    typescript("const parts = ['a']; if (process.env.X) parts.push('b');", "parts.join()", "a");
}

#[test]
fn the_order_of_a_set_is_unknown() {
    python("", "', '.join({'a', 'b'})", "?");
}

#[test]
fn arms_that_agree_are_known() {
    python("if os.getenv('X'):\n    text = 'a'\nelse:\n    text = 'a'", "text", "a");
    typescript("function f() { if (process.env.X) throw new Error(); return 'a'; }", "f()", "a");
}

#[test]
fn a_hand_written_server_may_name_its_methods_by_constants() {
    let typescript = "//- names.js
export const METHODS = { TOOLS_LIST: 'tools/list', TOOLS_CALL: 'tools/call' };
//- server.js
import { METHODS } from './names.js';
export function handle(request) {
  switch (request.method) {
    case METHODS.TOOLS_LIST: return { tools: [{ name: 'a', inputSchema: { type: 'object' } }] };
    case METHODS.TOOLS_CALL: return run(request);
  }
}";
    let python = "//- server.py
class Method:
    LIST = 'tools/list'
    CALL = 'tools/call'
def handle(request):
    if request['method'] == Method.LIST:
        return {'tools': [{'name': 'a', 'inputSchema': {'type': 'object'}}]}
    if request['method'] == Method.CALL:
        return run(request)";
    let rust = r#"//- src/main.rs
const LIST: &str = "tools/list";
const CALL: &str = "tools/call";
fn handle(request: Request) -> Value {
    match request.method.as_str() {
        LIST => json!({ "tools": [{ "name": "a", "inputSchema": { "type": "object" } }] }),
        CALL => run(request),
        _ => json!(null),
    }
}"#;
    for fixture in [typescript, python, rust] {
        check_names(fixture, &["a"]);
    }
    let client = "//- client.py
LIST = 'tools/list'
CALL = 'tools/call'
def tools(send): return send(LIST)
def call(send): return send(CALL)";
    assert!(check_names(client, &[]).findings().is_empty());
}

#[test]
fn a_folder_may_be_listed_with_its_file_types() {
    check_names(
        "//- server.js
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import fs from 'fs/promises';
import path from 'path';
const server = new McpServer({ name: 's' });
const folder = path.join(import.meta.dirname, 'parts');
for (const entry of await fs.readdir(folder, { withFileTypes: true })) {
  if (!entry.isFile()) continue;
  const part = await import(`./parts/${path.relative(folder, path.join(folder, entry.name))}`);
  server.registerTool(part.title, {}, part.run);
}
//- parts/one.js
export const title = 'a';
export function run() {}",
        &["a"],
    );
}
