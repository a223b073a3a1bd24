local plugin = require("mcp_analyzer")

local M = {}

local function check_program()
  local command = vim.lsp.config[plugin.name].cmd
  if type(command) ~= "table" then
    return vim.health.info("`cmd` is a function, so the program cannot be checked")
  end
  local path = vim.fn.exepath(command[1])
  if path == "" then
    return vim.health.error(("`%s` is not an executable"):format(command[1]), {
      "Install mcp-analyzer and put it on your PATH.",
      'Or name it: vim.lsp.config("mcp_analyzer", { cmd = { "/path/to/mcp-analyzer", "server" } })',
    })
  end
  local result = vim.system({ path, "--version" }, { text = true }):wait(5000)
  if result.code == 0 then
    vim.health.ok(("%s at %s"):format(vim.trim(result.stdout), path))
  else
    vim.health.error(("`%s --version` failed: %s"):format(path, result.stderr))
  end
end

function M.check()
  vim.health.start("mcp-analyzer")
  if vim.fn.has("nvim-0.11.2") == 0 then
    return vim.health.error("Neovim 0.11.2 or later is needed")
  end
  check_program()
  if vim.lsp.is_enabled(plugin.name) then
    vim.health.ok("enabled")
  else
    vim.health.warn("not enabled", 'Add vim.lsp.enable("mcp_analyzer") to your configuration.')
  end
  for _, client in ipairs(vim.lsp.get_clients({ name = plugin.name })) do
    vim.health.ok("running in " .. (client.root_dir or "single files"))
  end
end

return M
