vim.filetype.add({ pattern = { [".*%.cfg"] = function(path)
  return vim.fn.glob(vim.fs.dirname(path) .. "/*.tla") ~= "" and "tlacfg" or nil
end } })
vim.lsp.config("bmc", { cmd = { "bmc", "lsp" }, filetypes = { "tla", "tlacfg" } })
vim.lsp.enable("bmc")
