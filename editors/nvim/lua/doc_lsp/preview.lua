local M = {}

local function attached()
  return vim.lsp.get_clients({ name = "doc_lsp", bufnr = 0 })[1]
end

local function tell_of_cursor()
  local client = attached()
  if client then
    client:notify("doc-lsp/cursor", { uri = vim.uri_from_bufnr(0), line = vim.fn.line(".") - 1 })
  end
end

--- Open the current page in a browser, which then follows the cursor.
function M.open()
  local client = attached()
  if not client then
    vim.notify("doc-lsp is not attached to this buffer.", vim.log.levels.WARN)
    return
  end
  local group = vim.api.nvim_create_augroup("doc_lsp_preview", {})
  vim.api.nvim_create_autocmd({ "CursorMoved", "CursorMovedI" }, { group = group, callback = tell_of_cursor })
  tell_of_cursor()
  client:exec_cmd({ title = "Preview", command = "doc-lsp.preview", arguments = { vim.uri_from_bufnr(0) } })
end

return M
