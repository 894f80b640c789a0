-- Works in Neovim as a person would, once the lines of docs/start/editors.md have set it up.
-- The working directory is the project, and $REMEMBER is the command that those docs give.

local function await(what, holds)
  assert(vim.wait(60000, holds, 10), 'never true: ' .. what)
end

local function point_at(pattern)
  vim.cmd('normal! gg0')
  assert(vim.fn.search(pattern) > 0, pattern)
end

local function hover()
  local window
  vim.cmd('normal K')
  await('a hover is open', function()
    window = vim.b.lsp_floating_preview
    return window and vim.api.nvim_win_is_valid(window)
  end)
  local text = table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true), '\n')
  vim.api.nvim_win_close(window, true)
  return text
end

local function references()
  local items
  vim.lsp.buf.references({ includeDeclaration = false }, { on_list = function(list) items = list.items end })
  await('there are references', function() return items ~= nil end)
  return table.concat(vim.tbl_map(function(item) return ('%d:%s'):format(item.lnum, item.text:sub(item.col, item.end_col - 1)) end, items), ' ')
end

local function equal(got, want)
  assert(got == want, ('got %q, want %q'):format(got, want))
end

local function session()
  local indexed, exit_code
  vim.api.nvim_create_autocmd('LspProgress', { pattern = 'end', callback = function() indexed = true end })
  vim.lsp.config('roost', { on_exit = function(code) exit_code = code end })
  vim.cmd.edit('use.go') -- it has CRLF, a byte order mark and an emoji
  await('the index is built', function() return indexed end)

  vim.cmd(vim.env.REMEMBER)
  await('the note is saved', function() return vim.fn.execute('messages'):find('about db.go#DB.Close', 1, true) ~= nil end)
  point_at([[db\.\zsClose]])
  local text = hover()
  for _, part in ipairs({ 'func (db *DB) Close() error', 'flushes *all* pages', 'Neovim', 'Must be idempotent.' }) do
    assert(text:find(part, 1, true), text)
  end

  vim.api.nvim_buf_set_text(0, 5, 15, 5, 15, { '_ = "👩‍👩‍👧"; db.Close()', '' })
  assert(vim.system({ 'roost', 'restart' }):wait().code == 0)
  point_at([[db\.\zsClose]])
  equal(references(), '6:Close 7:Close 8:Close')

  vim.lsp.buf.definition()
  await('the definition is shown', function() return vim.fn.expand('%:t') == 'db.go' end)
  equal(vim.fn.line('.') .. ' ' .. vim.fn.expand('<cword>'), '12 Close')
  await('the note has a lens', function()
    local first = vim.lsp.codelens.get({ bufnr = 0 })[1]
    return first and first.lens.command.title == '1 note: "Must be idempotent."'
  end)

  vim.cmd([[substitute/return/println(); return/]])
  vim.cmd.write()
  await('the note is out of date', function() return #vim.diagnostic.get(0) == 1 end)
  local diagnostic = vim.diagnostic.get(0)[1]
  equal(('%s %d:%d'):format(diagnostic.code, diagnostic.lnum, diagnostic.col), 'stale-note 11:14')

  vim.lsp.get_clients({ name = 'roost' })[1]:stop()
  await('roost has ended', function() return exit_code ~= nil end)
  equal(tostring(exit_code), '0')
end

local ok, problem = xpcall(session, debug.traceback)
io.stdout:write(ok and '\npassed\n' or problem)
vim.cmd(ok and 'qall!' or 'cquit!')
