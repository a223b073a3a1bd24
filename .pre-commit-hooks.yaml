# Both check the whole project, since an edit to one file can change a tool in another.
- id: mcp-analyzer
  name: mcp-analyzer
  description: Review the project's MCP tools. Builds mcp-analyzer from this repository.
  language: python
  entry: mcp-analyzer check --output-format concise
  types_or: [python, ts, tsx, javascript, jsx, rust, toml, json]
  pass_filenames: false

- id: mcp-analyzer-installed
  name: mcp-analyzer
  description: Review the project's MCP tools, with the mcp-analyzer that is on the PATH.
  language: system
  entry: mcp-analyzer check --output-format concise
  types_or: [python, ts, tsx, javascript, jsx, rust, toml, json]
  pass_filenames: false
