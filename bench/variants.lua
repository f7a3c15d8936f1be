-- The ways to run a program. Each is a column of the programs' table.

---@class Targets
---@field against? string a variant's name; the first unless given
---@field mean_at_most? number for the geometric mean
---@field each_at_most? number for the worst program

---@class Variant: Targets
---@field name string
---@field about string
---@field command string[] the words before the script; $BUILD is the build folder
---@field env? table<string, string>
---@field also? Targets a second comparison

---@type Variant[]
local variants = {
  {
    name = "stock",
    about = "the system's lua5.4",
    command = { "lua5.4" },
  },
  {
    name = "idle",
    about = "moonscope-lua with nothing on",
    command = { "$BUILD/bin/moonscope-lua" },
    mean_at_most = 0.97,
  },
  {
    name = "counting",
    about = "moonscope-lua with all three counters on, and no report",
    command = { "$BUILD/bin/moonscope-lua", "-e", [[
      local ms = require "moonscope"
      ms.USAGE_ANALYSIS_INSN_START()
      ms.USAGE_ANALYSIS_OPERAND_START()
      ms.USAGE_ANALYSIS_REGISTER_START()
    ]] },
    mean_at_most = 0.92,
    each_at_most = 1.05,
    also = { against = "idle", mean_at_most = 1.04 },
  },
  {
    name = "count",
    about = "the whole `moonscope count` command, with all three counters",
    command = { "$BUILD/bin/moonscope", "count", "-o", "/dev/null" },
    mean_at_most = 1.00,
    each_at_most = 1.15,
    also = { against = "idle" },
  },
  {
    name = "cover",
    about = "the whole `moonscope cover` command, with lines, branches and functions",
    command = { "$BUILD/bin/moonscope", "cover", "-o", "/dev/null" },
    mean_at_most = 1.00,
  },
  {
    name = "hook",
    about = "lua5.4 with a C count hook of 1",
    command = { "lua5.4", "-l", "count_hook" },
    env = { LUA_CPATH_5_4 = "$BUILD/bench/?.so;;" },
  },
}

return require("pl.List")(variants)
