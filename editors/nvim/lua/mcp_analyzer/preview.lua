--- A window with the predicted reply to tools/list, which follows the source.
local plugin = require("mcp_analyzer")

local M = {}

---@type { buffer: integer, root: string?, selection: table }?
local shown

---@param buffer integer
---@param text string?
local function fill(buffer, text)
  if vim.api.nvim_buf_is_valid(buffer) then
    vim.bo[buffer].modifiable = true
    vim.api.nvim_buf_set_lines(buffer, 0, -1, false, vim.split(text or '{"tools": []}', "\n", { trimempty = true }))
    vim.bo[buffer].modifiable = false
  end
end

---@return integer buffer
local function open()
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(buffer, "mcp-analyzer://tools/list")
  vim.bo[buffer].bufhidden = "wipe"
  local window = vim.api.nvim_open_win(buffer, false, { split = "right" })
  vim.bo[buffer].filetype = "json"
  for option, value in pairs({ wrap = true, linebreak = true, breakindent = true, number = false, signcolumn = "no" }) do
    vim.api.nvim_set_option_value(option, value, { win = window, scope = "local" })
  end
  vim.keymap.set("n", "q", "<Cmd>close<CR>", { buffer = buffer, desc = "Close the preview" })
  return buffer
end

---@param client vim.lsp.Client
---@param selection table The argument of a code lens, or just a `uri`.
function M.show(client, selection)
  plugin.request(client, "toolList", selection, function(text)
    if not text then
      return plugin.notify("this file belongs to no MCP server")
    end
    if shown and vim.api.nvim_buf_is_valid(shown.buffer) then
      vim.api.nvim_buf_delete(shown.buffer, { force = true })
    end
    shown = { buffer = open(), root = client.root_dir, selection = selection }
    fill(shown.buffer, text)
  end)
end

---@param client vim.lsp.Client The one that has news; it may be a restart of the one that was asked.
function M.update(client)
  local preview = shown
  if preview and preview.root == client.root_dir and vim.api.nvim_buf_is_valid(preview.buffer) then
    plugin.request(client, "toolList", preview.selection, function(text)
      fill(preview.buffer, text)
    end)
  end
end

return M
