-- Drives a real Neovim against the bmc on PATH: nvim --clean -u init.lua -l test.lua
local directory = vim.fn.tempname()
vim.fn.mkdir(directory, "p")
vim.fn.writefile({ "---- MODULE Limits ----", "Capacity == 2", "====" }, directory .. "/Limits.tla")
vim.fn.writefile({ "INIT Init NEXT Next INVARIANT Bounded" }, directory .. "/Counter.cfg")
vim.fn.writefile({
  "---- MODULE Counter ----",
  "EXTENDS Naturals, Limits",
  "VARIABLE count",
  "Init == count = 0",
  "Next == count' = IF count <= Capacity THEN count + 1 ELSE 0",
  "Bounded == count <= Capacity",
  "====",
}, directory .. "/Counter.tla")

local function wait_until(description, condition)
  assert(vim.wait(60000, condition, 10), description .. ": " .. vim.inspect(vim.diagnostic.get()))
  io.write("ok: ", description, "\n")
end

local function type_keys(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), "x", false)
end

local function find_diagnostic(prefix)
  return vim.iter(vim.diagnostic.get(0)):find(function(diagnostic)
    return vim.startswith(diagnostic.message, prefix)
  end)
end

local function has_no_error()
  return #vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR }) == 0
end

local function edit_file(name)
  vim.cmd.edit(directory .. "/" .. name)
  wait_until("the server attaches to " .. name, function()
    return #vim.lsp.get_clients({ bufnr = 0 }) == 1
  end)
end

edit_file("Counter.tla")
type_keys("4GA +<Esc>")
wait_until("an unfinished definition is an error on its own line", function()
  local diagnostic = find_diagnostic("expected an expression")
  return diagnostic and diagnostic.lnum == 3
end)
type_keys("A 0<Esc>")
wait_until("the error is cleared", has_no_error)

type_keys("6G$")
vim.lsp.buf.definition()
wait_until("the cursor jumps to a definition in another module", function()
  return vim.fs.basename(vim.api.nvim_buf_get_name(0)) == "Limits.tla" and vim.fn.line(".") == 2
end)

edit_file("Counter.tla")
vim.cmd("silent write")
wait_until("a save puts the counterexample on the invariant", function()
  local diagnostic = find_diagnostic("violation: Bounded is violated after 3 steps")
  return diagnostic and diagnostic.lnum == 5 and #diagnostic.user_data.lsp.relatedInformation == 4
end)

local page
vim.ui.open = function(uri)
  page = vim.uri_to_fname(uri)
end
vim.lsp.buf.code_action({ apply = true })
wait_until("the code action opens the page", function()
  return page and vim.fn.filereadable(page) == 1
end)

type_keys("5G0f<lx")
vim.cmd("silent write")
wait_until("the fix clears the counterexample", function()
  return has_no_error() and find_diagnostic("ok: ")
end)

edit_file("Counter.cfg")
type_keys("A Absent<Esc>")
wait_until("an unknown name in the config is an error", function()
  return find_diagnostic("unknown name Absent")
end)
