local M = {}

--- Puts the score first and the place last, so that scores line up.
---@param list { id: integer, start_idx: integer, end_idx: integer }
---@return string[]
function M.lines(list)
  local entries = vim.fn.getqflist({ id = list.id, items = true }).items
  local width = 0
  for _, entry in ipairs(entries) do
    width = math.max(width, vim.fn.strdisplaywidth(entry.text))
  end
  return vim.tbl_map(function(entry)
    local padding = (" "):rep(width + 2 - vim.fn.strdisplaywidth(entry.text))
    return ("%s%s%s:%d"):format(entry.text, padding, vim.fn.fnamemodify(vim.fn.bufname(entry.bufnr), ":."), entry.lnum)
  end, vim.list_slice(entries, list.start_idx, list.end_idx))
end

return M
