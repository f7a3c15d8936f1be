-- Prints tables and verdicts to stdout, and progress to a terminal.
local List = require "pl.List"

local display = {}

local on_terminal = os.execute("test -t 2")
local LABEL_WIDTH, CELL_WIDTH = 28, 14

--- Replaces the line of progress. The empty string removes it.
---@param text string
function display.progress(text)
  if on_terminal then io.stderr:write("\r\27[K", text) end
end

---@param label string
---@param cells string[]
function display.row(label, cells)
  local line = ("%-" .. LABEL_WIDTH .. "s"):format(label)
  for _, cell in ipairs(cells) do line = line .. ("%" .. CELL_WIDTH .. "s"):format(cell) end
  print(line)
end

---@param target string
---@param met boolean
---@param measured string
function display.verdict(target, met, measured)
  print(("%-7s %s: %s"):format(met and "met" or "MISSED", target, measured))
end

---@param ratio number
---@return string
function display.ratio(ratio) return ("%.3f"):format(ratio) end

---@param name string
---@param limit number
---@param ratios number[] one for each program
---@param programs string[]
function display.verdict_on_worst(name, limit, ratios, programs)
  local worst = math.max(table.unpack(ratios))
  display.verdict(("%s, no program above %.2f"):format(name, limit), worst <= limit,
    ("%s (%s)"):format(display.ratio(worst), programs[List.index(ratios, worst)]))
end

return display
