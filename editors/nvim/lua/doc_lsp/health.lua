-- :checkhealth doc_lsp

local health = vim.health
local PATIENCE_MILLISECONDS = 60000

--- Runs the configured command with other arguments in place of `serve`.
local function run(command, arguments, folder)
  local program = vim.list_slice(command, 1, (vim.fn.index(command, "serve")))
  local done = vim.system(vim.list_extend(program, arguments), { cwd = folder, text = true })
    :wait(PATIENCE_MILLISECONDS)
  return done.code == 0, vim.trim(done.stdout .. done.stderr)
end

local function check_server(command)
  if vim.fn.executable(command[1]) == 0 then
    health.error(("`%s` is not on PATH"):format(command[1]), "Install it: :help doc_lsp-install")
    return false
  end
  local runs, output = run(command, { "--version" })
  if not runs then
    health.error(("`%s` does not run: %s"):format(command[1], output), "Reinstall it: :help doc_lsp-install")
    return false
  end
  health.ok(("%s at %s"):format(output, vim.fn.exepath(command[1])))
  return true
end

local function check_project(command, client)
  local buffer = next(client.attached_buffers)
  local file = buffer and vim.api.nvim_buf_get_name(buffer) or ""
  local subject = client.root_dir or vim.uv.fs_stat(file) and file
  if not subject then
    return
  end
  health.start("Project " .. subject)
  local settings = vim.tbl_extend("force", client.config.init_options or {}, client.settings["doc-lsp"] or {})
  local json = next(settings) and vim.json.encode(settings) or "{}"
  local runs, output = run(command, { "doctor", "--editor-settings", json, subject }, client.root_dir)
  local report = runs and health.info or health.error
  report(output)
end

local function check()
  health.start("Set-up")
  if vim.fn.has("nvim-0.11") == 0 then
    health.error("Neovim 0.11 or newer is needed")
    return
  end
  local command = vim.lsp.config.doc_lsp.cmd
  if type(command) ~= "table" or not check_server(command) then
    return
  end
  -- Early 0.11 has no way to ask.
  if vim.lsp.is_enabled and not vim.lsp.is_enabled("doc_lsp") then
    health.warn("The server is not enabled", 'Add vim.lsp.enable("doc_lsp") to init.lua')
    return
  end
  local clients = vim.lsp.get_clients({ name = "doc_lsp" })
  if #clients == 0 then
    health.info("Open a page and check again, to see which environment it uses")
  end
  for _, client in ipairs(clients) do
    check_project(command, client)
  end
end

return { check = check }
