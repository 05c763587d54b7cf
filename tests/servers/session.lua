-- A user's minute in Neovim. It prints what was seen, as JSON.
local function await(look)
  local seen
  assert(vim.wait(120000, function() seen = look(); return #seen > 0 end, 10))
  return seen
end

local function lens_at(line)
  return await(function()
    return vim.tbl_filter(function(one) return one.lens.range.start.line == line end, vim.lsp.codelens.get({ bufnr = 0 }))
  end)[1].lens.command.title
end

vim.cmd.edit('app/tangle.py')
local seen = { lens = lens_at(0), format = vim.bo.fileformat }

local grown = { '', "def grown(value):  # 😀 é" }
for n = 1, 40 do
  vim.list_extend(grown, { ('    if value == %d:  # 😀 é'):format(n), '        return value' })
end
vim.api.nvim_buf_set_lines(0, 0, 0, true, grown)
local found = await(function() return vim.diagnostic.get(0) end)[1]
seen.message = found.message
seen.marked = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1]
seen.moved_lens = lens_at(#grown)

vim.api.nvim_win_set_cursor(0, { #grown + 1, 5 })
vim.lsp.buf.hover()
local window = await(function() return { vim.b.lsp_floating_preview } end)[1]
seen.hover = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true)
io.stdout:write(vim.json.encode(seen))
