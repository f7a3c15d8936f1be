-- The names of functions and sources.
local lu = require "luaunit"
local ms = require "moonscope"

-- Runs a chunk that returns a function, and gives the row of a call to that.
local function row_of(code, chunk_name)
  local globals = setmetatable({}, { __index = _G })
  local made = assert(load(code, chunk_name or "=chunk", "bt", globals))()
  collectgarbage() -- The code that gave the name is gone by the time that it is wanted.
  return ms.count(made).functions[1]
end

local many_constants = "local _ = {"
for index = 1, 300 do many_constants = many_constants .. ("k%d = 1, "):format(index) end
many_constants = many_constants .. "} "

local NAMES = {
  { "f", "local function f() end return f" },
  { "f", "local f = function() end return f" },
  { "b", "local a, b = function() end, function() end return b" },
  { "f", "local f; f = function() end return f" },
  { "f", "local f; (function() f = function() end end)() return f" },
  { "f", "do local x = 1 end local f = function() end local g = f return g" },
  { "global", "function global() end return global" },
  { "M.encode", "local M = {} function M.encode() end return M.encode" },
  { "M.encode", "local M = {} M.encode = function() end return M.encode" },
  { "M.encode", "local M = {}; (function() function M.encode() end end)() return M.encode" },
  { "Queue:push", "local Queue = {} function Queue:push() end return Queue.push" },
  { "a.b.c:d", "a = { b = { c = {} } } function a.b.c:d() end return a.b.c.d" },
  { "M.on.open", "local M = { on = { open = function() end } } return M.on.open" },
  { "M.run", "M = { 1, x = 2, run = function() end, y = {} } return M.run" },
  { "run", "return ({ run = function() end }).run" },
  { "__index", "return getmetatable(setmetatable({}, { __index = function() end })).__index" },
  { "M.late", many_constants .. "M = {} function M.late() end return M.late" },
  { "chunk:2", "\nreturn function() end" },
  { "chunk:1", "local f = select(1, function() end) return f" },
  { "chunk:1", "local list = { function() end } return list[1]" },
  { "chunk:1", "local t, k = {}, tostring(1) t[k] = function() end return t[k]" },
}

local tests = {}

function tests.test_functions_have_the_names_that_a_person_would_use()
  for _, case in ipairs(NAMES) do lu.assertEquals(row_of(case[2]).name, case[1], case[2]) end
end

function tests.test_dumped_code_keeps_its_names_unless_stripped()
  local chunk = load("local function f() end return f", "@lib/f.lua")
  local row = row_of(string.dump(chunk), "=dump")
  lu.assertEquals({ row.name, row.source }, { "f", "lib/f.lua" })
  lu.assertEquals(row_of(string.dump(chunk, true), "=dump").name, "dump:1")
  lu.assertEquals(ms.count(load(string.dump(chunk, true))).functions[1].source, "?")
end

function tests.test_sources_are_named_without_their_prefix()
  local code = "return function() end"
  lu.assertEquals(row_of(code, "@./a/b.lua").source, "a/b.lua")
  lu.assertEquals(row_of(code, "=rule").source, "rule")
  lu.assertEquals(row_of(code, "plain").source, "plain")
  lu.assertEquals(row_of(code, code).source, '[string "return function() end"]')
  lu.assertEquals(ms.count(load(code)).functions[1].name, "main chunk")
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "names", tests } }), true)
