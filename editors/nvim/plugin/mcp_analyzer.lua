vim.api.nvim_create_user_command("McpAnalyzer", function(command)
  require("mcp_analyzer").run(command.args, command.bang)
end, {
  nargs = 1,
  bang = true,
  desc = "List, preview or fix the MCP tools of this project",
  complete = function(typed)
    return vim.tbl_filter(function(name)
      return vim.startswith(name, typed)
    end, require("mcp_analyzer").subcommands)
  end,
})
