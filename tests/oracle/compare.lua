-- Runs a scenario on Moonscope and on the oracle, and fails the test where they differ.
local luaunit = require "luaunit"
local shell = require "support.shell"

local compare = {}

local MAX_LINES_SHOWN = 12
local MAX_MEASUREMENTS_SHOWN = 4

-- Returns a scenario's measurements in order, and by name: { name, result, figures (as text) }.
function compare.measure(interpreter, ...)
  local run = shell.run({ interpreter, "oracle/driver.lua", ... })
  luaunit.assertEquals({ run.status, run.stderr }, { 0, "" }, interpreter)
  local measurements, start = {}, 1
  while start <= #run.stdout do
    local name, result, body = run.stdout:match("^# ([^\n]*)\nresult = ([^\n]*)\n()", start)
    local stop = run.stdout:find("\n# ", body - 1, true) or #run.stdout
    measurements[name] = { name = name, result = result, figures = run.stdout:sub(body, stop) }
    measurements[#measurements + 1] = measurements[name]
    start = stop + 1
  end
  return measurements
end

-- The lines that only one of two texts has, each with that side's name; nil if they are the same.
function compare.difference(ours, oracles)
  if ours == oracles then return nil end
  local balance, lines = {}, {}
  for line in ours:gmatch("[^\n]+") do balance[line] = (balance[line] or 0) + 1 end
  for line in oracles:gmatch("[^\n]+") do balance[line] = (balance[line] or 0) - 1 end
  for line, excess in pairs(balance) do
    if excess ~= 0 then
      lines[#lines + 1] = ("  %s  (%s)"):format(line, excess > 0 and "moonscope" or "oracle")
    end
  end
  table.sort(lines)
  return ("%d lines differ\n%s"):format(#lines,
    table.concat(lines, "\n", 1, math.min(#lines, MAX_LINES_SHOWN)))
end

local function as_text(measurement)
  return measurement and ("result = %s\n%s"):format(measurement.result, measurement.figures) or ""
end

-- Asserts that every result and figure is the same on both, and returns the oracle's measurements.
function compare.scenario(...)
  local oracles = compare.measure(shell.oracle_lua, ...)
  local ours = compare.measure(shell.moonscope_lua, ...)
  luaunit.assertTrue(#oracles > 0, "the scenario measured nothing")
  local failures = {}
  for _, expected in ipairs(oracles) do
    local difference = compare.difference(as_text(ours[expected.name]), as_text(expected))
    if difference then failures[#failures + 1] = expected.name .. ": " .. difference end
  end
  if #failures > 0 then
    luaunit.fail(("oracle/driver.lua %s: %d of %d measurements differ\n%s"):format(
      table.concat({ ... }, " "), #failures, #oracles,
      table.concat(failures, "\n", 1, math.min(#failures, MAX_MEASUREMENTS_SHOWN))))
  end
  luaunit.assertEquals(#ours, #oracles)
  return oracles
end

-- One figure of a measurement, such as "instructions" or "insn ADD", or 0 if it is absent.
function compare.figure(measurement, name)
  return tonumber(("\n" .. measurement.figures):match("\n" .. name .. " = (%d+)") or 0)
end

return compare
