---@type vim.lsp.Config
return {
  cmd = { "mcp-analyzer", "server" },
  filetypes = { "python", "typescript", "typescriptreact", "javascript", "javascriptreact", "rust" },
  root_markers = {
    "mcp-analyzer.toml",
    "pyproject.toml",
    "package.json",
    "deno.json",
    "Cargo.toml",
    "requirements.txt",
    ".git",
  },
  -- Neovim pulls only for the buffer being edited; pushes cover the other files too.
  init_options = { pullDiagnostics = false, notifyChanges = true },
  on_init = function(client)
    -- A tool's name often has several findings, and unsorted, a mild one hides the sign of a grave one.
    if not vim.diagnostic.config().severity_sort then
      vim.diagnostic.config({ severity_sort = true }, vim.lsp.diagnostic.get_namespace(client.id))
    end
  end,
  commands = {
    ["mcp-analyzer.showDefinition"] = function(command, context)
      local client = assert(vim.lsp.get_client_by_id(context.client_id))
      require("mcp_analyzer.preview").show(client, command.arguments[1] --[[@as table]])
    end,
  },
  handlers = {
    ["mcp-analyzer/changed"] = function(_, _, context)
      local client = vim.lsp.get_client_by_id(context.client_id)
      if client and not client:is_stopped() then
        require("mcp_analyzer.preview").update(client)
        require("mcp_analyzer.lenses").show(client)
      end
    end,
  },
}
