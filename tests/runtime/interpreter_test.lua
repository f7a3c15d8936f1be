-- moonscope-lua as a stand-in for lua5.4, and what its scripts save.
local lu = require "luaunit"
local shell = require "support.shell"

local tests = {}

function tests.test_the_command_line_behaves_as_stock_luas()
  for _, line in ipairs({
    [[echo 'print(1, ...)' | %s - a b]],
    [[%s -e 'x = 2' -l string -e 'print(x) os.exit(7)']],
    [[%s -W -e 'warn("w") error()']],
    [[printf 'x = 1 +\n2\nx\n' | %s -i | grep -x 3]],
    [[LUA_INIT='print "init"' %s -e '']],
    [[%s -x]],
  }) do
    local ours, stock = shell.run(line:format(shell.moonscope_lua)),
      shell.run(line:format(shell.stock_lua))
    lu.assertEquals({ ours.stdout, ours.status }, { stock.stdout, stock.status }, line)
  end
end

function tests.test_the_module_adds_no_global_and_no_hook()
  local code = [[pcall(require, "moonscope")
    local names = {} for name in pairs(_G) do names[#names + 1] = name end table.sort(names)
    print(table.concat(names, " "), debug.gethook())]]
  lu.assertEquals(shell.run({ shell.moonscope_lua, "-e", code }),
    shell.run({ shell.stock_lua, "-e", code }))
end

-- Lua 5.4.4 gives this error a stale line, and Debian 12's has a use after free in the second.
function tests.test_upstream_faults_are_neither_crashes_nor_changed_by_tracing()
  local ms = require "moonscope"
  local divide = load("local a, b = 1, 0\nlocal c <close> = nil\nreturn a // b", "=divide")
  local tp = ms.tracepoint("line", function() end)
  lu.assertEquals({ tp:with(pcall, divide) }, { pcall(divide) })

  local function deep(n) return n == 0 and 0 or 1 + deep(n - 1) end
  local object = setmetatable({}, { __concat = function() return "x" .. deep(1000) end })
  lu.assertEquals(coroutine.wrap(function() return "a" .. object .. "c" end)(), "ax1000")
end

function tests.test_a_script_that_uses_up_its_file_descriptors_is_still_counted()
  local folder <close> = shell.scratch()
  local script = shell.write(folder / "leak.lua", [[
    local files = {}
    repeat local file = io.open("/dev/null") files[#files + 1] = file until not file
    os.exit(0)]])
  -- LeakSanitizer needs a descriptor of its own at the end.
  local command = "ulimit -n 64; ASAN_OPTIONS=detect_leaks=0 %s count %s"
  local result = shell.run(command:format(shell.moonscope, script))
  lu.assertStrContains(result.stderr, "instructions in 1 function")
  lu.assertEquals(result.status, 0)
end

local function annotated_after(folder, script)
  local prelude = [[local ms = require "moonscope" ]]
  shell.write(folder / "main.lua", prelude .. script .. [[ ms.save("out.mscope")]])
  lu.assertEquals(shell.run({ shell.moonscope_lua, "main.lua", cwd = folder.path }).stderr, "")
  return shell.run({ shell.moonscope, "report", "--annotate", folder / "out.mscope" }).stdout
end

function tests.test_save_holds_the_text_of_what_was_loaded_while_idle()
  local folder <close> = shell.scratch()
  shell.write(folder / "lib.lua", "\239\187\191#!/bin/lua\r\nreturn 1 -- from the file")
  local report = annotated_after(folder, [[
    local file, text = loadfile("lib.lua"), load("return 2 -- from a " .. "string")
    ms.USAGE_ANALYSIS_INSN_START() file() text() ms.USAGE_ANALYSIS_INSN_STOP()]])
  lu.assertStrContains(report, "return 1 -- from the file")
  lu.assertStrContains(report, "return 2 -- from a string")
end

function tests.test_save_never_holds_text_that_was_not_loaded()
  local folder <close> = shell.scratch()
  shell.write(folder / "secret.lua", "return 1 -- password")
  shell.write(folder / "edited.lua", "return 2")
  local report = annotated_after(folder, [[
    local named, edited = load("return 1", "@secret.lua"), loadfile("edited.lua")
    os.execute("cp secret.lua edited.lua")
    ms.USAGE_ANALYSIS_INSN_START() named() edited() ms.USAGE_ANALYSIS_INSN_STOP()]])
  lu.assertStrContains(report, "edited.lua")
  lu.assertNotStrContains(report, "password")
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "interpreter", tests } }), true)
