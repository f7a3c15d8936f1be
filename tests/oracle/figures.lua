-- Flattens a snapshot or a JSON report into sorted lines, one for each figure, such as
-- `bigram GETFIELD CALL = 3`. Two sets of figures are equal when their lines are.
local function flatten(lines, path, value)
  if type(value) == "table" then
    for key, inner in pairs(value) do flatten(lines, path .. " " .. key, inner) end
  elseif value then
    lines[#lines + 1] = ("%s = %d"):format(path, value)
  end
end

local function nonzero(count)
  return count ~= 0 and count or nil
end

return function(usage)
  local lines = {}
  flatten(lines, "instructions", nonzero(usage.instructions))
  for _, kind in ipairs({ "insn", "bigram", "operand" }) do flatten(lines, kind, usage[kind]) end
  for index, register in pairs(usage.register or {}) do
    flatten(lines, "register " .. index .. " get", nonzero(register.get))
    flatten(lines, "register " .. index .. " set", nonzero(register.set))
  end
  for _, f in ipairs(usage.functions or {}) do
    -- Moonscope follows symbolic links, and shows a plain chunk name without [string "..."].
    local source = f.source:gsub("^/.*/", "/.../"):gsub('^%[string "(.*)"%]$', "%1")
    lines[#lines + 1] = ("function %s:%d = %d calls, %d instructions")
      :format(source, f.line, f.calls, f.instructions)
  end
  table.sort(lines)
  return lines
end
