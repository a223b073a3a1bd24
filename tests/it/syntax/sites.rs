use super::lower;

#[track_caller]
fn check(extension: &str, text: &str, expected: &[&str]) {
    let sites = lower(extension, text).sites;
    let found: Vec<_> = sites.iter().map(|site| format!("{:?} {}", site.kind, &text[site.span.range()])).collect();
    assert_eq!(found, expected);
}

#[test]
fn python() {
    check("py", "m = a.FastMCP()\nn = Server[A]()", &["Server a.FastMCP()", "Server Server[A]()"]);
    check(
        "py",
        "@m.tool\n@tool()\ndef f(): m.add_tool(g)",
        &["Registration m.tool", "Registration @tool()", "Registration m.add_tool"],
    );
    check("py", "Tool(inputSchema=a)", &["Definition Tool(inputSchema=a)", "Definition inputSchema"]);
    check("py", "{'inputSchema': 'tools/list'}", &["Definition inputSchema", "Method tools/list"]);
    check("py", "tool = Tool.a  # m.tool()\ntool.b('tool')", &[]);
}

#[test]
fn typescript() {
    check("ts", "new McpServer(); new a.Server()", &["Server new McpServer()", "Server new a.Server()"]);
    check("js", "s.tool(a); s.tool(b); s.tool.c", &["Registration s.tool(a)", "Registration s.tool(b)"]);
    check("tsx", "a = { inputSchema, b: `tools/call` }", &["Definition inputSchema", "Method tools/call"]);
    check("ts", "await s.registerTool<A>(a)", &["Registration await s.registerTool"]);
}

#[test]
fn rust() {
    check("rs", "#[rmcp::tool(a)] fn f() {}", &["Registration rmcp::tool(a)"]);
    check("rs", "impl a::ServerHandler for A {}", &["Server impl a::ServerHandler for A {}"]);
    check(
        "rs",
        "fn f() { vec![Tool { a }, json!({\"inputSchema\": r\"tools/list\"})] }",
        &["Definition Tool", "Definition inputSchema", "Method tools/list"],
    );
    check("rs", "#[cfg_attr(a, mcp_tool(b))] struct A;", &["Registration mcp_tool"]);
}
