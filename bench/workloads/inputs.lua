-- Programs of six shapes, each at any scale. Scale 1 is a usual size.
local utils = require "pl.utils"
local write_project = require "workloads.project"

local COROUTINES = [[
local function stage(next_stage, weight)
  return coroutine.wrap(function(value)
    while true do value = coroutine.yield(next_stage(value * weight %% 1009)) end
  end)
end
local pipelines, sum = {}, 0
for index = 1, %d do
  local first = math.abs
  for weight = 2, 6 do first = stage(first, weight) end
  pipelines[index] = first
end
for turn = 1, 20 do
  for index, pipeline in ipairs(pipelines) do sum = sum + pipeline(index + turn) end
end
print(sum)
]]

local PCALLS = [[
local released, failures = 0, 0
local lock = setmetatable({}, { __close = function() released = released + 1 end })
local function attempt(job, depth)
  local _ <close> = lock
  if depth > 0 then return (assert(pcall(attempt, job, depth - 1))) end
  if job %% 3 == 0 then error({ job = job }) end
  return job %% 5 == 0 and job.missing.field or job
end
for job = 1, %d do
  if not xpcall(attempt, tostring, job, job %% 4) then failures = failures + 1 end
end
print(released, failures)
]]

local LOADS = [[
local sum = 0
for cell = 1, %d do
  local formula = ("local row = ... return row.a * %%d + (row.b > %%d and row.b or -row.a)")
  for _, limit in ipairs({ cell, 7 }) do
    sum = sum + load(formula:format(limit %% 13, limit))({ a = cell %% 10, b = cell %% 100 })
  end
end
print(sum)
]]

local FUNCTION = "handlers[%d] = function(n) if n > %d then return n - 1 end return n + 1 end\n"
local RECORD = '  { id = %d, name = "item %d", price = %d.5, tags = { "a", "b%d" } },\n'

---@param template string
---@param count integer
---@return string
local function numbered(template, count)
  local pieces = {}
  for number = 1, count do pieces[number] = template:gsub("%%d", number) end
  return table.concat(pieces)
end

---@param text_of fun(scale: integer): string
---@return fun(folder: string, scale: integer): string
local function one_file(text_of)
  return function(folder, scale)
    assert(utils.writefile(folder .. "/main.lua", text_of(scale)))
    return folder .. "/main.lua"
  end
end

---@class Input
---@field name string
---@field about string at scale 10
---@field write fun(folder: string, scale: integer): string returns the script's path

---@type Input[]
return {
  {
    name = "coroutines", about = "100,000 live coroutines, and 2 million resumes",
    write = one_file(function(scale) return COROUTINES:format(2000 * scale) end),
  },
  {
    name = "pcalls", about = "a million protected calls, up to four deep, of which half fail",
    write = one_file(function(scale) return PCALLS:format(40000 * scale) end),
  },
  {
    name = "loads", about = "100,000 loads, of 50,000 distinct chunks",
    write = one_file(function(scale) return LOADS:format(5000 * scale) end),
  },
  {
    name = "project", about = "200,000 lines in 2,000 files, which all run",
    write = function(folder, scale) return (write_project(folder, 200 * scale)) end,
  },
  {
    name = "functions", about = "100,000 functions in one file, each called twice",
    write = one_file(function(scale)
      return "local handlers = {}\n" .. numbered(FUNCTION, 10000 * scale)
        .. "for n, handler in ipairs(handlers) do handler(n) handler(n + 1) end\n"
    end),
  },
  {
    name = "data", about = "a 7.5 MB table constructor",
    write = one_file(function(scale)
      return "local items = {\n" .. numbered(RECORD, 10000 * scale) .. "}\nprint(#items)\n"
    end),
  },
}
