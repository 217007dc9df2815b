vim.api.nvim_create_user_command("DocLspPreview", function()
  require("doc_lsp.preview").open()
end, { desc = "Show this page in a browser as you type" })
