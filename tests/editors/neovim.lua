-- Does what a user would on the open page, and writes what Neovim then shows to report.json.

local report = {}

local function wait_for(what, condition)
  assert(vim.wait(45000, condition, 20), "waited in vain for " .. what)
end

local function go_to(text)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(text) > 0, text .. " is not in the buffer")
end

local function lines(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), "\n")
end

local function marked()
  return vim.tbl_map(function(found)
    local text = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})
    return { text[1], found.code }
  end, vim.diagnostic.get(0))
end

local function attached(buffer)
  return vim.lsp.get_clients({ name = "doc_lsp", bufnr = buffer })[1]
end

local function diagnostics()
  wait_for("diagnostics", function()
    return #marked() > 0
  end)
  report.root = attached(0).root_dir
  report.diagnostics = marked()
end

local function mend()
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.isPreferred
    end,
  })
  wait_for("the fix", function()
    return #marked() == 0
  end)
end

local function quick_fix()
  go_to("boill")
  mend()
  report.fixed = lines(0)
end

local function hover()
  go_to("boil")
  vim.lsp.buf.hover()
  wait_for("the hover", function()
    return vim.b.lsp_floating_preview ~= nil
  end)
  report.hover = lines(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview))
  vim.api.nvim_win_close(vim.b.lsp_floating_preview, true)
end

local function definition()
  local page = vim.api.nvim_get_current_buf()
  vim.lsp.buf.definition()
  wait_for("the definition", function()
    return vim.api.nvim_get_current_buf() ~= page
  end)
  report.definition = { vim.api.nvim_buf_get_name(0), vim.fn.expand("<cword>") }
  wait_for("the server in the Python buffer", function()
    return attached(0) ~= nil
  end)
  report.clients = #vim.lsp.get_clients()
  vim.api.nvim_set_current_buf(page)
end

local function docstring()
  local page = vim.api.nvim_get_current_buf()
  vim.cmd.buffer(report.definition[1])
  vim.cmd("%s/Boils water./Boils 水 for :fucn:`brew`./")
  wait_for("the finding in a docstring", function()
    return #marked() > 0
  end)
  report.in_docstring = marked()
  go_to("fucn")
  mend()
  report.fixed_docstring = vim.api.nvim_get_current_line()

  vim.cmd("%s/def pour/def empty/")
  vim.api.nvim_set_current_buf(page)
  wait_for("the unsaved code", function()
    return #marked() > 0
  end)
  report.after_unsaved_change = marked()
  vim.cmd("bdelete! " .. vim.fn.bufnr(report.definition[1]))
  wait_for("the saved code", function()
    return #marked() == 0
  end)
end

local function library_change()
  local file = report.definition[1]
  vim.fn.writefile(vim.split(table.concat(vim.fn.readfile(file), "\n"):gsub("def boil", "def heat"), "\n"), file)
  wait_for("the change on disk", function()
    return #marked() > 0
  end)
  report.after_library_change = marked()
end

local function markdown()
  local page = vim.api.nvim_get_current_buf()
  vim.cmd.edit("docs/tea.md")
  wait_for("the finding in Markdown", function()
    return #marked() > 0
  end)
  report.in_markdown = marked()
  go_to("indx")
  mend()
  report.fixed_markdown = vim.api.nvim_get_current_line()
  vim.cmd.write()
  vim.lsp.buf.definition()
  wait_for("the linked page", function()
    return vim.api.nvim_get_current_buf() == page
  end)
end

local function health_and_help()
  local page = vim.api.nvim_get_current_buf()
  vim.cmd("checkhealth doc_lsp")
  wait_for("the health report", function()
    return lines(0):find("Set%-up") ~= nil
  end)
  report.health = lines(0)
  vim.cmd("helptags " .. vim.fs.dirname(vim.api.nvim_get_runtime_file("doc/doc_lsp.txt", false)[1]))
  vim.cmd("help doc_lsp-install")
  report.help = vim.api.nvim_get_current_line()
  vim.cmd("tabnew")
  vim.api.nvim_set_current_buf(page)
end

local function finish(problem)
  report.problem = problem
  vim.fn.writefile({ vim.json.encode(report) }, "report.json")
  vim.cmd("qall!")
end

-- Last, because the menu opens only in Insert mode, for which this script has to return.
local function completion()
  vim.o.completeopt = "menuone,noinsert"
  vim.api.nvim_create_autocmd("CompleteChanged", {
    callback = function()
      report.completion = vim.tbl_map(function(item)
        return item.word
      end, vim.fn.complete_info({ "items" }).items)
      vim.schedule(finish)
    end,
  })
  vim.api.nvim_input("Go<C-u>   Kettle.swi<C-x><C-o>")
end

vim.schedule(function()
  local steps =
    { diagnostics, quick_fix, hover, definition, docstring, library_change, markdown, health_and_help, completion }
  for _, step in ipairs(steps) do
    local done, problem = pcall(step)
    if not done then
      return finish(problem)
    end
  end
end)
