--- Whether a Python or Markdown file belongs to a project with Sphinx docs, which may show it.
local function is_documented(buffer)
  if vim.bo[buffer].filetype == "markdown" and vim.fs.root(buffer, "conf.py") then
    return true
  end
  for folder in vim.fs.parents(vim.api.nvim_buf_get_name(buffer)) do
    for _, docs in ipairs({ "docs", "doc", "docs/source", "doc/source" }) do
      if vim.uv.fs_stat(vim.fs.joinpath(folder, docs, "conf.py")) then
        return true
      end
    end
  end
  return false
end

---@type vim.lsp.Config
return {
  cmd = { "doc-lsp", "serve" },
  filetypes = { "rst", "markdown", "python" },
  -- Python servers count in UTF-16, and Neovim warns of a buffer whose servers count differently.
  capabilities = { general = { positionEncodings = { "utf-16" } } },
  root_markers = { "doc-lsp.toml", "pyproject.toml", "setup.py", "setup.cfg", ".git", "conf.py" },
  root_dir = function(buffer, attach)
    if vim.bo[buffer].filetype == "rst" or is_documented(buffer) then
      attach(nil) -- The root markers decide.
    end
  end,
}
