-- Runs the examples in the README and the manual.
local lu = require "luaunit"
local shell = require "support.shell"
local dir = require "pl.dir"
local path = require "pl.path"

local function each_block(language, visit)
  local visited = 0
  for _, page in ipairs(dir.getfiles("../docs", "*.md"):append("../README.md")) do
    for code in shell.read(page):gmatch("\n```" .. language .. "\n(.-)```") do
      visited = visited + (visit(code, page) and 1 or 0)
    end
  end
  return visited
end

local PROJECT = {
  ["src/double.lua"] = "return function(n) return 2 * n end\n",
  ["script.lua"] = "print(require 'src.double'(21))\n",
  ["bench/run.lua"] = "for n = 1, 100 do require 'src.double'(n) end\n",
  ["spec/unit/double_spec.lua"] =
    "it('doubles', function() assert(require 'src.double'(2) == 4) end)\n",
  ["Makefile"] = "test:\n\tlua script.lua\n",
  ["recording/recording.proto"] = shell.read("../recording/recording.proto"),
  ["examples/word_frequency.lua"] = shell.read("../examples/word_frequency.lua"),
}

local function new_project(folder)
  for name, text in pairs(PROJECT) do
    dir.makepath(path.dirname(folder / "project/" .. name))
    shell.write(folder / "project/" .. name, text)
  end
  lu.assertEquals(shell.run({ "sh", "-ec", [[
    git init -q
    git add .
    git -c user.name=test -c user.email=test@localhost commit -qm first
    git update-ref refs/remotes/origin/main HEAD]], cwd = folder / "project" }).status, 0)
  return folder / "project"
end

-- Synopses cannot run, and the tests of hosts and of toggling run those lines with their set-up.
local NOT_RUN_HERE = { "[options]", "gnuplot", "--toggle-signal", "kill " }

local function runnable_lines(code)
  return (code:gsub("[^\n]*\n", function(line)
    for _, word in ipairs(NOT_RUN_HERE) do
      if line:find(word, 1, true) then return "" end
    end
  end))
end

local tests = {}

function tests.test_lua_prints_what_its_comments_say()
  local folder <close> = shell.scratch()
  lu.assertTrue(each_block("lua", function(code, page)
    local expected = {}
    for line in code:gmatch("%-%-> ([^\n]*\n)") do expected[#expected + 1] = line end
    shell.write(folder / "example.lua", code)
    lu.assertEquals(shell.run({ shell.moonscope_lua, "example.lua", cwd = folder.path }),
      { stdout = table.concat(expected), stderr = "", status = 0 }, page)
    return true
  end) >= 10)
end

function tests.test_commands_succeed_in_a_small_project()
  lu.assertTrue(each_block("sh", function(code, page)
    code = runnable_lines(code)
    if not code:find("%f[^%s\0]moonscope %l") then return false end
    local folder <close> = shell.scratch()
    local result = shell.run({ "sh", "-ec", code, cwd = new_project(folder),
      env = { PATH = os.getenv("MOONSCOPE_BIN") .. ":" .. os.getenv("PATH"), SHARD = "unit" } })
    lu.assertEquals(result.status, 0, page .. "\n" .. code .. result.stderr)
    return true
  end) >= 8)
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "manual", tests } }), true)
