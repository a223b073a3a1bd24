--- Neovim shows no code lenses until it is asked to.
local M = {}

--- Call it when the server has news. A project without tools has none, so its buffers are left as they are.
---@param client vim.lsp.Client
function M.show(client)
  if vim.g.mcp_analyzer_lenses == false then
    return
  end
  for buffer in pairs(client.attached_buffers) do
    if not vim.lsp.codelens.enable then
      ---@diagnostic disable-next-line: deprecated
      vim.lsp.codelens.refresh({ bufnr = buffer })
    elseif not vim.b[buffer].mcp_analyzer_has_lenses then
      -- Only once, so that the user can turn them off again.
      vim.b[buffer].mcp_analyzer_has_lenses = true
      vim.lsp.codelens.enable(true, { bufnr = buffer })
    end
  end
end

return M
