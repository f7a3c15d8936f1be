-- Writes a project in which every line runs, into a folder.
local utils = require "pl.utils"

local FUNCTIONS_PER_FILE = 10

-- Ten lines. Its text differs from one copy to the next.
local FUNCTION = [[
function module.step_%d(order, limit)
  local total = order.count * %d + #order.name
  for i = 1, limit do
    total = total + (order.prices[i] or i)
  end
  if limit > 1 then
    order.label = ("%%s: %%d"):format(order.name, total)
  end
  return math.max(total, limit)
end
]]

local MAIN = [[
local order = { name = "tide", count = 3, prices = { 5, 8 } }
for file = 1, %d do
  for _, step in pairs(dofile(%q .. file .. ".lua")) do step(order, 1) step(order, 3) end
end
]]

---@param folder string
---@param files integer of 100 lines each
---@return string main the path of the script that runs it all
---@return integer lines in its functions
return function(folder, files)
  local lines = 0
  for file = 1, files do
    local functions = {}
    for index = 1, FUNCTIONS_PER_FILE do functions[index] = FUNCTION:format(index, file) end
    local text = table.concat(functions)
    lines = lines + select(2, text:gsub("\n", ""))
    assert(utils.writefile(("%s/module_%d.lua"):format(folder, file),
      "local module = {}\n" .. text .. "return module\n"))
  end
  local main = folder .. "/main.lua"
  assert(utils.writefile(main, MAIN:format(files, folder .. "/module_")))
  return main, lines
end
