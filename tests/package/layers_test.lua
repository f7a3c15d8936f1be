-- scripts/check-layers.sh, on a small tree with the real table.
local lu = require "luaunit"
local shell = require "support.shell"

local function check(file, name)
  local root <close> = shell.scratch()
  local page = shell.read("../docs/architecture.md")
  for folder in page:gmatch("\n| `(%l+)/`") do shell.run({ "mkdir", root / folder }) end
  shell.run({ "mkdir", "docs", "cli/lua", "instrument/timeline", cwd = root.path })
  shell.write(root / "docs/architecture.md", page)
  for _, header in ipairs({ "vm/vm.h", "report/json.h", "include/moonscope.h" }) do
    shell.write(root / header, "")
  end
  shell.write(root / file, "#include <stdio.h>\n#  include " .. name .. "\n")
  return shell.run({ "../scripts/check-layers.sh", os.getenv("LUA_SOURCE"), root.path })
end

local tests = {}

function tests.test_what_is_allowed()
  for _, case in ipairs({
    { "vm/a.c", "<lstate.h>" }, { "instrument/timeline/a.c", '"vm/vm.h"' },
    { "bindings/a.c", "<lauxlib.h>" }, { "cli/a.c", '"report/json.h"' },
    { "cli/lua/a.c", "<lua.c>" }, { "report/a.c", '"recording/recording.pb-c.h"' },
    { "recording/a.c", "<sys/stat.h>" },
  }) do
    lu.assertEquals(check(case[1], case[2]), { stdout = "", stderr = "", status = 0 }, case[2])
  end
end

function tests.test_what_is_not()
  for _, case in ipairs({
    { "instrument/timeline/a.h", "<lstate.h>" }, { "bindings/a.c", '"vm/vm.h"' },
    { "bindings/a.c", '"../vm/vm.h"' }, { "recording/a.c", "<lua.h>" },
    { "recording/a.c", '"report/json.h"' }, { "report/a.c", "<moonscope.h>" },
    { "report/a.c", "<lua5.4/lua.h>" }, { "vm/a.c", '"recording/recording.pb-c.h"' },
    { "cli/lua/a.c", "<lobject.h>" }, { "cli/a.c", "<lua.c>" },
  }) do
    local result = check(case[1], case[2])
    lu.assertEquals(result.status, 1, case[2])
    lu.assertStrContains(result.stderr, case[1] .. ":2: ")
  end
end

os.exit(lu.LuaUnit.new():runSuiteByInstances({ { "layers", tests } }))
