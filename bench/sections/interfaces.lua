-- Each instrument through the command, Lua and C, on inputs of two sizes.
local List = require "pl.List"
local growth = require "harness.growth"
local scratch_folder = require "harness.scratch"

local COMMANDS = { "count", "cover", "profile", "trace" }
local INSTRUMENTS = List({ "tracepoint", "all" }):splice(1, COMMANDS)

---@param bench Bench
---@param folder string
---@return Variant[]
local function ways_to_run(bench, folder)
  local variants = List({ bench.variant.stock, bench.variant.idle })
  local function add(name, ...) variants:append({ name = name, command = { ... } }) end
  for _, command in ipairs(COMMANDS) do
    add("command: " .. command, "env", "--chdir", folder, "$BUILD/bin/moonscope", command,
      "-o", "/dev/null")
  end
  for instrument in INSTRUMENTS:iter() do
    add("Lua: " .. instrument, "$BUILD/bin/moonscope-lua",
      bench.folder .. "/workloads/through_lua.lua", instrument)
  end
  for instrument in INSTRUMENTS:iter() do
    add("C: " .. instrument, "$BUILD/bench/through_c", instrument)
  end
  return variants
end

---@param bench Bench
return function(bench)
  print("Interfaces: the least wall time of a whole run, with its report or snapshot")
  local tables = growth.new(bench.runner)
  for _, input in ipairs(bench.inputs) do
    local scratch <close> = scratch_folder()
    tables:add_table(input.name .. ": " .. input.about, function(scale)
      return ways_to_run(bench, scratch.path), input.write(scratch.path, scale)
    end)
  end
  tables:judge()
end
