-- What the commands say about themselves.
local lu = require "luaunit"
local shell = require "support.shell"

local function letters_in(usage)
  local letters = {}
  for letter in usage:gmatch("\n  %-(%a)") do letters[letter] = true end
  return letters
end

local tests = {}

function tests.test_both_versions_name_the_lua_release()
  local paths = { moonscope = shell.moonscope, ["moonscope-lua"] = shell.moonscope_lua }
  for name, path in pairs(paths) do
    local result = shell.run({ path, "--version" })
    lu.assertEquals({ result.status, result.stdout:match("^(%S+) [%d.]+ %(Lua (.*)%)\n$") },
      { 0, name, os.getenv("LUA_RELEASE") })
  end
end

function tests.test_the_help_has_each_option_of_stock_lua()
  local stock = letters_in(shell.run({ shell.stock_lua, "-x" }).stderr)
  lu.assertTrue(stock.e)
  lu.assertEquals(letters_in(shell.run({ shell.moonscope_lua, "--help" }).stdout), stock)
end

function tests.test_the_examples_run()
  local folder <close> = shell.scratch()
  shell.write(folder / "script.lua", "print 'ran'")
  local examples = shell.run({ shell.moonscope_lua, "--help" }).stdout:match("Examples:\n(.*)")
  local result = shell.run({ "sh", "-ec", examples, cwd = folder.path,
    env = { PATH = os.getenv("MOONSCOPE_BIN") .. ":" .. os.getenv("PATH") } })
  lu.assertStrMatches(result.stdout, "ran\nran\n.*instructions.*")
end

function tests.test_as_lua_it_refuses_long_options_as_lua_does()
  local stand_in = os.getenv("MOONSCOPE_BIN") .. "/../lib/moonscope/bin/lua"
  for _, option in ipairs({ "--help", "--version" }) do
    local ours, stock = shell.run({ stand_in, option }), shell.run({ shell.stock_lua, option })
    lu.assertEquals({ ours.stdout, ours.status }, { stock.stdout, stock.status })
  end
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "interpreter_help", tests } }))
